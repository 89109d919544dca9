package llm

import (
	"encoding/json"

	"planchat/internal/cleantext"
)

// Extras is what a model wants back with its own answer, such as signed reasoning. It is opaque, safe to store
// as text or inside JSON, and sent only to the provider and model that made it.
type Extras string

// IsZero reports whether there is nothing to store.
func (e Extras) IsZero() bool { return e == "" }

type extras struct {
	Maker string `json:"maker"`
	// ReasoningField is the member in which the reasoning arrived, and in which it goes back.
	ReasoningField   string          `json:"reasoning_field,omitempty"`
	ReasoningDetails json.RawMessage `json:"reasoning_details,omitempty"`
	// CallContent is each tool call's extra_content, by call id.
	CallContent map[string]json.RawMessage `json:"call_content,omitempty"`
}

func (x extras) pack() Extras {
	if x.ReasoningField == "" && x.ReasoningDetails == nil && len(x.CallContent) == 0 {
		return ""
	}
	packed, _ := json.Marshal(x) // Its raw parts came out of parsed JSON.
	return Extras(cleantext.Clean(string(packed)))
}

// openFor returns nothing unless maker made the extras.
func (e Extras) openFor(maker string) extras {
	var x extras
	if e.IsZero() || json.Unmarshal([]byte(e), &x) != nil || x.Maker != maker {
		return extras{}
	}
	return x
}

// reasoningDetails joins OpenRouter's items, whose text arrives in pieces with the signature last.
type reasoningDetails []*reasoningDetail

type reasoningDetail struct {
	members map[string]any
	textKey string
	text    []byte
}

var detailTextKeys = map[string]string{"reasoning.text": "text", "reasoning.summary": "summary"}

// add returns how many bytes the piece made the details grow by.
func (d *reasoningDetails) add(raw json.RawMessage) int {
	var piece map[string]any
	if json.Unmarshal(raw, &piece) != nil || piece == nil {
		return 0
	}
	kind, _ := piece["type"].(string)
	key := detailTextKeys[kind]
	text, _ := piece[key].(string)
	if len(*d) == 0 || !(*d)[len(*d)-1].continuesWith(key, piece) {
		*d = append(*d, &reasoningDetail{members: piece, textKey: key, text: []byte(text)})
		return len(raw)
	}
	last := (*d)[len(*d)-1]
	last.text = append(last.text, text...)
	grown := len(text)
	for name, value := range piece {
		if known := last.members[name]; name != key && !isBlank(value) && isBlank(known) {
			last.members[name] = value
			grown = len(raw)
		}
	}
	return grown
}

func (d *reasoningDetail) continuesWith(key string, piece map[string]any) bool {
	index, _ := d.members["index"].(float64)
	next, _ := piece["index"].(float64)
	return key != "" && key == d.textKey && index == next && isBlank(d.members["signature"])
}

func isBlank(value any) bool { return value == nil || value == "" }

func (d *reasoningDetails) joined() json.RawMessage {
	if len(*d) == 0 {
		return nil
	}
	items := make([]map[string]any, len(*d))
	for i, detail := range *d {
		if len(detail.text) > 0 {
			detail.members[detail.textKey] = string(detail.text)
		}
		items[i] = detail.members
	}
	joined, _ := json.Marshal(items) // The members came out of parsed JSON.
	return joined
}
