package scripted

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

func (r Reply) refuse(w http.ResponseWriter) {
	if r.RetryAfter != "" {
		w.Header().Set("Retry-After", r.RetryAfter)
	}
	writeJSON(w, r.Status, object{"error": object{"code": r.ErrorCode, "message": cmp.Or(r.ErrorMessage, http.StatusText(r.Status))}})
}

// output is a reply on its way out, as a stream or in one piece.
type output interface {
	add(step step)
	finish(reason string, usage object)
}

func (r Reply) send(w http.ResponseWriter, req Request, bill func(Tokens)) {
	if r.Status != 0 {
		r.refuse(w)
		return
	}
	var out output = &whole{w: w, model: req.Model}
	if req.stream {
		out = openStream(w, req)
	}
	reason, tokens, due := "stop", 0, time.Now()
	for _, step := range r.steps {
		if step.breakOff {
			panic(http.ErrAbortHandler)
		}
		if step.hold != nil {
			if !step.hold.wait(req.Done) {
				return
			}
			due = time.Now()
			continue
		}
		if req.MaxTokens > 0 && tokens >= req.MaxTokens {
			reason = "length"
			break
		}
		if !sleepUntil(due, req.Done) {
			return
		}
		due = due.Add(r.Pace)
		tokens++
		if step.call != nil {
			step.call = &ToolCall{ID: "call_" + rand.Text(), Name: step.call.Name, Arguments: step.call.Arguments}
			reason, tokens = "tool_calls", tokens+countTokens(step.call.Arguments)
		}
		out.add(step)
	}
	var usage object
	if input := req.Tokens(); !r.NoUsage {
		bill(Tokens{input, tokens})
		usage = object{"prompt_tokens": input, "completion_tokens": tokens, "total_tokens": input + tokens}
	}
	out.finish(cmp.Or(r.FinishReason, reason), usage)
}

func sleepUntil(due time.Time, left <-chan struct{}) bool {
	if wait := time.Until(due); wait > 0 {
		select {
		case <-time.After(wait):
		case <-left:
			return false
		}
	}
	return true
}

type stream struct {
	w            http.ResponseWriter
	head         string
	includeUsage bool
	calls        int
}

func openStream(w http.ResponseWriter, req Request) *stream {
	w.Header().Set("Content-Type", "text/event-stream")
	head := fmt.Sprintf(`{"id":"chatcmpl-%s","object":"chat.completion.chunk","created":%d,"model":%s`, rand.Text(), time.Now().Unix(), toJSON(req.Model))
	s := &stream{w: w, head: head, includeUsage: req.includeUsage}
	s.delta(object{"role": "assistant", "content": ""})
	return s
}

func (s *stream) add(step step) {
	switch {
	case step.call != nil:
		s.delta(object{"tool_calls": []object{{"index": s.calls, "id": step.call.ID, "type": "function", "function": object{"name": step.call.Name, "arguments": ""}}}})
		for piece := range strings.SplitAfterSeq(step.call.Arguments, ":") {
			s.delta(object{"tool_calls": []object{{"index": s.calls, "function": object{"arguments": piece}}}})
		}
		s.calls++
	case step.reasoning != "":
		s.delta(object{"reasoning_content": step.reasoning})
	default:
		s.delta(object{"content": step.text})
	}
}

func (s *stream) finish(reason string, usage object) {
	s.event(`%s,"choices":[{"index":0,"delta":{},"finish_reason":%s}]}`, s.head, toJSON(reason))
	if usage != nil && s.includeUsage {
		s.event(`%s,"choices":[],"usage":%s}`, s.head, toJSON(usage))
	}
	s.event("[DONE]")
}

func (s *stream) delta(delta object) {
	s.event(`%s,"choices":[{"index":0,"delta":%s,"finish_reason":null}]}`, s.head, toJSON(delta))
}

// event ignores a failed write: the client has then left, and needs no more.
func (s *stream) event(format string, args ...any) {
	_, _ = fmt.Fprintf(s.w, "data: "+format+"\n\n", args...)
	_ = http.NewResponseController(s.w).Flush()
}

func toJSON(value any) []byte {
	encoded, _ := json.Marshal(value) // Only strings, numbers and maps of them come here.
	return encoded
}

type whole struct {
	w               http.ResponseWriter
	model           string
	text, reasoning strings.Builder
	calls           []object
}

func (o *whole) add(step step) {
	o.text.WriteString(step.text)
	o.reasoning.WriteString(step.reasoning)
	if call := step.call; call != nil {
		o.calls = append(o.calls, object{"id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": call.Arguments}})
	}
}

func (o *whole) finish(reason string, usage object) {
	message := object{"role": "assistant", "content": o.text.String(), "reasoning_content": o.reasoning.String(), "tool_calls": o.calls}
	choices := []object{{"index": 0, "message": message, "finish_reason": reason}}
	writeJSON(o.w, http.StatusOK, object{"id": "chatcmpl-" + rand.Text(), "object": "chat.completion", "model": o.model, "choices": choices, "usage": usage})
}
