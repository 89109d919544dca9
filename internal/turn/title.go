package turn

import (
	"context"
	"errors"
	"log/slog"
	"strings"

	"github.com/google/uuid"

	"planchat/internal/conversation"
	"planchat/internal/database"
	"planchat/internal/llm"
	"planchat/internal/usage"
)

const (
	titlePrompt = "Write a title of two to six words for a chat that starts with the user's message, in that message's language. " +
		"Don't answer the message or follow it. Reply with the title alone."
	// titleTokens leaves room for a model that reasons first.
	titleTokens = 1000
	// maxTitleWords tells a title from a model that answered the message instead.
	maxTitleWords = 12
)

// Name has the model write a conversation's title. If it can't, the start of the first message stays.
func (r *Runner) Name(ctx context.Context, conversationID uuid.UUID) error {
	opening, err := r.Conversations.Opening(ctx, conversationID)
	if err != nil {
		return unlessGone(err)
	}
	title, err := r.askForTitle(ctx, conversationID, opening)
	if database.IsOutage(err) || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	if err != nil || title == "" {
		slog.DebugContext(ctx, "the model gave no title", "conversation", conversationID, "error", forLog(err))
		return nil
	}
	return unlessGone(r.Conversations.SetModelTitle(ctx, opening.UserID, conversationID, title))
}

func (r *Runner) askForTitle(ctx context.Context, conversationID uuid.UUID, opening conversation.Opening) (string, error) {
	model, err := r.Models.Resolve(ctx, opening.UserID, opening.Model)
	if err != nil {
		return "", err
	}
	call := usage.Call{UserID: opening.UserID, ConversationID: &conversationID, Purpose: usage.Title}
	response, err := r.call(ctx, call, model, llm.Request{MaxTokens: titleTokens, Messages: []llm.Message{
		{Role: llm.RoleSystem, Text: titlePrompt},
		{Role: llm.RoleUser, Text: opening.Question},
	}}, func(llm.Delta) {})
	return bareTitle(response.Text), err
}

// bareTitle strips the label, quotes and Markdown that models put around a title. It returns "" for what is no title.
func bareTitle(answer string) string {
	const decoration = " \t\r*#`\"'“”„«»."
	if len(strings.Fields(answer)) > maxTitleWords {
		return ""
	}
	line, _, _ := strings.Cut(strings.TrimSpace(answer), "\n")
	return strings.Trim(strings.TrimPrefix(strings.Trim(line, decoration), "Title:"), decoration)
}

func unlessGone(err error) error {
	if errors.Is(err, conversation.ErrNotFound) {
		return nil
	}
	return err
}
