package main

import (
	"slices"
	"strings"

	"planchat/internal/scripted"
)

// tidySteps are those of the demo's transform agent, and work on any sheet. Each name is that of its prompt's text.
var tidySteps = []struct {
	name   string
	review bool
	call   act
}{
	{"step-trim", false, using("sheet_clean", object{"action": "trim"})},
	{"step-duplicates", true, using("sheet_remove_duplicates", object{})},
	{"step-sort", false, using("sheet_sort", object{"by": []object{{"column": "A"}}})},
}

var definePipeline = play(func(s scene) scripted.Reply {
	var steps []object
	for _, step := range tidySteps {
		steps = append(steps, object{"prompt": s.text(step.name, nil), "review": step.review})
	}
	return scripted.Call("call_tool", asJSON(object{
		"service": "chat", "tool": "pipeline_create", "reason": s.text("why-pipeline", nil),
		"arguments": object{"name": s.text("pipeline-name", nil), "steps": steps},
	}))
}, telling("pipeline"))

// isRunStep reports whether a request is for a step of a run, and has no directive to follow.
func isRunStep(req scripted.Request) bool {
	return slices.Contains(req.ToolNames(), "fail_step") && !scripted.HasDirective(req.LastUserText())
}

// doRunStep does the steps of the demo's transform agent, and gives up on any other.
func doRunStep(req scripted.Request) scripted.Reply {
	if req.FollowsCalls() {
		return scripted.Say(scripted.Words(req.Messages[len(req.Messages)-1].Text)...).Every(readingPace)
	}
	var excuses []string
	for _, s := range []scene{{language: "en"}, {language: "de"}} {
		for _, step := range tidySteps {
			if strings.HasSuffix(req.LastUserText(), s.text(step.name, nil)) {
				return step.call(s)
			}
		}
		excuses = append(excuses, s.text("step-unscripted", nil))
	}
	return scripted.Call("fail_step", asJSON(object{"reason": strings.Join(excuses, " ")}))
}
