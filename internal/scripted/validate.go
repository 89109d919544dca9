package scripted

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxBodyBytes    = 64 << 20
	maxTools        = 128
	maxCallIDLength = 40
)

var toolName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

type wireRequest struct {
	Model    string        `json:"model"`
	Messages []wireMessage `json:"messages"`
	Tools    []struct {
		Type     string `json:"type"`
		Function Tool   `json:"function"`
	} `json:"tools"`
	Stream        bool `json:"stream"`
	StreamOptions *struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
	MaxTokens           int `json:"max_tokens"`
	MaxCompletionTokens int `json:"max_completion_tokens"`
}

type wireMessage struct {
	Role             string          `json:"role"`
	Content          json.RawMessage `json:"content"`
	ReasoningContent string          `json:"reasoning_content"`
	ToolCallID       string          `json:"tool_call_id"`
	ToolCalls        []struct {
		ID       string `json:"id"`
		Type     string `json:"type"`
		Function struct {
			Name      string `json:"name"`
			Arguments string `json:"arguments"`
		} `json:"function"`
	} `json:"tool_calls"`
}

// read returns the request, or the refusal that a real provider would send.
func (m *Model) read(r *http.Request) (Request, *Reply) {
	req := Request{Header: r.Header, Done: r.Context().Done()}
	err := req.parse(r)
	switch {
	case err != nil:
		return req, &Reply{Status: http.StatusBadRequest, ErrorCode: "invalid_request", ErrorMessage: err.Error()}
	case !slices.Contains(m.options.Models, req.Model):
		return req, &Reply{Status: http.StatusNotFound, ErrorCode: "model_not_found", ErrorMessage: fmt.Sprintf("There is no model %q.", req.Model)}
	case m.options.ContextWindow > 0 && req.Tokens() > m.options.ContextWindow:
		message := fmt.Sprintf("The request has %d tokens, and the model takes %d.", req.Tokens(), m.options.ContextWindow)
		return req, &Reply{Status: http.StatusBadRequest, ErrorCode: "context_length_exceeded", ErrorMessage: message}
	}
	return req, nil
}

func (r *Request) parse(raw *http.Request) (err error) {
	if r.Body, err = io.ReadAll(io.LimitReader(raw.Body, maxBodyBytes)); err != nil {
		return err
	}
	if !strings.HasPrefix(raw.Header.Get("Content-Type"), "application/json") || !utf8.Valid(r.Body) {
		return errors.New("the body must be application/json in UTF-8")
	}
	var wire wireRequest
	decoder := json.NewDecoder(bytes.NewReader(r.Body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&wire); err != nil {
		return err
	}
	switch {
	case len(wire.Messages) == 0:
		return errors.New("messages must not be empty")
	case wire.StreamOptions != nil && !wire.Stream:
		return errors.New("stream_options needs stream")
	case wire.Tools != nil && (len(wire.Tools) == 0 || len(wire.Tools) > maxTools):
		return fmt.Errorf("tools must hold 1 to %d entries", maxTools)
	}
	r.Model, r.MaxTokens = wire.Model, cmp.Or(wire.MaxCompletionTokens, wire.MaxTokens)
	r.stream, r.includeUsage = wire.Stream, wire.StreamOptions != nil && wire.StreamOptions.IncludeUsage
	for i, tool := range wire.Tools {
		var schema struct{ Type string }
		if tool.Type != "function" || json.Unmarshal(tool.Function.Parameters, &schema) != nil || schema.Type != "object" {
			return fmt.Errorf("tools[%d] must be a function whose parameters are of type object", i)
		}
		if name := tool.Function.Name; !toolName.MatchString(name) || slices.ContainsFunc(r.Tools, func(t Tool) bool { return t.Name == name }) {
			return fmt.Errorf("tools[%d] needs a name of its own that matches %s", i, toolName)
		}
		r.Tools = append(r.Tools, tool.Function)
	}
	for i, entry := range wire.Messages {
		message, err := entry.parse()
		if err != nil {
			return fmt.Errorf("messages[%d]: %w", i, err)
		}
		r.Messages = append(r.Messages, message)
	}
	return checkOrder(r.Messages)
}

func (w wireMessage) parse() (Message, error) {
	message := Message{Role: w.Role, Reasoning: w.ReasoningContent, ToolCallID: w.ToolCallID}
	if !slices.Contains([]string{"system", "user", "assistant", "tool"}, w.Role) {
		return message, fmt.Errorf("there is no role %q", w.Role)
	}
	if err := message.readContent(w.Content); err != nil {
		return message, err
	}
	for _, call := range w.ToolCalls {
		if w.Role != "assistant" || call.Type != "function" || call.ID == "" || len(call.ID) > maxCallIDLength {
			return message, fmt.Errorf("a tool call must be an assistant's, of type function, with an id of 1 to %d characters", maxCallIDLength)
		}
		if !toolName.MatchString(call.Function.Name) || !json.Valid([]byte(call.Function.Arguments)) {
			return message, fmt.Errorf("a tool call needs a name that matches %s, and JSON arguments", toolName)
		}
		message.ToolCalls = append(message.ToolCalls, ToolCall{call.ID, call.Function.Name, call.Function.Arguments})
	}
	if strings.TrimSpace(message.Text) == "" && len(message.Images) == 0 && len(message.ToolCalls) == 0 {
		return message, errors.New("content must not be empty")
	}
	return message, nil
}

func (m *Message) readContent(content json.RawMessage) error {
	if content == nil || json.Unmarshal(content, &m.Text) == nil {
		return nil
	}
	var parts []struct {
		Type, Text string
		Image      struct{ URL string } `json:"image_url"`
	}
	if err := json.Unmarshal(content, &parts); err != nil {
		return fmt.Errorf("content must be a string or a list of parts: %w", err)
	}
	for _, part := range parts {
		switch {
		case part.Type == "text" && part.Text != "":
			m.Text += part.Text
		case part.Type == "image_url" && m.Role == "user" && strings.HasPrefix(part.Image.URL, "data:image/"):
			m.Images = append(m.Images, part.Image.URL)
		default:
			return errors.New("a part must be text, or an image as a data URL in a user message")
		}
	}
	return nil
}

// checkOrder demands that each tool call is followed at once by exactly one result, and that the model has the next word.
func checkOrder(messages []Message) error {
	open, seen := map[string]bool{}, map[string]bool{}
	for i, message := range messages {
		switch {
		case message.Role == "tool" && !open[message.ToolCallID]:
			return fmt.Errorf("messages[%d] answers no open tool call", i)
		case message.Role != "tool" && len(open) > 0:
			return fmt.Errorf("messages[%d] comes before the results of %d tool calls", i, len(open))
		}
		delete(open, message.ToolCallID)
		for _, call := range message.ToolCalls {
			if seen[call.ID] {
				return fmt.Errorf("messages[%d] repeats the tool call id %q", i, call.ID)
			}
			open[call.ID], seen[call.ID] = true, true
		}
	}
	if last := messages[len(messages)-1].Role; len(open) > 0 || (last != "user" && last != "tool") {
		return errors.New("the last message must be a user's, or the last result of the tool calls before it")
	}
	return nil
}
