package account

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/outbox"
	"planchat/internal/problem"
)

// Status says what an account can do. Only an active one can act.
type Status string

// The statuses of an account.
const (
	StatusActive Status = "active"
	// StatusWaiting can sign in, and sees only that an admin has yet to approve it.
	StatusWaiting    Status = "waiting"
	StatusUnverified Status = "unverified"
	// StatusSuspended lasts until the next sign-in at the identity provider.
	StatusSuspended Status = "suspended"
	StatusDisabled  Status = "disabled"
)

// The refusals of an account that is not active.
var (
	ErrWaiting    = problem.New(problem.Forbidden, "account_waiting", "An admin has yet to approve this account.")
	ErrUnverified = problem.New(problem.Forbidden, "email_unverified", "Confirm your email address first. If it can have an account here, a link is on its way.")
	ErrSuspended  = problem.New(problem.Forbidden, "account_suspended", "This account is suspended until its owner signs in through the identity provider.")
	ErrDisabled   = problem.New(problem.Forbidden, "account_disabled", "This account has been disabled. An admin can enable it.")
)

// usable stands between every credential and its use. With [ErrWaiting], it still returns the caller.
func usable(caller Caller, err error) (Caller, error) {
	switch {
	case err != nil:
		return Caller{}, err
	case caller.Status == StatusActive:
		return caller, nil
	case caller.Status == StatusWaiting:
		return caller, ErrWaiting
	case caller.Status == StatusSuspended:
		return Caller{}, ErrSuspended
	default:
		return Caller{}, ErrUnauthenticated
	}
}

// enter is the last check of every sign-in. It also applies the rules that name admins.
// In a transaction it holds the account, so that disabling it can't miss the new session.
func (s *Store) enter(ctx context.Context, q database.Querier, userID uuid.UUID) (User, error) {
	user, err := database.One[User](ctx, q, ErrUnauthenticated, `SELECT `+userColumns+` FROM users u WHERE id = $1 FOR NO KEY UPDATE`, userID)
	switch {
	case err != nil:
		return User{}, err
	case user.Status == StatusDisabled:
		return User{}, ErrDisabled
	case user.Status == StatusUnverified:
		return User{}, ErrUnverified
	case user.Status == StatusSuspended:
		return User{}, ErrSuspended
	}
	return s.applyAdminRules(ctx, q, user)
}

// Suspend ends a user's sessions, streams and running work. Their tokens rest until [Lift].
func (s *Store) Suspend(ctx context.Context, tx *database.Tx, userID uuid.UUID) error {
	if _, err := database.One[User](ctx, tx, ErrNoUser, `UPDATE users u SET suspended = true WHERE id = $1 RETURNING `+userColumns, userID); err != nil {
		return err
	}
	return s.shutOut(ctx, tx, userID, outbox.StopUser)
}

// Lift ends a suspension.
func Lift(ctx context.Context, tx *database.Tx, userID uuid.UUID) error {
	if _, err := tx.Exec(ctx, `UPDATE users SET suspended = false WHERE id = $1 AND suspended`, userID); err != nil {
		return fmt.Errorf("lift a suspension: %w", err)
	}
	return nil
}

// shutOut ends the sessions and streams of a user who is no longer active, and starts the workflow that ends their work.
func (s *Store) shutOut(ctx context.Context, tx *database.Tx, userID uuid.UUID, then outbox.Kind) error {
	if err := s.announce(ctx, tx, userID); err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, `DELETE FROM sessions WHERE user_id = $1`, userID); err != nil {
		return fmt.Errorf("end the sessions: %w", err)
	}
	s.options.Outbox.Add(tx, then, userID)
	return nil
}
