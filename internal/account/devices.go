package account

import (
	"context"
	"time"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/paging"
	"planchat/internal/problem"
)

var errNoSession = problem.Missing("session")

// Device is a session, as its user sees it.
type Device struct {
	ID         uuid.UUID `json:"id" format:"uuid"`
	Address    string    `json:"address" doc:"The IP address that signed in."`
	UserAgent  string    `json:"user_agent"`
	Current    bool      `json:"current" doc:"This request came with it."`
	CreatedAt  time.Time `json:"created_at"`
	LastUsedAt time.Time `json:"last_used_at" doc:"To the minute."`
}

// Sessions lists where the caller is signed in, newest first.
func (s *Store) Sessions(ctx context.Context, caller Caller, page paging.Request) (paging.List[Device], error) {
	after, err := page.Position()
	if err != nil {
		return paging.List[Device]{}, err
	}
	devices, err := database.All[Device](ctx, s.db, `
		SELECT id, address, user_agent, id = $2, created_at, last_used_at FROM sessions
		WHERE user_id = $1 AND expires_at > now() AND NOT awaits_code AND (created_at, id) < ($3, $4)
		ORDER BY created_at DESC, id DESC LIMIT $5`, caller.ID, caller.SessionID, after.Time, after.ID, page.Limit+1)
	return paging.Cut(page, devices, func(d Device) paging.Position { return paging.Position{Time: d.CreatedAt, ID: d.ID} }), err
}

// RevokeSession ends one of the user's sessions, and its event streams in every process.
func (s *Store) RevokeSession(ctx context.Context, userID, id uuid.UUID) error {
	return s.change(ctx, userID, func(tx *database.Tx) error {
		ended, err := tx.Exec(ctx, `DELETE FROM sessions WHERE id = $1 AND user_id = $2`, id, userID)
		if err == nil && ended.RowsAffected() == 0 {
			return errNoSession
		}
		return err
	})
}

// RevokeOtherSessions ends every session but the caller's.
func (s *Store) RevokeOtherSessions(ctx context.Context, caller Caller) error {
	return s.change(ctx, caller.ID, func(tx *database.Tx) error {
		_, err := tx.Exec(ctx, `DELETE FROM sessions WHERE user_id = $1 AND id <> $2`, caller.ID, caller.SessionID)
		return err
	})
}
