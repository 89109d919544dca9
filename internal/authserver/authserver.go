// Package authserver is the OAuth 2.1 authorization server through which users connect their MCP clients.
//
// It serves one resource. Codes, tokens and client secrets are random, and stored only as hashes.
// A code or a refresh token works once, and its second use ends the grant.
package authserver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"net/url"
	"strings"
	"time"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/netguard"
	"planchat/internal/problem"
)

// The paths. The one to authorize is a page of the UI.
const (
	ResourcePath  = "/public/mcp"
	AuthorizePath = "/oauth/authorize"
	TokenPath     = "/oauth/token" //nolint:gosec // A path.
	RegisterPath  = "/oauth/register"
	RevokePath    = "/oauth/revoke"
)

// Scope is the only one, and is granted whatever a client asks for.
const Scope = "mcp"

const (
	codeLifetime    = 5 * time.Minute
	accessLifetime  = 15 * time.Minute
	refreshLifetime = 30 * 24 * time.Hour
	// unusedLifetime is how long a client stays that nobody connects.
	unusedLifetime = 24 * time.Hour
)

// Tuning is for tests.
type Tuning struct {
	AccessLifetime time.Duration
	Network        netguard.Options
}

// Server issues and checks tokens.
type Server struct {
	// Issuer is the installation's URL.
	Issuer string
	// Ended, if set, is told of a grant that has been revoked or has ended by reuse.
	Ended func(ctx context.Context, userID, grantID uuid.UUID) error

	db *database.DB
	// guard fetches clients' metadata documents.
	guard          *netguard.Guard
	accessLifetime time.Duration
}

// New returns the server of the installation at issuer.
func New(db *database.DB, issuer string, tuning Tuning) *Server {
	return &Server{Issuer: issuer, db: db, guard: netguard.New(tuning.Network), accessLifetime: cmp.Or(tuning.AccessLifetime, accessLifetime)}
}

// Resource is the URL that users paste into their clients.
func (s *Server) Resource() string { return s.Issuer + ResourcePath }

// Metadata describes the server, as in RFC 8414.
func (s *Server) Metadata() map[string]any {
	return map[string]any{
		"issuer":                                         s.Issuer,
		"authorization_endpoint":                         s.Issuer + AuthorizePath,
		"token_endpoint":                                 s.Issuer + TokenPath,
		"registration_endpoint":                          s.Issuer + RegisterPath,
		"revocation_endpoint":                            s.Issuer + RevokePath,
		"scopes_supported":                               []string{Scope},
		"response_types_supported":                       []string{"code"},
		"response_modes_supported":                       []string{"query"},
		"grant_types_supported":                          grantTypes,
		"code_challenge_methods_supported":               []string{"S256"},
		"token_endpoint_auth_methods_supported":          authMethods,
		"revocation_endpoint_auth_methods_supported":     authMethods,
		"client_id_metadata_document_supported":          true,
		"authorization_response_iss_parameter_supported": true,
	}
}

// checkResources takes none at all for this one, since clients of the revision 2025-03-26 name none.
func (s *Server) checkResources(named []string) error {
	for _, resource := range named {
		address, err := url.Parse(strings.TrimSuffix(resource, "/"))
		if err == nil {
			address.Host = strings.TrimSuffix(strings.ToLower(address.Host), map[string]string{"http": ":80", "https": ":443"}[address.Scheme])
		}
		if resource != "" && (err != nil || address.String() != s.Resource()) {
			return invalid("invalid_target", "This server grants access only to %s.", s.Resource())
		}
	}
	return nil
}

// Prune deletes what has expired. A used code stays for as long as its grant.
func (s *Server) Prune(ctx context.Context) error {
	_, err := s.db.Exec(ctx, `
		DELETE FROM oauth_grants WHERE expires_at < now();
		DELETE FROM oauth_secrets WHERE expires_at < now() AND kind <> 'code';
		DELETE FROM oauth_clients c WHERE expires_at < now() AND NOT EXISTS (SELECT FROM oauth_grants WHERE client_id = c.id)`)
	return err
}

// invalid is a refusal whose code is one of OAuth's.
func invalid(code, format string, args ...any) *problem.Error {
	return problem.New(problem.Invalid, code, format, args...)
}

func hash(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}
