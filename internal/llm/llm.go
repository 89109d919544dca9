// Package llm talks to OpenAI-compatible chat models and hides how their providers differ.
//
// Whatever it returns is safe to store: the text is cleaned and its size is bounded.
// It retries a call only while the caller has seen nothing of the answer.
package llm

import "encoding/json"

// The roles of a message.
const (
	RoleSystem    = "system"
	RoleUser      = "user"
	RoleAssistant = "assistant"
	RoleTool      = "tool"
)

// Message is one entry of the history that a model is shown.
type Message struct {
	Role   string
	Text   string
	Images []Image
	// Reasoning is sent only where Extras show that this model wants it back.
	Reasoning string
	ToolCalls []ToolCall
	// ToolCallID names the call that a tool message answers.
	ToolCallID string
	Extras     Extras
}

// Image is a picture in a user's message or a tool's result.
type Image struct {
	MediaType string
	Data      []byte
}

// ToolCall is a model's wish to run a tool. Arguments are as the model wrote them, and may not be valid JSON.
type ToolCall struct{ ID, Name, Arguments string }

// Tool is a function that the model may call.
type Tool struct {
	Name, Description string
	Schema            json.RawMessage
}

// Request is one question to a model. With no MaxTokens, the provider's limit applies.
type Request struct {
	Messages  []Message
	Tools     []Tool
	MaxTokens int
}

// Delta is the next piece of an answer or of the reasoning before it. It is cleaned and never empty.
type Delta struct {
	Reasoning bool
	Text      string
}

// Usage is what one call consumed.
type Usage struct {
	// CachedTokens are a part of InputTokens.
	InputTokens, OutputTokens, CachedTokens int
	// Cost is in US dollars, and nil where it is unknown.
	Cost *float64
	// Estimated is set when the provider sent no counts, so that they come from the lengths of the texts.
	Estimated bool
}

// Response is a model's answer. Text and Reasoning are exactly the deltas, joined.
type Response struct {
	Text, Reasoning string
	ToolCalls       []ToolCall
	Extras          Extras
	Usage           Usage
	// Truncated is set when a limit on the output cut the answer short.
	Truncated bool
}
