package main

import (
	"regexp"
	"slices"
	"strings"

	"planchat/internal/scripted"
)

// The plays are the stops that use tools. Their answers are filled in from the real results.

// act is one answer of the model.
type act func(scene) scripted.Reply

// failure matches the result of a call that was denied, refused, stopped or failed.
var failure = regexp.MustCompile(`^(Error:|Refused:|Outcome unknown|The user (denied|did not|chose not|stopped))`)

// play gives each step of a turn its act, and the last act to all that follow. It ends at the first call that fails.
func play(acts ...act) act {
	return func(s scene) scripted.Reply {
		for _, message := range slices.Backward(s.since) {
			if message.Role != "tool" {
				break
			}
			if failure.MatchString(message.Text) {
				return s.say("not-done", strings.Split(message.Text, "\n"))
			}
		}
		if !s.hasTools {
			return s.say("no-tools", nil)
		}
		return acts[min(len(s.from("assistant")), len(acts)-1)](s)
	}
}

func calling(tool string, arguments object, reason string) act {
	return func(s scene) scripted.Reply { return s.call(tool, arguments, reason) }
}

func using(builtin string, arguments object) act {
	return func(scene) scripted.Reply { return scripted.Call(builtin, asJSON(arguments)) }
}

func telling(name string) act {
	return func(s scene) scripted.Reply { return s.say(name, decode[any](s.lastResult())) }
}

var (
	lookUp = play(
		using("list_services", object{}),
		using("list_tools", object{"service": serviceName}),
		calling("list_servers", object{}, "why-servers"),
		telling("servers"))
	raiseAlert = play(calling("set_disk_alert", object{"server": "db-1", "percent": 90}, "why-alert"), telling("alert"))
	showDisks  = play(calling("show_disks", object{}, "why-disks"), telling("disks"))
	buyDomain  = play(calling("register_domain", object{"domain": "shop.example"}, "why-domain"), telling("domain"))
	freeSpace  = play(calling("list_snapshots", object{}, "why-snapshots"), askWhichSnapshot, deleteChosenSnapshot, telling("deleted"))
	restart    = play(calling("schedule_restart", object{"server": "web-2"}, "why-restart"), telling("restart"))
	findCause  = play(
		using("load_skill", object{"name": "troubleshooting"}),
		calling("list_servers", object{}, "why-servers"),
		calling("read_log", object{"server": "db-1"}, "why-log"),
		telling("cause"))
	delegate = play(spawnCheckers, gatherReports)
)

func askWhichSnapshot(s scene) scripted.Reply {
	var choices []string
	for _, snapshot := range decode[[]snapshot](s.lastResult()) {
		choices = append(choices, s.text("snapshot", snapshot))
	}
	if len(choices) == 0 {
		return s.say("no-snapshots", nil)
	}
	return scripted.Call("ask_question", asJSON(object{"question": s.text("which-snapshot", nil), "choices": choices}))
}

func deleteChosenSnapshot(s scene) scripted.Reply {
	results := s.from("tool")
	for _, snapshot := range decode[[]snapshot](results[0]) {
		if strings.Contains(strings.ToLower(results[1]), snapshot.Name) {
			return s.call("delete_snapshot", object{"name": snapshot.Name}, "why-delete")
		}
	}
	return s.say("no-such-snapshot", nil)
}

var (
	checkedServers = []string{"web-1", "web-2", "db-1"}
	report         = regexp.MustCompile(`(?s)<report .*?>\n(.*?)\n</report>`)
)

func spawnCheckers(s scene) (reply scripted.Reply) {
	for _, name := range checkedServers {
		reply = reply.Call("spawn_agent", asJSON(object{"type": "worker", "task": s.text("task", name)}))
	}
	return reply
}

// checkServer is a worker's part.
func checkServer(name string) act {
	return play(calling("check_server", object{"server": name}, "why-check"), telling("report"))
}

func gatherReports(s scene) scripted.Reply {
	var reports []string
	for _, match := range report.FindAllStringSubmatch(strings.Join(s.from("user"), "\n"), -1) {
		reports = append(reports, strings.Join(strings.Fields(match[1]), " "))
	}
	switch {
	case len(reports) == 0:
		return s.say("started", nil)
	case len(reports) >= len(checkedServers):
		return s.say("reports", reports)
	default:
		return s.say("some-reports", len(reports))
	}
}
