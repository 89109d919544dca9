package account

import (
	"context"

	"github.com/google/uuid"

	"planchat/internal/database"
)

// Active returns a user on whose behalf something acts with no credential of this package's, if they may still act.
func (s *Store) Active(ctx context.Context, id uuid.UUID) (User, error) {
	user, err := database.One[User](ctx, s.db, ErrUnauthenticated, `SELECT `+userColumns+` FROM users u WHERE id = $1`, id)
	caller, err := usable(Caller{User: user}, err)
	return caller.User, err
}

// TokenBySecret describes a token that [Store.ByToken] has accepted.
func (s *Store) TokenBySecret(ctx context.Context, secret string) (Token, error) {
	return database.One[Token](ctx, s.db, ErrUnauthenticated, `SELECT `+tokenColumns+` FROM api_tokens WHERE secret_hash = $1`, hashSecret(secret))
}
