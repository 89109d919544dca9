package turn

import (
	"context"
	"strings"

	"planchat/internal/conversation"
)

// Layer adds a paragraph to the system prompt of a step, or returns "".
type Layer func(ctx context.Context, step *conversation.Step) (string, error)

// Prompt is the layers of the system prompt, in order. What changes least comes first, so that providers' caches hit.
type Prompt []Layer

func (p Prompt) build(ctx context.Context, step *conversation.Step) (string, error) {
	var paragraphs []string
	for _, layer := range p {
		text, err := layer(ctx, step)
		if err != nil {
			return "", err
		}
		if text != "" {
			paragraphs = append(paragraphs, text)
		}
	}
	return strings.Join(paragraphs, "\n\n"), nil
}

// Introduction tells the model where it is, and what the chat can show.
func Introduction(product string) Layer {
	text := "You are the assistant in " + product + ", an organisation's chat. " +
		"Answer directly and accurately, in the user's language, and say so when you don't know. " +
		"Your answer is shown as Markdown, with tables, fenced code, LaTeX between dollar signs, and diagrams in mermaid code blocks."
	return func(context.Context, *conversation.Step) (string, error) { return text, nil }
}
