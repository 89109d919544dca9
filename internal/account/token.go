package account

import (
	"context"
	"time"

	"github.com/google/uuid"

	"planchat/internal/cleantext"
	"planchat/internal/database"
	"planchat/internal/paging"
	"planchat/internal/problem"
)

// Scope says where a credential works.
type Scope string

// The scopes of a token.
const (
	ScopeAPI Scope = "api"
	// ScopeMCP works only on the MCP endpoints, so that a client can't approve its own calls.
	ScopeMCP Scope = "mcp"
)

const (
	// tokenPrefix lets people and secret scanners tell what a leaked token is.
	tokenPrefix  = "planchat_"
	tokenColumns = `id, name, scope, created_at, last_used_at` //nolint:gosec // Names of columns.
)

var errNoToken = problem.Missing("token")

// Token is an API token, without its secret.
type Token struct {
	ID         uuid.UUID  `json:"id" format:"uuid"`
	Name       string     `json:"name"`
	Scope      Scope      `json:"scope" enum:"api,mcp"`
	CreatedAt  time.Time  `json:"created_at"`
	LastUsedAt *time.Time `json:"last_used_at" doc:"To the minute."`
}

// CreateToken returns a new token and its secret, which can't be read again.
func (s *Store) CreateToken(ctx context.Context, userID uuid.UUID, name string, scope Scope) (Token, string, error) {
	if name = cleantext.Line(name); name == "" {
		return Token{}, "", errNoName
	}
	secret := tokenPrefix + newSecret()
	// It waits for the account's lock, so that disabling can't miss the new token.
	token, err := database.One[Token](ctx, s.db, ErrDisabled, `
		INSERT INTO api_tokens (id, user_id, secret_hash, name, scope)
		SELECT $1, id, $3, $4, $5 FROM users WHERE id = $2 AND status <> 'disabled' FOR SHARE RETURNING `+tokenColumns,
		uuid.New(), userID, hashSecret(secret), name, scope)
	return token, secret, err
}

// Tokens lists the user's tokens, newest first.
func (s *Store) Tokens(ctx context.Context, userID uuid.UUID, page paging.Request) (paging.List[Token], error) {
	after, err := page.Position()
	if err != nil {
		return paging.List[Token]{}, err
	}
	tokens, err := database.All[Token](ctx, s.db, `
		SELECT `+tokenColumns+` FROM api_tokens WHERE user_id = $1 AND (created_at, id) < ($2, $3)
		ORDER BY created_at DESC, id DESC LIMIT $4`, userID, after.Time, after.ID, page.Limit+1)
	return paging.Cut(page, tokens, func(t Token) paging.Position { return paging.Position{Time: t.CreatedAt, ID: t.ID} }), err
}

// DeleteToken revokes one of the user's tokens.
func (s *Store) DeleteToken(ctx context.Context, userID, id uuid.UUID) error {
	return s.change(ctx, userID, func(tx *database.Tx) error {
		_, err := database.One[Token](ctx, tx, errNoToken, `DELETE FROM api_tokens WHERE id = $1 AND user_id = $2 RETURNING `+tokenColumns, id, userID)
		return err
	})
}

// ByToken returns the caller whose token this is.
func (s *Store) ByToken(ctx context.Context, secret string) (Caller, error) {
	return usable(database.One[Caller](ctx, s.db, ErrUnauthenticated, `
		WITH used AS (
			UPDATE api_tokens SET last_used_at = now()
			WHERE secret_hash = $1 AND (last_used_at IS NULL OR last_used_at < now() - interval '1 minute'))
		SELECT `+userColumns+`, $2::uuid, NULL::timestamptz, t.scope
		FROM api_tokens t JOIN users u ON u.id = t.user_id WHERE t.secret_hash = $1`, hashSecret(secret), uuid.Nil))
}
