package account

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/event"
	"planchat/internal/problem"
)

var errLastWayIn = problem.New(problem.Conflict, "last_way_in", "This is your only way to sign in. Add another one first.")

// Lock holds an account until tx ends. Whatever changes its identities or passkeys takes this lock before any other.
func Lock(ctx context.Context, tx *database.Tx, userID uuid.UUID) (User, error) {
	return database.One[User](ctx, tx, ErrNoUser, `SELECT `+userColumns+` FROM users u WHERE id = $1 FOR NO KEY UPDATE`, userID)
}

// LockByEmail is [Lock] for the account that has proved to own an address.
func LockByEmail(ctx context.Context, tx *database.Tx, email string) (User, error) {
	return database.One[User](ctx, tx, ErrNoUser,
		`SELECT `+userColumns+` FROM users u WHERE email = $1 AND email_verified FOR NO KEY UPDATE`, normalEmail(email))
}

// RemoveWayIn commits remove, unless that leaves the user no password, passkey or identity that works today.
func (s *Store) RemoveWayIn(ctx context.Context, userID uuid.UUID, remove func(*database.Tx) error) error {
	return s.db.InTx(ctx, func(tx *database.Tx) error {
		user, err := Lock(ctx, tx, userID)
		if err != nil {
			return err
		}
		if err := remove(tx); err != nil || user.HasPassword && !s.options.PasswordsOff {
			return err
		}
		var another bool
		err = tx.QueryRow(ctx, `
			SELECT EXISTS (SELECT FROM passkeys WHERE user_id = $1 AND relying_party = $2)
				OR EXISTS (SELECT FROM identities WHERE user_id = $1 AND issuer = ANY($3))`,
			userID, s.options.PasskeyHost, s.options.Issuers).Scan(&another)
		if err != nil {
			return fmt.Errorf("look for another way in: %w", err)
		}
		if !another {
			return errLastWayIn
		}
		return nil
	})
}

// ApplyAdminRules follows a change of the user's identities.
func (s *Store) ApplyAdminRules(ctx context.Context, tx *database.Tx, userID uuid.UUID) error {
	before, err := Lock(ctx, tx, userID)
	if err != nil || before.Status == StatusUnverified {
		return err
	}
	after, err := s.applyAdminRules(ctx, tx, before)
	if err == nil && after.Admin != before.Admin {
		s.options.Events.Append(tx, userID, event.AccountChanged, userID)
	}
	return err
}

// applyAdminRules makes an admin of a user whom the config names by address or role. It takes back only what it gave.
func (s *Store) applyAdminRules(ctx context.Context, q database.Querier, user User) (User, error) {
	return database.One[User](ctx, q, ErrNoUser, `
		UPDATE users u SET admin = named OR admin AND NOT admin_by_rule, admin_by_rule = named AND (admin_by_rule OR NOT admin),
			approved = approved OR named
		FROM (SELECT $2 OR EXISTS (SELECT FROM identities WHERE user_id = $1 AND has_admin_role AND issuer = ANY($3)) AS named) AS rules
		WHERE id = $1 RETURNING `+userColumns, user.ID, s.namedAdmin(user.Email), s.options.Issuers)
}

// ReviewAdmins demotes those whom the config no longer names. Their sessions and tokens would never come past a sign-in.
func (s *Store) ReviewAdmins(ctx context.Context) error {
	admins, err := database.Column[uuid.UUID](ctx, s.db, `SELECT id FROM users WHERE admin_by_rule`)
	if err != nil {
		return fmt.Errorf("list the admins by rule: %w", err)
	}
	for _, id := range admins {
		err := s.db.InTx(ctx, func(tx *database.Tx) error { return s.ApplyAdminRules(ctx, tx, id) })
		if err != nil && !errors.Is(err, ErrNoUser) {
			return fmt.Errorf("review an admin: %w", err)
		}
	}
	return nil
}
