package llm

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"planchat/internal/cleantext"
)

type object = map[string]any

// foreignSignature is what Gemini accepts on a tool call that it did not make.
var foreignSignature = json.RawMessage(`{"google":{"thought_signature":"skip_thought_signature_validator"}}`)

func (c *Client) encode(model string, req Request) ([]byte, error) {
	history := history{dialect: c.Dialect, maker: c.maker(model), ids: map[string]string{}}
	for _, message := range req.Messages {
		history.add(message)
	}
	history.showToolImages()
	body := object{"model": model, "messages": history.messages, "stream": true, "stream_options": object{"include_usage": true}}
	if req.MaxTokens > 0 {
		body[cmp.Or(c.Dialect.MaxTokensField, "max_tokens")] = req.MaxTokens
	}
	if len(req.Tools) > 0 {
		body["tools"] = encodeTools(req.Tools)
	}
	return json.Marshal(body)
}

func encodeTools(tools []Tool) []object {
	encoded := make([]object, len(tools))
	for i, tool := range tools {
		if len(tool.Schema) == 0 {
			tool.Schema = json.RawMessage(`{"type":"object","properties":{}}`)
		}
		encoded[i] = object{"type": "function", "function": object{"name": tool.Name, "description": tool.Description, "parameters": tool.Schema}}
	}
	return encoded
}

// history turns messages, whichever models wrote them, into what one provider accepts.
type history struct {
	dialect  Dialect
	maker    string
	messages []object
	// ids maps a tool call's id to the one it was last sent under.
	ids        map[string]string
	toolImages []Image
}

func (h *history) add(message Message) {
	if message.Role == RoleTool {
		h.toolImages = append(h.toolImages, message.Images...)
		id := cmp.Or(h.ids[message.ToolCallID], message.ToolCallID)
		h.messages = append(h.messages, object{"role": RoleTool, "tool_call_id": id, "content": cmp.Or(message.Text, "(no output)")})
		return
	}
	h.showToolImages()
	switch {
	case strings.TrimSpace(message.Text) == "" && len(message.Images) == 0 && len(message.ToolCalls) == 0:
		// A reply stopped before its first word, say. Providers refuse an empty message.
	case message.Role == RoleAssistant:
		h.messages = append(h.messages, h.assistant(message))
	default:
		h.messages = append(h.messages, object{"role": message.Role, "content": encodeContent(message.Text, message.Images)})
	}
}

// showToolImages puts the results' images in a user message after them, since a tool message can hold only text.
func (h *history) showToolImages() {
	if len(h.toolImages) > 0 {
		h.messages = append(h.messages, object{"role": RoleUser, "content": encodeContent("The images that the tools returned:", h.toolImages)})
		h.toolImages = nil
	}
}

func (h *history) assistant(message Message) object {
	own := message.Extras.openFor(h.maker)
	encoded := object{"role": RoleAssistant, "content": message.Text}
	if strings.TrimSpace(message.Text) == "" {
		encoded["content"] = nil
	}
	switch {
	case own.ReasoningDetails != nil:
		encoded["reasoning_details"] = own.ReasoningDetails
	case own.ReasoningField != "":
		encoded[own.ReasoningField] = message.Reasoning
	case h.dialect.NeedsReasoningContent && len(message.ToolCalls) > 0:
		encoded["reasoning_content"] = ""
	}
	if len(message.ToolCalls) > 0 {
		encoded["tool_calls"] = h.calls(message.ToolCalls, own)
	}
	return encoded
}

func (h *history) calls(calls []ToolCall, own extras) []object {
	encoded := make([]object, len(calls))
	for i, call := range calls {
		// Providers parse the arguments of earlier calls, and would refuse the whole history over a broken one.
		if !strings.HasPrefix(strings.TrimSpace(call.Arguments), "{") || !json.Valid([]byte(call.Arguments)) {
			call.Arguments = "{}"
		}
		// A model can make up any name, and the refusal it got for that is part of the history.
		call.Name = cleantext.Prefix(notInToolName.ReplaceAllString(call.Name, "_"), maxToolNameLength)
		encoded[i] = object{"id": h.portableID(call.ID, own), "type": "function", "function": object{"name": call.Name, "arguments": call.Arguments}}
		if content, ok := own.CallContent[call.ID]; ok {
			encoded[i]["extra_content"] = content
		} else if h.dialect.NeedsThoughtSignature && len(own.CallContent) == 0 {
			encoded[i]["extra_content"] = foreignSignature
		}
	}
	return encoded
}

const maxToolNameLength = 64

var (
	notInToolName      = regexp.MustCompile(`[^a-zA-Z0-9_-]`)
	acceptedEverywhere = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,40}$`)
)

// portableID replaces an id that is repeated or that another provider may refuse.
// The same history always gets the same ids, so that prompt caches hit.
func (h *history) portableID(id string, own extras) string {
	_, repeated := h.ids[id]
	h.ids[id] = id
	if repeated || (own.Maker == "" && !acceptedEverywhere.MatchString(id)) {
		sum := sha256.Sum256(fmt.Appendf(nil, "%d %s", len(h.messages), id))
		h.ids[id] = fmt.Sprintf("call_%x", sum[:12])
	}
	return h.ids[id]
}

func encodeContent(text string, images []Image) any {
	if len(images) == 0 {
		return text
	}
	var parts []object
	if strings.TrimSpace(text) != "" {
		parts = append(parts, object{"type": "text", "text": text})
	}
	for _, image := range images {
		url := "data:" + image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
		parts = append(parts, object{"type": "image_url", "image_url": object{"url": url}})
	}
	return parts
}
