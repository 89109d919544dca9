package account

import (
	"context"
	"strings"

	"github.com/google/uuid"

	"planchat/internal/cleantext"
	"planchat/internal/database"
)

// PromptExtension is what admins add to one user's system prompt.
type PromptExtension struct {
	Text string `json:"text" maxLength:"5000" doc:"Empty for none."`
}

// PromptExtension returns a user's.
func (s *Store) PromptExtension(ctx context.Context, userID uuid.UUID) (PromptExtension, error) {
	return database.One[PromptExtension](ctx, s.db, ErrNoUser, `SELECT prompt_extension FROM users u WHERE id = $1 AND `+listed, userID)
}

// SetPromptExtension holds from the user's next model call.
func (s *Store) SetPromptExtension(ctx context.Context, userID uuid.UUID, text string) (PromptExtension, error) {
	return database.One[PromptExtension](ctx, s.db, ErrNoUser, `
		UPDATE users u SET prompt_extension = $2 WHERE id = $1 AND `+listed+` RETURNING prompt_extension`, userID, strings.TrimSpace(cleantext.Clean(text)))
}
