package toolbox

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"planchat/internal/cleantext"
	"planchat/internal/gate"
	"planchat/internal/risk"
	"planchat/internal/tool"
)

// AskQuestion returns ask_question.
func AskQuestion() Builtin {
	return Builtin{Optional: true, Subject: "question", Tool: gate.NewTool(tool.Definition{
		Name: "ask_question", Risk: risk.ReadOnly,
		Description: "Ask the user one question in the middle of a job, and wait for the answer. They may pick a choice or write their own.",
		Schema: json.RawMessage(`{"type":"object","properties":{"question":{"type":"string","minLength":1,"maxLength":4000},` +
			`"choices":{"type":"array","items":{"type":"string","maxLength":500},"maxItems":20}},"required":["question"]}`),
	}, askQuestion, nil)}
}

func askQuestion(_ context.Context, call tool.Call) (tool.Result, error) {
	if call.Resumed != nil {
		// The journal adds what the user wrote to any result.
		return tool.Result{Text: map[tool.Action]string{
			tool.Decline: "The user chose not to answer.", tool.Cancel: "The user did not answer.",
		}[call.Resumed.Answer.Action]}, nil
	}
	in, err := tool.Decode[struct {
		Question string
		Choices  []string
	}](call)
	question := tool.Question{Kind: tool.AskText, Text: strings.TrimSpace(cleantext.Clean(in.Question))}
	for _, choice := range in.Choices {
		if choice = cleantext.Line(choice); choice != "" && !slices.Contains(question.Choices, choice) {
			question.Choices = append(question.Choices, choice)
		}
	}
	return tool.Result{Wait: &tool.Wait{Question: question}}, err
}
