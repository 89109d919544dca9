package scripted

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// Reply is the answer to one request. Build it with [Say], [Think], [Call] or [Fail] and chain more steps:
//
//	scripted.Think("Hm.").Say("Hello", " there").Wait(hold).Say("!")
type Reply struct {
	// Status, if set, refuses the request with ErrorCode, ErrorMessage and the Retry-After header.
	Status                              int
	ErrorCode, ErrorMessage, RetryAfter string
	// FinishReason replaces "stop" or "tool_calls", for example by "length" or "content_filter".
	FinishReason string
	// Pace is the time between two pieces.
	Pace time.Duration
	// NoUsage leaves out the token counts.
	NoUsage bool

	steps []step
}

// step has one field set.
type step struct {
	text, reasoning string
	call            *ToolCall
	hold            *Hold
	breakOff        bool
}

// Say starts a reply with text, each piece in an event of its own.
func Say(pieces ...string) Reply { return Reply{}.Say(pieces...) }

// Think starts a reply with reasoning.
func Think(pieces ...string) Reply { return Reply{}.Think(pieces...) }

// Call starts a reply with a tool call.
func Call(name, arguments string) Reply { return Reply{}.Call(name, arguments) }

// Use starts a reply with a call of a service's tool.
func Use(service, tool, arguments string) Reply { return Reply{}.Use(service, tool, arguments) }

// Fail is a refusal with an HTTP status.
func Fail(status int, message string) Reply { return Reply{Status: status, ErrorMessage: message} }

// Words cuts text into pieces after each space, the way a model would send it.
func Words(text string) []string { return strings.SplitAfter(text, " ") }

// Say adds text.
func (r Reply) Say(pieces ...string) Reply {
	return r.withEach(pieces, func(piece string) step { return step{text: piece} })
}

// Think adds reasoning.
func (r Reply) Think(pieces ...string) Reply {
	return r.withEach(pieces, func(piece string) step { return step{reasoning: piece} })
}

// Call adds a tool call.
func (r Reply) Call(name, arguments string) Reply {
	return r.with(step{call: &ToolCall{Name: name, Arguments: arguments}})
}

// Use adds a call of a service's tool, by way of call_tool.
func (r Reply) Use(service, tool, arguments string) Reply {
	return r.Call("call_tool", fmt.Sprintf(`{"service":%q,"tool":%q,"arguments":%s,"reason":"It is needed."}`, service, tool, arguments))
}

// Wait sends nothing more until the hold is released.
func (r Reply) Wait(hold *Hold) Reply { return r.with(step{hold: hold}) }

// BreakOff cuts the connection.
func (r Reply) BreakOff() Reply { return r.with(step{breakOff: true}) }

// Every sets the time between two pieces.
func (r Reply) Every(pace time.Duration) Reply {
	r.Pace = pace
	return r
}

func (r Reply) with(steps ...step) Reply {
	r.steps = slices.Concat(r.steps, steps)
	return r
}

func (r Reply) withEach(pieces []string, toStep func(string) step) Reply {
	var steps []step
	for _, piece := range pieces {
		if piece != "" {
			steps = append(steps, toStep(piece))
		}
	}
	return r.with(steps...)
}

// Hold stops replies in mid-answer. Once released, it stops none again.
type Hold struct {
	reached, released chan struct{}
	reach, release    sync.Once
}

// NewHold returns a hold that is not released.
func NewHold() *Hold { return &Hold{reached: make(chan struct{}), released: make(chan struct{})} }

// Reached is closed once a reply has sent all that comes before the hold.
func (h *Hold) Reached() <-chan struct{} { return h.reached }

// Release lets the replies go on.
func (h *Hold) Release() { h.release.Do(func() { close(h.released) }) }

// wait reports whether the hold was released before the client left.
func (h *Hold) wait(left <-chan struct{}) bool {
	h.reach.Do(func() { close(h.reached) })
	select {
	case <-h.released:
		return true
	case <-left:
		return false
	}
}
