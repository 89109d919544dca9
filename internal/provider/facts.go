package provider

import (
	"cmp"
	"slices"

	"planchat/internal/cleantext"
	"planchat/internal/llm"
)

// The kinds of model. Only those for chat can answer a message.
const (
	KindChat      = "chat"
	KindEmbedding = "embedding"
	KindImage     = "image"
	KindAudio     = "audio"
	KindOther     = "other"
)

const (
	maxModels        = 2000
	maxModelIDLength = 300
	maxModelName     = 200
)

// Traits are what a model is and can do.
type Traits struct {
	Name             string   `json:"name"`
	Kind             string   `json:"kind" enum:"chat,embedding,image,audio,other"`
	Tools            bool     `json:"tools"`
	Vision           bool     `json:"vision"`
	ContextWindow    int      `json:"context_window" doc:"In tokens."`
	InputPrice       *float64 `json:"input_price" doc:"In US dollars per million tokens, as are the other prices."`
	OutputPrice      *float64 `json:"output_price"`
	CachedInputPrice *float64 `json:"cached_input_price"`
}

// Facts are the traits that one source states: a provider's list, the config or a user.
type Facts struct {
	Name             *string  `json:"name,omitempty" maxLength:"200"`
	Kind             *string  `json:"kind,omitempty" enum:"chat,embedding,image,audio,other"`
	Tools            *bool    `json:"tools,omitempty"`
	Vision           *bool    `json:"vision,omitempty"`
	ContextWindow    *int     `json:"context_window,omitempty" minimum:"1" maximum:"100000000"`
	InputPrice       *float64 `json:"input_price,omitempty" minimum:"0" maximum:"1000000"`
	OutputPrice      *float64 `json:"output_price,omitempty" minimum:"0" maximum:"1000000"`
	CachedInputPrice *float64 `json:"cached_input_price,omitempty" minimum:"0" maximum:"1000000"`
}

// traitsOf starts with a guess from the id, and lets each later source overrule the earlier ones.
func traitsOf(preset Preset, id string, sources ...Facts) Traits {
	t := guess(id)
	t.ContextWindow = cmp.Or(preset.contextWindow, t.ContextWindow)
	for _, f := range sources {
		t = Traits{
			Name:             cmp.Or(valueOr(f.Name, ""), t.Name),
			Kind:             valueOr(f.Kind, t.Kind),
			Tools:            valueOr(f.Tools, t.Tools),
			Vision:           valueOr(f.Vision, t.Vision),
			ContextWindow:    valueOr(f.ContextWindow, t.ContextWindow),
			InputPrice:       cmp.Or(f.InputPrice, t.InputPrice),
			OutputPrice:      cmp.Or(f.OutputPrice, t.OutputPrice),
			CachedInputPrice: cmp.Or(f.CachedInputPrice, t.CachedInputPrice),
		}
	}
	return t
}

func factsIn(listing llm.Listing) Facts {
	facts := Facts{
		Name: unlessZero(cleantext.Shorten(listing.Name, maxModelName)), Tools: listing.Tools, Vision: listing.Vision,
		ContextWindow: unlessZero(listing.ContextWindow),
		InputPrice:    listing.InputPrice, OutputPrice: listing.OutputPrice, CachedInputPrice: listing.CachedInputPrice,
	}
	for _, made := range [][2]string{{"embeddings", KindEmbedding}, {"image", KindImage}, {"audio", KindAudio}, {"text", KindChat}} {
		if slices.Contains(listing.Outputs, made[0]) {
			facts.Kind = &made[1]
			break
		}
	}
	return facts
}

func (f Facts) cleaned() Facts {
	if f.Name != nil {
		f.Name = new(cleantext.Line(*f.Name))
	}
	return f
}

func unlessZero[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func isModelID(id string) bool {
	return id != "" && len(id) <= maxModelIDLength && id == cleantext.Line(id)
}

// Cost is nil unless both prices are known. Cached input with no price of its own costs the same as other input.
func (t Traits) Cost(usage llm.Usage) *float64 {
	if t.InputPrice == nil || t.OutputPrice == nil {
		return nil
	}
	fresh := float64(usage.InputTokens-usage.CachedTokens) * *t.InputPrice
	cached := float64(usage.CachedTokens) * valueOr(t.CachedInputPrice, *t.InputPrice)
	return new((fresh + cached + float64(usage.OutputTokens)**t.OutputPrice) / 1e6)
}
