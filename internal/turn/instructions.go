package turn

import (
	"context"

	"planchat/internal/conversation"
	"planchat/internal/llm"
)

// DefaultInstructions stand in when all of the user's layers are empty.
const DefaultInstructions = "Be helpful, and fit the length of your answer to the question."

// AdminInstructions is the admin's extension for the user. It binds workers too.
func AdminInstructions(_ context.Context, step *conversation.Step, _ []llm.Tool) (string, error) {
	return step.Instructions.Admin, nil
}

// UserInstructions is the user's prompt for all of their chats.
func UserInstructions(_ context.Context, step *conversation.Step, _ []llm.Tool) (string, error) {
	return instruct(step, conversation.LayerUser, conversation.Instructor{Prompt: step.Instructions.User}), nil
}

// ProjectInstructions is the prompt of the chat's project.
func ProjectInstructions(_ context.Context, step *conversation.Step, _ []llm.Tool) (string, error) {
	return instruct(step, conversation.LayerProject, step.Instructions.Project), nil
}

// AssistantInstructions is the prompt of the assistant that the chat is bound to, or that the message calls on.
func AssistantInstructions(_ context.Context, step *conversation.Step, _ []llm.Tool) (string, error) {
	return instruct(step, conversation.LayerAssistant, step.Instructions.Assistant), nil
}

// instruct leaves workers out: they answer to the assistant, whose task holds all that they need.
func instruct(step *conversation.Step, kind string, by conversation.Instructor) string {
	if by.Prompt == "" || step.IsWorker() {
		return ""
	}
	step.Uses(conversation.PromptLayer{Kind: kind, ID: by.ID, Name: by.Name})
	return by.Prompt
}

// OrDefault joins the user's layers, and has [DefaultInstructions] if all are empty.
func OrDefault(layers ...Layer) Layer {
	return func(ctx context.Context, step *conversation.Step, offered []llm.Tool) (string, error) {
		text, err := Prompt(layers).build(ctx, step, offered)
		if text == "" && !step.IsWorker() {
			return DefaultInstructions, err
		}
		return text, err
	}
}
