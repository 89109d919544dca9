// Package sso signs users in through the organisation's OpenID provider, GitHub or Discord.
//
// No provider is contacted before it is needed, so one that is down fails only its own sign-ins.
// All state is in PostgreSQL: a sign-in may start on one replica and end on another.
package sso

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/sync/singleflight"

	"planchat/internal/account"
	"planchat/internal/config"
	"planchat/internal/database"
	"planchat/internal/problem"
	"planchat/internal/secret"
)

// CallbackPath is where a provider sends the browser back to, with the provider's id appended.
// Each has a path of its own, so that none is ever sent another's code.
const CallbackPath = "/auth/callback/"

const (
	requestTimeout = 15 * time.Second
	maxAnswerBytes = 1 << 20
)

var (
	errNoProvider = problem.Missing("sign-in provider")
	errProvider   = problem.New(problem.Upstream, "identity_provider_failed",
		"The identity provider can't be reached, or gave an answer that is not valid. The server's log has the cause.")
)

// provider is a place to sign in.
type provider struct {
	// id is "oidc", "github" or "discord".
	id, name string
	// issuer is what a subject is unique within.
	issuer string
	protocol
}

type protocol interface {
	authorizeURL(ctx context.Context, state string, secrets visitSecrets) (string, error)
	identify(ctx context.Context, code string, secrets visitSecrets) (person, error)
}

// person is who a provider says has signed in.
type person struct {
	subject, name string
	// handle tells the user which of their accounts there it is.
	handle        string
	email         string
	emailVerified bool
	// Only the OpenID provider fills in the rest.
	standing standing
	tokens   *oauth2.Token
	idToken  string
}

// standing is what a person's roles and groups mean here.
type standing struct {
	admin  bool
	groups []string
}

// Options are for tests.
type Options struct {
	// Transport carries the requests to the providers.
	Transport http.RoundTripper
	// Sweep is how often the background check looks for work.
	Sweep time.Duration
}

// Service runs sign-ins, and keeps the identities and tokens that they yield.
type Service struct {
	db        *database.DB
	accounts  *account.Store
	box       *secret.Box
	auth      config.Auth
	options   Options
	providers []provider
	// openID is nil without [auth] issuer.
	openID    *openID
	refreshes singleflight.Group
}

// New returns the service for the configured providers, of which there may be none. box is nil without an encryption key.
func New(db *database.DB, accounts *account.Store, box *secret.Box, cfg config.Config, options Options) (*Service, error) {
	s := &Service{db: db, accounts: accounts, box: box, auth: cfg.Auth, options: options}
	if options.Transport == nil {
		options.Transport = http.DefaultTransport
	}
	client := &http.Client{Transport: boundedTransport{options.Transport}, Timeout: requestTimeout}
	if cfg.Auth.Issuer != "" {
		if box == nil {
			return nil, errors.New("[auth] issuer needs [secrets] connector_encryption_key, which encrypts the users' refresh tokens")
		}
		s.openID = &openID{auth: withAudiences(cfg), clientSecret: cfg.Secrets.OIDCClientSecret, client: client}
		s.providers = append(s.providers, provider{openIDProvider, cfg.Auth.ProviderName, cfg.Auth.Issuer, s.openID})
	}
	if cfg.Auth.GitHubClientID != "" {
		s.providers = append(s.providers, gitHub(cfg, client))
	}
	if cfg.Auth.DiscordClientID != "" {
		s.providers = append(s.providers, discord(cfg, client))
	}
	return s, nil
}

// Issuers names the providers whose identities can sign in.
func Issuers(auth config.Auth) (issuers []string) {
	for issuer, clientID := range map[string]string{auth.Issuer: auth.ClientID, gitHubIssuer: auth.GitHubClientID, discordIssuer: auth.DiscordClientID} {
		if clientID != "" {
			issuers = append(issuers, issuer)
		}
	}
	return issuers
}

// SignInProvider is a provider as the sign-in page offers it.
type SignInProvider struct {
	ID   string `json:"id" enum:"oidc,github,discord"`
	Name string `json:"name"`
	URL  string `json:"url" doc:"A browser that opens it signs in there. The query's next is the path to end up at."`
}

// Providers lists the configured providers.
func (s *Service) Providers() []SignInProvider {
	offered := []SignInProvider{}
	for _, p := range s.providers {
		offered = append(offered, SignInProvider{p.id, p.name, s.auth.ExternalURL + "/auth/login/" + p.id})
	}
	return offered
}

// Discover reads the OpenID provider's discovery document, if there is such a provider. The error is for the operator.
func (s *Service) Discover(ctx context.Context) error {
	if s.openID == nil {
		return nil
	}
	_, err := s.openID.party(ctx)
	return err
}

func (s *Service) provider(id string) (provider, error) {
	for _, p := range s.providers {
		if p.id == id {
			return p, nil
		}
	}
	return provider{}, errNoProvider
}

// Prune deletes the visits that never came back.
func (s *Service) Prune(ctx context.Context) error {
	if _, err := s.db.Exec(ctx, `DELETE FROM provider_visits WHERE expires_at < now()`); err != nil {
		return fmt.Errorf("delete expired sign-ins: %w", err)
	}
	return nil
}

// failed keeps the cause for the operator: it may quote the provider.
func failed(ctx context.Context, providerID string, cause error) error {
	slog.WarnContext(ctx, "an identity provider failed", "provider", providerID, "error", cause)
	return errProvider
}

// boundedTransport cuts off an answer that is too long, since the libraries read to the end.
type boundedTransport struct{ http.RoundTripper }

func (t boundedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("User-Agent", "planchat") // GitHub asks that it name the application.
	response, err := t.RoundTripper.RoundTrip(request)
	if err == nil {
		response.Body = struct {
			io.Reader
			io.Closer
		}{io.LimitReader(response.Body, maxAnswerBytes), response.Body}
	}
	return response, err
}
