package passkey

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"time"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/webauthn"
	"github.com/google/uuid"

	"planchat/internal/account"
	"planchat/internal/cleantext"
	"planchat/internal/database"
	"planchat/internal/problem"
	"planchat/internal/ratelimit"
)

const (
	maxPasskeys       = 50
	challengeLifetime = 10 * time.Minute
	// challengesPerClient bounds the rows that one address or user can cause in a challenge's lifetime.
	challengesPerClient = 1000
)

var (
	errUnavailable = problem.New(problem.Conflict, "passkeys_unavailable",
		"Passkeys need [auth] external_url to be an https address with a host name, or localhost.")
	errRefused = problem.New(problem.Forbidden, "passkey_refused", "The passkey was not accepted.")
	errUnknown = problem.New(problem.Forbidden, "passkey_unknown", "This passkey belongs to no account here.")
	errExists  = problem.New(problem.Conflict, "passkey_exists", "This passkey has already been added.")
	errTooMany = problem.New(problem.Conflict, "too_many_passkeys", "An account can have at most %d passkeys.", maxPasskeys)
)

// holder is a user as the WebAuthn library sees one.
type holder struct {
	account.User
	credentials []webauthn.Credential
}

func (h holder) WebAuthnID() []byte                         { return h.ID[:] }
func (h holder) WebAuthnName() string                       { return h.Email }
func (h holder) WebAuthnDisplayName() string                { return h.Name }
func (h holder) WebAuthnCredentials() []webauthn.Credential { return h.credentials }

// BeginAdding returns the options for navigator.credentials.create.
func (s *Store) BeginAdding(ctx context.Context, user account.User) (any, error) {
	if s.party == nil {
		return nil, errUnavailable
	}
	known, err := database.Column[webauthn.Credential](ctx, s.db, `SELECT credential FROM passkeys WHERE user_id = $1`, user.ID)
	if err != nil {
		return nil, fmt.Errorf("read the passkeys: %w", err)
	}
	if len(known) >= maxPasskeys {
		return nil, errTooMany
	}
	options, ceremony, err := s.party.BeginRegistration(holder{User: user}, webauthn.WithExclusions(webauthn.Credentials(known).CredentialDescriptors()))
	if err != nil {
		return nil, fmt.Errorf("begin adding a passkey: %w", err)
	}
	return options.Response, s.keepChallenge(ctx, user.ID.String(), &user.ID, ceremony)
}

// Add stores the credential that the browser made, given as JSON.
func (s *Store) Add(ctx context.Context, user account.User, name string, answer []byte) (Passkey, error) {
	if name = cleantext.Line(name); name == "" {
		return Passkey{}, errNoName
	}
	parsed, err := protocol.ParseCredentialCreationResponseBytes(answer)
	if err != nil {
		return Passkey{}, refuse(ctx, err)
	}
	ceremony, err := s.spendChallenge(ctx, &user.ID, parsed.Response.CollectedClientData.Challenge)
	if err != nil {
		return Passkey{}, err
	}
	credential, err := s.party.CreateCredential(holder{User: user}, ceremony, parsed)
	if err != nil {
		return Passkey{}, refuse(ctx, err)
	}
	credential.Attestation = webauthn.CredentialAttestation{} // Nothing reads it, and its size is the client's choice.
	added, err := database.One[Passkey](ctx, s.db, errTooMany, `
		INSERT INTO passkeys (id, user_id, name, relying_party, credential_id, credential)
		SELECT $1, $2, $3, $4, $5, $6 WHERE (SELECT count(*) FROM passkeys WHERE user_id = $2) < $7 RETURNING `+columns,
		uuid.New(), user.ID, name, s.site.Host, credential.ID, credential, maxPasskeys)
	if database.IsDuplicate(err) {
		return Passkey{}, errExists
	}
	return added, err
}

// BeginSignIn returns the options for navigator.credentials.get. They name no user.
func (s *Store) BeginSignIn(ctx context.Context, client account.Client) (any, error) {
	if s.party == nil {
		return nil, errUnavailable
	}
	options, ceremony, err := s.party.BeginDiscoverableLogin()
	if err != nil {
		return nil, fmt.Errorf("begin a sign-in by passkey: %w", err)
	}
	return options.Response, s.keepChallenge(ctx, ratelimit.Network(client.Address), nil, ceremony)
}

// SignIn starts a session for the owner of the passkey that signed the challenge.
func (s *Store) SignIn(ctx context.Context, answer []byte, client account.Client) (session account.Session, err error) {
	parsed, err := protocol.ParseCredentialRequestResponseBytes(answer)
	if err != nil {
		return session, refuse(ctx, err)
	}
	ceremony, err := s.spendChallenge(ctx, nil, parsed.Response.CollectedClientData.Challenge)
	if err != nil {
		return session, err
	}
	type row struct {
		ID, UserID uuid.UUID
		Credential webauthn.Credential
	}
	found, err := database.One[row](ctx, s.db, errUnknown, `SELECT id, user_id, credential FROM passkeys WHERE credential_id = $1`, parsed.RawID)
	if err != nil {
		return session, err
	}
	owner := holder{account.User{ID: found.UserID}, []webauthn.Credential{found.Credential}}
	used, err := s.party.ValidateDiscoverableLogin(func(_, _ []byte) (webauthn.User, error) { return owner, nil }, ceremony, parsed)
	if err != nil {
		return session, refuse(ctx, err)
	}
	if used.Authenticator.CloneWarning {
		slog.WarnContext(ctx, "a passkey's counter did not rise, so it may have been copied", "user", found.UserID, "passkey", found.ID)
		return session, errRefused
	}
	err = s.db.InTx(ctx, func(tx *database.Tx) error {
		if session, err = s.accounts.StartSession(ctx, tx, found.UserID, client, account.TwoFactors); err != nil {
			return err
		}
		_, err := database.One[Passkey](ctx, tx, errUnknown,
			`UPDATE passkeys SET credential = $2, last_used_at = now() WHERE id = $1 RETURNING `+columns, found.ID, used)
		return err
	})
	return session, err
}

func refuse(ctx context.Context, cause error) error {
	slog.DebugContext(ctx, "a passkey was refused", "error", cause)
	return errRefused
}

func hashChallenge(challenge string) []byte {
	sum := sha256.Sum256([]byte(challenge))
	return sum[:]
}

func (s *Store) keepChallenge(ctx context.Context, client string, userID *uuid.UUID, ceremony *webauthn.SessionData) error {
	limit := ratelimit.Limit{Key: "passkey challenge " + client, Attempts: challengesPerClient, Window: challengeLifetime}
	if err := ratelimit.Take(ctx, s.db, limit); err != nil {
		return err
	}
	_, err := s.db.Exec(ctx, `INSERT INTO passkey_challenges (challenge_hash, user_id, ceremony, expires_at) VALUES ($1, $2, $3, now() + $4::interval)`,
		hashChallenge(ceremony.Challenge), userID, ceremony, challengeLifetime)
	if err != nil {
		return fmt.Errorf("store a passkey challenge: %w", err)
	}
	return nil
}

// spendChallenge uses a challenge up, whether or not its answer then holds.
func (s *Store) spendChallenge(ctx context.Context, userID *uuid.UUID, challenge string) (webauthn.SessionData, error) {
	if s.party == nil {
		return webauthn.SessionData{}, errUnavailable
	}
	spent, err := database.One[struct{ Ceremony webauthn.SessionData }](ctx, s.db, errRefused, `
		DELETE FROM passkey_challenges WHERE challenge_hash = $1 AND user_id IS NOT DISTINCT FROM $2 AND expires_at > now()
		RETURNING ceremony`, hashChallenge(challenge), userID)
	return spent.Ceremony, err
}
