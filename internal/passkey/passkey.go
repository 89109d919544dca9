// Package passkey lets users sign in with WebAuthn credentials.
//
// A passkey must be discoverable and verify its user, so it stands in for both the password and the code.
package passkey

import (
	"context"
	"fmt"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/webauthn"
	"github.com/google/uuid"

	"planchat/internal/account"
	"planchat/internal/cleantext"
	"planchat/internal/database"
	"planchat/internal/paging"
	"planchat/internal/problem"
)

const columns = `id, name, created_at, last_used_at`

var (
	errNoPasskey = problem.Missing("passkey")
	errNoName    = problem.New(problem.Invalid, "name_empty", "The name can't be empty.")
)

// Passkey is what a user sees of a credential.
type Passkey struct {
	ID         uuid.UUID  `json:"id" format:"uuid"`
	Name       string     `json:"name"`
	CreatedAt  time.Time  `json:"created_at"`
	LastUsedAt *time.Time `json:"last_used_at"`
}

// Site is where passkeys work. It is zero if there is no such place.
type Site struct {
	// Host is the relying party id.
	Host   string
	Origin string
}

// SiteOf finds the site of an external URL. Browsers want a host name, and https unless that is localhost.
// An IP address can't be a relying party id, so localhost stands in for its own.
func SiteOf(externalURL string) Site {
	external, err := url.Parse(externalURL)
	if err != nil {
		return Site{}
	}
	host := external.Hostname()
	if host == "127.0.0.1" || host == "::1" {
		host, external.Host = "localhost", strings.TrimSuffix("localhost:"+external.Port(), ":")
	}
	_, notAnAddress := netip.ParseAddr(host)
	secure := external.Scheme == "https" || host == "localhost" || strings.HasSuffix(host, ".localhost")
	if notAnAddress == nil || !secure || protocol.ValidateRPID(host) != nil {
		return Site{}
	}
	return Site{host, external.String()}
}

// Store keeps passkeys.
type Store struct {
	db       *database.DB
	accounts *account.Store
	site     Site
	// party is nil for the zero site.
	party *webauthn.WebAuthn
}

// NewStore returns the passkeys in db. Authenticators show them under name.
func NewStore(db *database.DB, accounts *account.Store, site Site, name string) (*Store, error) {
	s := &Store{db: db, accounts: accounts, site: site}
	if site == (Site{}) {
		return s, nil
	}
	var err error
	s.party, err = webauthn.New(&webauthn.Config{
		RPID: site.Host, RPOrigins: []string{site.Origin}, RPDisplayName: name,
		AuthenticatorSelection: protocol.AuthenticatorSelection{
			ResidentKey: protocol.ResidentKeyRequirementRequired, RequireResidentKey: new(true),
			UserVerification: protocol.VerificationRequired,
		},
		// Password managers add outputs that nobody asked for.
		ExtensionsUnsolicitedOutputPolicy: protocol.UnsolicitedOutputPolicyIgnore,
	})
	if err != nil {
		return nil, fmt.Errorf("set up passkeys for %s: %w", site.Origin, err)
	}
	return s, nil
}

// Site returns where the passkeys work.
func (s *Store) Site() Site { return s.site }

// List returns the user's passkeys, newest first.
func (s *Store) List(ctx context.Context, userID uuid.UUID, page paging.Request) (paging.List[Passkey], error) {
	after, err := page.Position()
	if err != nil {
		return paging.List[Passkey]{}, err
	}
	passkeys, err := database.All[Passkey](ctx, s.db, `
		SELECT `+columns+` FROM passkeys WHERE user_id = $1 AND (created_at, id) < ($2, $3)
		ORDER BY created_at DESC, id DESC LIMIT $4`, userID, after.Time, after.ID, page.Limit+1)
	return paging.Cut(page, passkeys, func(p Passkey) paging.Position { return paging.Position{Time: p.CreatedAt, ID: p.ID} }), err
}

// Rename names one of the user's passkeys.
func (s *Store) Rename(ctx context.Context, userID, id uuid.UUID, name string) (Passkey, error) {
	if name = cleantext.Line(name); name == "" {
		return Passkey{}, errNoName
	}
	return database.One[Passkey](ctx, s.db, errNoPasskey,
		`UPDATE passkeys SET name = $3 WHERE id = $1 AND user_id = $2 RETURNING `+columns, id, userID, name)
}

// Delete removes one of the user's passkeys, unless it is their last way in.
func (s *Store) Delete(ctx context.Context, userID, id uuid.UUID) error {
	return s.accounts.RemoveWayIn(ctx, userID, func(tx *database.Tx) error {
		_, err := database.One[Passkey](ctx, tx, errNoPasskey, `DELETE FROM passkeys WHERE id = $1 AND user_id = $2 RETURNING `+columns, id, userID)
		return err
	})
}

// Prune deletes the challenges that were never answered.
func (s *Store) Prune(ctx context.Context) error {
	if _, err := s.db.Exec(ctx, `DELETE FROM passkey_challenges WHERE expires_at < now()`); err != nil {
		return fmt.Errorf("delete expired passkey challenges: %w", err)
	}
	return nil
}
