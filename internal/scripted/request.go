package scripted

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

// Request is a valid request for a completion.
type Request struct {
	Model     string
	Messages  []Message
	Tools     []Tool
	MaxTokens int
	Header    http.Header
	Body      json.RawMessage
	// Done is closed when the reply has ended or the client has hung up.
	Done <-chan struct{}

	stream, includeUsage bool
}

// Message is one entry of a request's history.
type Message struct {
	Role, Text string
	// Images are data URLs.
	Images     []string
	Reasoning  string
	ToolCalls  []ToolCall
	ToolCallID string
}

// ToolCall is a call in a request's history.
type ToolCall struct{ ID, Name, Arguments string }

// Tool is a function that a request offers.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// LastUserText is the text of the newest user message.
func (r Request) LastUserText() string {
	for _, message := range slices.Backward(r.Messages) {
		if message.Role == "user" {
			return message.Text
		}
	}
	return ""
}

// Results are the texts of the tools' results, oldest first.
func (r Request) Results() (texts []string) {
	for _, message := range r.Messages {
		if message.Role == "tool" {
			texts = append(texts, message.Text)
		}
	}
	return texts
}

// ToolNames are those of the tools on offer, in order.
func (r Request) ToolNames() (names []string) {
	for _, tool := range r.Tools {
		names = append(names, tool.Name)
	}
	return names
}

// Transcript is the history without system messages, as "role: text" for each message.
func (r Request) Transcript() []string {
	var lines []string
	for _, message := range r.Messages {
		if message.Role != "system" {
			lines = append(lines, message.Role+": "+message.Text)
		}
	}
	return lines
}

// Tokens is the input that the model reports: one for each message, image and word, long words counting more.
// A reply's output is one token for each piece of text or reasoning, and the same count for a call's arguments.
func (r Request) Tokens() int {
	count := 0
	for _, message := range r.Messages {
		count += 1 + len(message.Images) + countTokens(message.Text)
		for _, call := range message.ToolCalls {
			count += countTokens(call.Arguments)
		}
	}
	for _, tool := range r.Tools {
		count += 1 + countTokens(tool.Description) + countTokens(string(tool.Parameters))
	}
	return count
}

func countTokens(text string) int {
	const longestToken = 12
	count := 0
	for word := range strings.FieldsSeq(text) {
		count += (len(word) + longestToken - 1) / longestToken
	}
	return count
}
