package main

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"planchat/internal/scripted"
)

var (
	showDashboard = play(
		using("load_skill", object{"name": "artifacts"}),
		calling("list_servers", object{}, "why-servers"),
		calling("read_traffic", object{}, "why-traffic"),
		publishDashboard,
		func(s scene) scripted.Reply { return s.say("dashboard", nil) })
	writeUp = play(
		calling("read_traffic", object{}, "why-traffic"),
		publishTraffic,
		func(s scene) scripted.Reply {
			return publish(object{"name": "incident", "kind": "markdown", "title": s.text("incident-title", nil), "content": s.text("incident", nil)})
		},
		func(s scene) scripted.Reply { return s.say("written-up", nil) })
)

// note matches what rides on a message after the visitor has edited an artifact.
var note = regexp.MustCompile(`(?s)<note .*?</note>`)

// halfHour is the shop's traffic in half an hour.
type halfHour struct {
	Time     string `json:"time"`
	Requests int    `json:"requests"`
	Orders   int    `json:"orders"`
	MedianMS int    `json:"median_ms"`
	P95MS    int    `json:"p95_ms"`
}

// readTraffic makes up a morning that grows busier, and slow once the release of 09:12 is out.
func readTraffic(object) (any, error) {
	var morning []halfHour
	for i := range 17 {
		hour, wobble := 4+float64(i)/2, 1+0.09*math.Sin(float64(i*i))
		load := wobble / (1 + math.Exp(8-hour))
		slowness := 1 - math.Exp(-1.4*max(0, hour-9))
		morning = append(morning, halfHour{
			Time: fmt.Sprintf("%02d:%02d", 4+i/2, i%2*30), Requests: int(900 + 8200*load), Orders: int(6 + 140*load*(1-0.45*slowness)),
			MedianMS: int(wobble * (140 + 760*slowness)), P95MS: int(wobble * (420 + 300*load + 3100*slowness)),
		})
	}
	return morning, nil
}

func publish(arguments object) scripted.Reply {
	return scripted.Call("artifact_publish", asJSON(arguments))
}

func publishDashboard(s scene) scripted.Reply {
	results := s.from("tool")
	var servers, latency, orders []object
	for _, each := range decode[[]server](results[1]) {
		status := s.text("status", each.Disk > each.DiskAlert)
		servers = append(servers, object{"name": each.Name, "cpu": each.CPU, "disk": each.Disk, "status": status})
	}
	var all, last halfHour
	for _, last = range decode[[]halfHour](results[2]) {
		all.Requests, all.Orders = all.Requests+last.Requests, all.Orders+last.Orders
		latency = append(latency, object{"time": last.Time, "p95": last.P95MS, "median": last.MedianMS})
		orders = append(orders, object{"time": last.Time, "orders": last.Orders})
	}
	return publish(object{
		"name": "shop-health", "kind": "html", "title": s.text("dashboard-title", nil),
		"content": s.text("dashboard.html", nil), "handler": s.text("dashboard.js", nil),
		"state": object{
			"now":     object{"requests": all.Requests, "orders": all.Orders, "p95": math.Round(float64(last.P95MS)/100) / 10, "cpu": servers[2]["cpu"]},
			"servers": servers, "latency": latency, "orders": orders,
			"tasks": []object{{"id": 1, "task": s.text("first-task", nil), "server": "db-1"}},
		},
	})
}

func publishTraffic(s scene) scripted.Reply {
	lines := []string{s.text("traffic-header", nil)}
	for _, each := range decode[[]halfHour](s.lastResult()) {
		lines = append(lines, fmt.Sprintf("%s,%d,%d,%d,%d", each.Time, each.Requests, each.Orders, each.MedianMS, each.P95MS))
	}
	return publish(object{"name": "traffic", "kind": "spreadsheet", "title": s.text("traffic-title", nil), "content": strings.Join(lines, "\n")})
}
