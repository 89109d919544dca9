package workspace

import (
	"context"

	"github.com/google/uuid"

	"planchat/internal/cleantext"
	"planchat/internal/database"
	"planchat/internal/event"
	"planchat/internal/problem"
	"planchat/internal/tool"
)

var errNoUser = problem.Missing("user")

// Preferences are what a user sets for all of their chats.
type Preferences struct {
	Prompt string       `json:"prompt" doc:"Your layer of the system prompt."`
	Model  string       `json:"model" doc:"The model that your chats start with. Empty is the installation's default."`
	Tools  *tool.Choice `json:"tools,omitempty" doc:"The tools of chats for which nothing else chooses. Left out, all are on."`
}

// PreferencesChange sets the fields that it has.
type PreferencesChange struct {
	Prompt *string      `json:"prompt,omitempty" maxLength:"5000"`
	Model  *string      `json:"model,omitempty" maxLength:"500" doc:"A ref from model_list, or empty."`
	Tools  *tool.Choice `json:"tools,omitempty"`
}

// Preferences returns the user's preferences.
func (s *Store) Preferences(ctx context.Context, userID uuid.UUID) (Preferences, error) {
	return database.One[Preferences](ctx, s.DB, errNoUser, `SELECT prompt, model, tools FROM users WHERE id = $1`, userID)
}

// UpdatePreferences changes the user's preferences.
func (s *Store) UpdatePreferences(ctx context.Context, userID uuid.UUID, change PreferencesChange) (updated Preferences, err error) {
	if err := change.Tools.Check(); err != nil {
		return updated, err
	}
	err = s.DB.InTx(ctx, func(tx *database.Tx) error {
		s.Events.Append(tx, userID, event.PreferencesChanged, userID)
		updated, err = database.One[Preferences](ctx, tx, errNoUser, `
			UPDATE users SET prompt = coalesce($2, prompt), model = coalesce($3, model), tools = coalesce($4, tools)
			WHERE id = $1 RETURNING prompt, model, tools`, userID, tidied(change.Prompt, paragraphs), tidied(change.Model, cleantext.Line), change.Tools)
		return err
	})
	return updated, err
}
