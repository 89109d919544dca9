package llm

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"

	"planchat/internal/cleantext"
)

const maxToolCalls = 256

// callPiece is a fragment of a tool call. Any member may be missing, and ids and indexes may repeat.
type callPiece struct {
	Index    *int   `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name string `json:"name"`
		// Arguments is a piece of JSON text in a string or, from some servers, the object itself.
		Arguments json.RawMessage `json:"arguments"`
	} `json:"function"`
	ExtraContent json.RawMessage `json:"extra_content"`
}

type partialCall struct {
	index     *int
	id, name  string
	arguments []byte
	extra     json.RawMessage
}

type calls []*partialCall

// add returns how many bytes the piece held.
func (c *calls) add(piece callPiece) int {
	var arguments string
	if json.Unmarshal(piece.Function.Arguments, &arguments) != nil {
		arguments = string(piece.Function.Arguments)
	}
	call := c.continuedBy(piece)
	if call == nil || call.isFollowedBy(piece.Function.Name, arguments) {
		call = &partialCall{index: piece.Index}
		*c = append(*c, call)
	}
	size := len(call.id) + len(call.name)
	call.id = cmp.Or(call.id, piece.ID)
	call.name = cmp.Or(call.name, piece.Function.Name)
	call.arguments = append(call.arguments, arguments...)
	if bytes.HasPrefix(piece.ExtraContent, []byte("{")) {
		call.extra = piece.ExtraContent
	}
	return len(call.id) + len(call.name) - size + len(arguments) + len(piece.ExtraContent)
}

// continuedBy returns the latest call that neither the piece's id nor its index contradicts.
func (c *calls) continuedBy(piece callPiece) *partialCall {
	for _, call := range slices.Backward(*c) {
		sameID := piece.ID == "" || call.id == "" || piece.ID == call.id
		sameIndex := piece.Index == nil || call.index == nil || *piece.Index == *call.index
		if sameID && sameIndex {
			return call
		}
	}
	return nil
}

// isFollowedBy tells two calls apart where neither id nor index does.
func (p *partialCall) isFollowedBy(name, arguments string) bool {
	if name == "" || p.name == "" {
		return false
	}
	return name != p.name || (strings.HasPrefix(arguments, "{") && bytes.HasSuffix(p.arguments, []byte("}")) && json.Valid(p.arguments))
}

// finish gives every call an id of its own, and returns the calls with their extra content.
func (c *calls) finish(truncated bool) ([]ToolCall, map[string]json.RawMessage) {
	var finished []ToolCall
	extra := map[string]json.RawMessage{}
	for _, partial := range *c {
		call := ToolCall{ID: cleantext.Line(partial.id), Name: cleantext.Line(partial.name), Arguments: cleantext.Clean(string(partial.arguments))}
		if call.Name == "" || (truncated && !json.Valid(partial.arguments)) {
			continue
		}
		if call.ID == "" || slices.ContainsFunc(finished, func(other ToolCall) bool { return other.ID == call.ID }) {
			call.ID = "call_" + rand.Text()
		}
		if strings.TrimSpace(call.Arguments) == "" {
			call.Arguments = "{}"
		}
		if partial.extra != nil {
			extra[call.ID] = partial.extra
		}
		finished = append(finished, call)
	}
	return finished, extra
}
