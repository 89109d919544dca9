package llm

import (
	"cmp"
	"strings"

	"planchat/internal/cleantext"
)

// MaxAnswerBytes bounds the text, reasoning and tool calls of one answer together. A longer one is truncated.
const MaxAnswerBytes = 2 << 20

// answer builds a response from chunks.
type answer struct {
	onDelta         func(Delta)
	text, reasoning strings.Builder
	think           thinkSplitter
	reasoningField  string
	details         reasoningDetails
	calls           calls
	usage           Usage
	size            int
	// accepted is set once the provider has taken the request, and so may bill it.
	accepted, finished, truncated bool
}

func (a *answer) full() bool { return a.size > MaxAnswerBytes || len(a.calls) > maxToolCalls }

func (a *answer) add(next *chunk, raw []byte) *Error {
	// Counts are running totals where they repeat, so the last one wins.
	if reported := cmp.Or(next.Usage, next.Groq.Usage); reported != nil && reported.Prompt+reported.Completion > 0 {
		a.usage = reported.usage()
	}
	if next.reportsError() {
		return classify(0, parseError(raw))
	}
	if len(next.Choices) == 0 {
		return nil
	}
	choice := &next.Choices[0]
	a.addReasoning(&choice.Delta)
	a.addContent(choice.Delta.Content, false)
	a.emit(false, choice.Delta.Refusal)
	for _, call := range choice.Delta.ToolCalls {
		if !a.full() {
			a.size += a.calls.add(call)
		}
	}
	switch choice.FinishReason {
	case "":
		return nil
	case "content_filter":
		return &Error{Code: CodeContentFiltered, Message: "The provider's content filter stopped the answer."}
	case "insufficient_system_resource", "abort":
		return brokenOff()
	case "length", "max_tokens", "model_length":
		a.truncated = true
	}
	a.finished = true
	return nil
}

func (a *answer) addReasoning(delta *piece) {
	// A server that is moving from one name to the other sends the same text in both.
	if delta.Reasoning != nil && *delta.Reasoning != "" {
		a.reasoningField = "reasoning"
		a.emit(true, *delta.Reasoning)
	} else if delta.ReasoningContent != nil {
		a.reasoningField = cmp.Or(a.reasoningField, "reasoning_content")
		a.emit(true, *delta.ReasoningContent)
	}
	for _, detail := range delta.ReasoningDetails {
		a.size += a.details.add(detail)
	}
}

func (a *answer) addContent(content any, reasoning bool) {
	switch content := content.(type) {
	case string:
		if reasoning {
			a.emit(true, content)
		} else {
			a.think.write(content, a.emit)
		}
	case []any:
		for _, part := range content {
			a.addContent(part, reasoning)
		}
	case map[string]any:
		a.addContent(content["thinking"], true)
		a.addContent(content["text"], reasoning)
	}
}

func (a *answer) emit(reasoning bool, text string) {
	if text == "" || a.full() {
		return
	}
	text = cleantext.Clean(text)
	room := MaxAnswerBytes - a.size
	a.size += len(text)
	if text = cleantext.Prefix(text, room); text == "" {
		return
	}
	if reasoning {
		a.reasoning.WriteString(text)
	} else {
		a.text.WriteString(text)
	}
	if a.onDelta != nil {
		a.onDelta(Delta{Reasoning: reasoning, Text: text})
	}
}

// response leaves out the tool calls of an answer that is not complete: half a call must never run.
func (a *answer) response(maker string, req Request, complete bool) Response {
	if complete {
		a.think.flush(a.emit)
	}
	response := Response{Text: a.text.String(), Reasoning: a.reasoning.String(), Usage: a.usage, Truncated: a.truncated || a.full()}
	if a.usage == (Usage{}) && a.accepted {
		response.Usage = req.EstimateUsage(a.size)
	}
	if !complete || a.full() {
		return response
	}
	replay := extras{Maker: maker, ReasoningDetails: a.details.joined()}
	response.ToolCalls, replay.CallContent = a.calls.finish(a.truncated)
	if len(response.ToolCalls) > 0 {
		replay.ReasoningField = a.reasoningField
	}
	response.Extras = replay.pack()
	return response
}
