package api_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/scripted"
)

// operatorsFiles gives the installation these skills, and the types in chat.hcl if that is among them.
func operatorsFiles(t *testing.T, files map[string]string) func(*apptest.Settings) {
	return func(s *apptest.Settings) {
		s.Agents.SkillsDir = t.TempDir()
		for name, text := range files {
			file := filepath.Join(s.Agents.SkillsDir, name)
			if name == "chat.hcl" {
				file = filepath.Join(t.TempDir(), name)
				s.Agents.File = file
			}
			if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestASkillIsListedByItsDescriptionAndReadOnDemand(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t, operatorsFiles(t, map[string]string{
		"Time off.md": "---\ndescription: Holidays and sick leave.\n---\nEveryone has 31 days.",
		"handbook.md": "# Handbook\n\nAll the rules.\n\n" + strings.Repeat("A rule. ", 2500) + "The last rule.",
	}))
	ada := app.User("ada")
	events, chat := ada.Events(), ada.NewChat()
	answer := func(text string) string { return events.WaitFinished(chat.Send(text).ReplyID).Text() }

	apptest.Equal(t, "the skill", answer(`[[call]] load_skill {"name":" Time Off "}`), "Result: Everyone has 31 days.")
	prompt := app.Model.Last().Messages[0].Text
	apptest.Contains(t, "the prompt", prompt, "- time-off: Holidays and sick leave.", "- handbook: Handbook – All the rules.", "- troubleshooting: ")
	apptest.Equal(t, "the prompt has the skill's text", strings.Contains(prompt, "31 days"), false)
	apptest.Contains(t, "a wrong name's result", answer(`[[call]] load_skill {"name":"../config"}`), "no such skill", "time-off")

	t.Log("a long skill can be read to its end by a user who has no service")
	app.Model.Queue(scripted.Call("load_skill", `{"name":"handbook"}`), scripted.Say("More to read."))
	answer("What are the rules?")
	cut := app.Model.Last()
	apptest.Equal(t, "read_result is offered", slices.Contains(cut.ToolNames(), "read_result"), true)
	readOn := regexp.MustCompile(`\{"call_id":.*\}`).FindString(cut.Results()[2])
	apptest.Contains(t, "the rest", answer("[[call]] read_result "+readOn), "The last rule.")

	for name, fields := range map[string]object{
		"a model without tools": {"model": apptest.OtherModel},
		"load_skill is off":     {"tools": object{"builtins_off": []string{"load_skill"}}},
	} {
		apptest.Equal(t, "skills are listed with "+name, strings.Contains(systemPrompt(app, ada, fields), "time-off"), false)
	}
}

const ownTypes = `
agent "assistant" {
  prompt    = "You are the help desk."
  model     = "test/scripted-mini"
  tools     = ["load_skill", "spawn_agent"]
  skills    = ["wifi"]
  spawns    = ["auditor"]
  max_steps = 3
}

agent "auditor" {
  description  = "Checks figures."
  prompt       = "You check figures."
  model        = "test/scripted-mini"
  token_budget = 4000
}`

func TestAnOperatorsOwnTypesReplaceTheBuiltInOnes(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t, operatorsFiles(t, map[string]string{"chat.hcl": ownTypes, "wifi.md": "The guest network.", "payroll.md": "Salaries."}))
	ada := app.User("ada")
	events := ada.Events()
	withTools := object{"model": apptest.Model}

	apptest.Equal(t, "the picker's default", apiclient.Get[map[string]any](ada, "/models")["default_model"], any(apptest.OtherModel))
	apptest.Equal(t, "the model of a message that names none", events.WaitFinished(ada.NewChat().Send("Hi").ReplyID).Model, apptest.OtherModel)

	reply := events.WaitFinished(ada.NewChat().Send(`[[call]] load_skill {"name":"payroll"}`, withTools).ReplyID)
	apptest.Contains(t, "a skill that the type lacks", reply.Text(), "There is no such skill. Yours are: wifi.")
	request := app.Model.Last()
	apptest.Equal(t, "the prompt is theirs", strings.HasPrefix(request.Messages[0].Text, "You are the help desk.\n\n"), true)
	apptest.Equal(t, "the tools", request.ToolNames(), []string{"read_result", "load_skill", "spawn_agent"})
	apptest.Contains(t, "spawn_agent's description", request.Tools[2].Description, "- auditor: Checks figures.")

	t.Log("a tool and a type that it lacks are refused, and its steps run out")
	app.Model.Queue(scripted.Call("list_agents", `{}`), scripted.Call("spawn_agent", `{"type":"worker","task":"Count"}`), scripted.Call("load_skill", `{"name":"wifi"}`))
	reply = events.WaitFinished(ada.NewChat().Send("Go", withTools).ReplyID)
	apptest.Contains(t, "the results", strings.Join(app.Model.Last().Results(), "\n"), `can't use "list_agents"`, "only these types: auditor.")
	apptest.Equal(t, "the reply's end", reply.Error.Code, "step_limit")

	t.Log("its worker has its own prompt, model and budget")
	chat := ada.NewChat()
	reply = events.WaitFinished(chat.Send(`[[call]] spawn_agent {"type":"auditor","task":"Add up"}`, withTools).ReplyID)
	apptest.Contains(t, "the result", reply.Text(), "a budget of 4000 tokens")
	apptest.Eventually(t, "the report is answered", func() bool { return chat.Get().Status == "idle" })
	requests := app.Model.Requests()
	request = requests[slices.IndexFunc(requests, func(r scripted.Request) bool { return r.LastUserText() == "Add up" })]
	apptest.Equal(t, "the worker's request", []any{request.Model, strings.HasPrefix(request.Messages[0].Text, "You check figures.")}, []any{"scripted-mini", true})
}
