package account

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/event"
	"planchat/internal/problem"
)

var (
	errTargetIsAdmin  = problem.New(problem.Forbidden, "target_is_admin", "An admin can't be impersonated.")
	errTargetInactive = problem.New(problem.Conflict, "target_not_active", "Only an active account can be impersonated.")
)

// Impersonation says which admin acts as a user, and until when.
type Impersonation struct {
	AdminID   uuid.UUID `json:"admin_id" format:"uuid"`
	AdminName string    `json:"admin_name"`
	ExpiresAt time.Time `json:"expires_at"`
}

// ActorID is the person behind a request: under impersonation, the admin.
func (c Caller) ActorID() uuid.UUID {
	if c.Impersonation != nil {
		return c.Impersonation.AdminID
	}
	return c.ID
}

// Impersonate makes the admin's session act as a user. The user gets no session, so there is no secret that could outlast it.
func (s *Store) Impersonate(ctx context.Context, admin Caller, userID uuid.UUID) (started Impersonation, err error) {
	err = s.change(ctx, admin.ID, func(tx *database.Tx) error {
		user, err := database.One[User](ctx, tx, ErrNoUser, `SELECT `+userColumns+` FROM users u WHERE id = $1 AND `+listed, userID)
		switch {
		case err != nil:
			return err
		case user.Admin:
			return errTargetIsAdmin
		case user.Status != StatusActive:
			return errTargetInactive
		}
		started, err = database.One[Impersonation](ctx, tx, ErrUnauthenticated, `
			INSERT INTO impersonations SELECT id, $2, least(expires_at, now() + $3::interval) FROM sessions WHERE id = $1
			ON CONFLICT (session_id) DO UPDATE SET user_id = excluded.user_id, expires_at = excluded.expires_at
			RETURNING $4::uuid, $5::text, expires_at`, admin.SessionID, userID, s.options.Admins.ImpersonationLifetime.Duration, admin.ID, admin.Name)
		return err
	})
	return started, err
}

// EndImpersonation makes the caller's session its admin's again. It is safe to repeat.
func (s *Store) EndImpersonation(ctx context.Context, caller Caller) error {
	return s.change(ctx, caller.ActorID(), func(tx *database.Tx) error {
		_, err := tx.Exec(ctx, `DELETE FROM impersonations WHERE session_id = $1`, caller.SessionID)
		return err
	})
}

// actingAs checks on every request what held at the start. Where it no longer does, the impersonation ends for good.
func (s *Store) actingAs(ctx context.Context, admin Caller, userID uuid.UUID, until time.Time) (Caller, error) {
	if !admin.Admin || !s.options.Admins.ReadConversations {
		return admin, s.dropImpersonation(ctx, admin.SessionID, userID)
	}
	user, err := database.One[User](ctx, s.db, ErrNoUser, `
		SELECT `+userColumns+` FROM users u WHERE id = $1 AND status = 'active' AND NOT admin`, userID)
	if errors.Is(err, ErrNoUser) {
		return admin, s.dropImpersonation(ctx, admin.SessionID, userID)
	} else if err != nil {
		return Caller{}, err
	}
	user.Impersonation = &Impersonation{admin.ID, admin.Name, until}
	return Caller{User: user, SessionID: admin.SessionID, ExpiresAt: &until, Scope: admin.Scope}, nil
}

func (s *Store) dropImpersonation(ctx context.Context, sessionID, userID uuid.UUID) error {
	if _, err := s.db.Exec(ctx, `DELETE FROM impersonations WHERE session_id = $1 AND user_id = $2`, sessionID, userID); err != nil {
		return fmt.Errorf("end an impersonation: %w", err)
	}
	return nil
}

// announce has a user's streams check their credentials again, also those that they hold as someone else.
func (s *Store) announce(ctx context.Context, tx *database.Tx, userID uuid.UUID) error {
	if s.options.Events == nil {
		return nil
	}
	others, err := database.Column[uuid.UUID](ctx, tx, `
		SELECT DISTINCT i.user_id FROM impersonations i JOIN sessions s ON s.id = i.session_id WHERE s.user_id = $1 AND i.expires_at > now()`, userID)
	if err != nil {
		return fmt.Errorf("look for impersonations: %w", err)
	}
	for _, id := range append(others, userID) {
		s.options.Events.Append(tx, id, event.AccountChanged, id)
	}
	return nil
}
