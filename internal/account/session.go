package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/netip"
	"time"

	"github.com/google/uuid"

	"planchat/internal/cleantext"
	"planchat/internal/database"
	"planchat/internal/problem"
	"planchat/internal/ratelimit"
)

// Failed sign-ins are limited three ways. The tight limit is on one client trying one account,
// so that neither a stranger nor a colleague behind the same address easily locks someone out.
const (
	failureWindow      = 15 * time.Minute
	failuresPerClient  = 10
	failuresPerAddress = 100
	failuresPerAccount = 100
)

// The refusals of a credential.
var (
	ErrUnauthenticated  = problem.New(problem.Unauthenticated, "unauthenticated", "Sign in, or send a valid API token.")
	errWrongCredentials = problem.New(problem.Unauthenticated, "wrong_credentials", "The email address or the password is not right.")
)

// Caller is the user behind a request, and what they proved it with.
type Caller struct {
	User
	// SessionID is zero unless the caller sent a cookie.
	SessionID uuid.UUID
	// ExpiresAt is nil for a credential that lasts until it is revoked.
	ExpiresAt *time.Time
	Scope     Scope
}

// Client is where a request came from.
type Client struct {
	Address   netip.Addr
	UserAgent string
}

// Session is a new sign-in. Its secret goes into the cookie and can't be read again.
type Session struct {
	User      User
	Secret    string
	ExpiresAt time.Time
}

// newSecret returns 130 random bits as text. That is too many to guess, so a quick hash keeps them.
func newSecret() string { return rand.Text() }

func hashSecret(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// SignIn starts a session if the password is right. Its answer never tells whether the account exists.
func (s *Store) SignIn(ctx context.Context, email, password string, client Client) (Session, error) {
	email = normalEmail(email)
	network := ratelimit.Network(client.Address)
	user, err := s.checkPassword(ctx, email, password, errWrongCredentials,
		ratelimit.Limit{Key: "sign in from " + network + " as " + email, Attempts: failuresPerClient, Window: failureWindow},
		ratelimit.Limit{Key: "sign in from " + network, Attempts: failuresPerAddress, Window: failureWindow},
		ratelimit.Limit{Key: "sign in as " + email, Attempts: failuresPerAccount, Window: failureWindow})
	if err != nil {
		return Session{}, err
	}
	return s.startSession(ctx, s.db, user, client)
}

func (s *Store) startSession(ctx context.Context, q database.Querier, user User, client Client) (Session, error) {
	user, err := s.enter(ctx, q, user.ID)
	if err != nil {
		return Session{}, err
	}
	session := Session{User: user, Secret: newSecret()}
	err = q.QueryRow(ctx, `
		INSERT INTO sessions (id, user_id, secret_hash, address, user_agent, expires_at)
		VALUES ($1, $2, $3, $4, $5, now() + $6::interval) RETURNING expires_at`,
		uuid.New(), user.ID, hashSecret(session.Secret), client.Address.String(),
		cleantext.Shorten(cleantext.Line(client.UserAgent), 300), s.options.SessionLifetime).Scan(&session.ExpiresAt)
	if err != nil {
		return Session{}, fmt.Errorf("start a session: %w", err)
	}
	return session, nil
}

// BySession returns the caller whose cookie holds secret.
func (s *Store) BySession(ctx context.Context, secret string) (Caller, error) {
	return usable(database.One[Caller](ctx, s.db, ErrUnauthenticated, `
		SELECT `+userColumns+`, s.id, s.expires_at, 'api'
		FROM sessions s JOIN users u ON u.id = s.user_id
		WHERE s.secret_hash = $1 AND s.expires_at > now()`, hashSecret(secret)))
}

// SignOut ends the caller's session.
func (s *Store) SignOut(ctx context.Context, caller Caller) error {
	return s.change(ctx, caller.ID, func(tx *database.Tx) error {
		_, err := tx.Exec(ctx, `DELETE FROM sessions WHERE id = $1 AND user_id = $2`, caller.SessionID, caller.ID)
		return err
	})
}
