package authserver

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"
	"unicode"

	"planchat/internal/cleantext"
	"planchat/internal/database"
	"planchat/internal/problem"
	"planchat/internal/ratelimit"
)

const (
	// MaxMetadataBytes bounds a registration and a metadata document.
	MaxMetadataBytes = 32 << 10
	maxNameRunes     = 60
	// Hosted clients register anew for each user, from few addresses.
	registrationsPerAddress = 300
	registrationsInAll      = 10_000

	public = "none"
)

var (
	grantTypes  = []string{"authorization_code", "refresh_token"}
	authMethods = []string{public, "client_secret_basic", "client_secret_post"}

	errNoClient = problem.New(problem.Unauthenticated, "invalid_client", "This client is not registered here, or its secret is wrong. Register it again.")
)

// ClientMetadata is what a client says of itself, as in RFC 7591. The rest of what it sends is dropped.
type ClientMetadata struct {
	Name          string   `json:"client_name"`
	RedirectURIs  []string `json:"redirect_uris"`
	AuthMethod    string   `json:"token_endpoint_auth_method"`
	GrantTypes    []string `json:"grant_types"`
	ResponseTypes []string `json:"response_types"`
}

// Registration is a new client. Its secret can't be read again.
type Registration struct {
	ClientMetadata
	ID              string `json:"client_id"`
	IssuedAt        int64  `json:"client_id_issued_at"`
	Secret          string `json:"client_secret,omitempty"`
	SecretExpiresAt *int   `json:"client_secret_expires_at,omitempty"`
}

// client is a stored one, whether it registered or has a metadata document.
type client struct {
	ID, Name     string
	RedirectURIs []string
	SecretHash   []byte
	FetchedAt    *time.Time
}

// Register adds a client, which can do nothing until a user consents.
func (s *Server) Register(ctx context.Context, metadata ClientMetadata, from netip.Addr) (Registration, error) {
	if err := metadata.settle(); err != nil {
		return Registration{}, err
	}
	if metadata.AuthMethod = cmp.Or(metadata.AuthMethod, "client_secret_basic"); !slices.Contains(authMethods, metadata.AuthMethod) {
		return Registration{}, invalid("invalid_client_metadata", "token_endpoint_auth_method must be one of %s.", strings.Join(authMethods, ", "))
	}
	err := ratelimit.Take(ctx, s.db,
		ratelimit.Limit{Key: "register a client from " + ratelimit.Network(from), Attempts: registrationsPerAddress, Window: time.Hour},
		ratelimit.Limit{Key: "register a client", Attempts: registrationsInAll, Window: unusedLifetime})
	if err != nil {
		return Registration{}, err
	}
	added := Registration{ClientMetadata: metadata, ID: rand.Text(), IssuedAt: time.Now().Unix()}
	stored := client{ID: added.ID, Name: added.Name, RedirectURIs: added.RedirectURIs}
	if metadata.AuthMethod != public {
		added.Secret, added.SecretExpiresAt = rand.Text(), new(0)
		stored.SecretHash = hash(added.Secret)
	}
	return added, s.save(ctx, stored)
}

// settle checks the metadata, and makes it what the server will go by.
func (m *ClientMetadata) settle() error {
	if len(m.GrantTypes) > 0 && !slices.Contains(m.GrantTypes, "authorization_code") {
		return invalid("invalid_client_metadata", "grant_types must have authorization_code.")
	}
	if err := checkRedirects(m.RedirectURIs); err != nil {
		return err
	}
	// Characters with no shape could make a name read as another.
	name := cleantext.Line(strings.Join(strings.FieldsFunc(m.Name, func(r rune) bool { return !unicode.IsGraphic(r) }), " "))
	m.Name = cleantext.Shorten(cmp.Or(name, destinationOf(m.RedirectURIs[0]).Host), maxNameRunes)
	m.GrantTypes, m.ResponseTypes = grantTypes, []string{"code"}
	return nil
}

func (s *Server) save(ctx context.Context, c client) error {
	_, err := s.db.Exec(ctx, `
		INSERT INTO oauth_clients AS c VALUES ($1, $2, $3, $4, $5, now() + $6::interval)
		ON CONFLICT (id) DO UPDATE SET name = $2, redirect_uris = $3, fetched_at = $5, expires_at = greatest(c.expires_at, excluded.expires_at)`,
		c.ID, c.Name, c.RedirectURIs, c.SecretHash, c.FetchedAt, unusedLifetime)
	if err != nil {
		return fmt.Errorf("store a client: %w", err)
	}
	return nil
}

func (s *Server) stored(ctx context.Context, id string) (client, error) {
	return database.One[client](ctx, s.db, errNoClient,
		`SELECT id, name, redirect_uris, secret_hash, fetched_at FROM oauth_clients WHERE id = $1`, cleantext.Clean(id))
}

// Credentials are how a client names itself. A public one has no secret.
type Credentials struct{ ID, Secret string }

func (s *Server) authenticate(ctx context.Context, given Credentials) (client, error) {
	c, err := s.stored(ctx, given.ID)
	if err == nil && c.SecretHash != nil && subtle.ConstantTimeCompare(c.SecretHash, hash(given.Secret)) != 1 {
		return client{}, errNoClient
	}
	return c, err
}
