package turn

import (
	"strings"

	"planchat/internal/conversation"
	"planchat/internal/llm"
)

// noAnswer stands in for a reply that ended without text. Many models refuse two user messages in a row.
const noAnswer = "(This message was not answered.)"

// transcript is a branch as the model is shown it: a message for each of the user's, and one for each step of a reply.
func transcript(system string, branch []conversation.Entry) []llm.Message {
	messages := []llm.Message{{Role: llm.RoleSystem, Text: system}}
	for _, entry := range branch {
		if entry.Role == conversation.User {
			messages = append(messages, llm.Message{Role: llm.RoleUser, Text: join(entry.Parts, conversation.PartText)})
			continue
		}
		for _, parts := range bySteps(entry.Parts) {
			messages = append(messages, stepMessages(parts)...)
		}
		if entry.Status.Ended() && messages[len(messages)-1].Role != llm.RoleAssistant {
			messages = append(messages, llm.Message{Role: llm.RoleAssistant, Text: noAnswer})
		}
	}
	return messages
}

func stepMessages(parts []conversation.StepPart) []llm.Message {
	message := llm.Message{
		Role:      llm.RoleAssistant,
		Text:      join(parts, conversation.PartText),
		Reasoning: join(parts, conversation.PartReasoning),
		Extras:    llm.Extras(parts[0].Extras),
	}
	if strings.TrimSpace(message.Text) == "" {
		return nil
	}
	return []llm.Message{message}
}

func bySteps(parts []conversation.StepPart) (steps [][]conversation.StepPart) {
	for i, part := range parts {
		if i == 0 || part.Step != parts[i-1].Step {
			steps = append(steps, nil)
		}
		steps[len(steps)-1] = append(steps[len(steps)-1], part)
	}
	return steps
}

func join(parts []conversation.StepPart, partType string) string {
	var text strings.Builder
	for _, part := range parts {
		if part.Type == partType {
			text.WriteString(part.Text)
		}
	}
	return text.String()
}
