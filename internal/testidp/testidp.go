// Package testidp holds identity providers for tests: a real OpenID provider on zitadel/oidc's op, and stand-ins for GitHub and Discord.
//
// The OpenID provider insists on PKCE, keeps the profile out of the ID token as Zitadel does, and rotates refresh tokens.
package testidp

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/zitadel/oidc/v3/pkg/op"
)

// The one client. Its secret has the characters that Basic authentication must encode.
const (
	ClientID     = "planchat"
	ClientSecret = "s3cret +/:%" //nolint:gosec // It guards nothing.
)

const loginPage = `<!doctype html><html lang="en"><title>Test provider</title><link rel="icon" href="data:,">
<form method="post"><label>User name <input name="user"></label> <button>Log in</button></form>`

// Claims are what the provider says of a user, beside the subject.
type Claims = map[string]any

// Provider is an OpenID provider that accepts any user it knows, by name alone.
type Provider struct {
	http.Handler
	key *ecdsa.PrivateKey

	mu    sync.Mutex // guards the rest
	users map[string]Claims
	// Each holds a grant by the value that redeems it.
	requests, codes, refreshTokens map[string]*grant
	// audiences holds those of each access token, by its id.
	audiences           map[string][]string
	refreshes, signOuts int
}

// New returns a provider to serve at issuer. It redirects only to 127.0.0.1.
func New(issuer string) (*Provider, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, fmt.Errorf("make a signing key: %w", err)
	}
	p := &Provider{
		key: key, users: map[string]Claims{}, audiences: map[string][]string{},
		requests: map[string]*grant{}, codes: map[string]*grant{}, refreshTokens: map[string]*grant{},
	}
	settings := &op.Config{CryptoKey: [32]byte([]byte(rand.Text() + rand.Text())), CodeMethodS256: true, GrantTypeRefreshToken: true}
	server, err := op.NewProvider(settings, storage{Provider: p}, op.StaticIssuer(issuer), op.WithAllowInsecure())
	if err != nil {
		return nil, fmt.Errorf("start the provider: %w", err)
	}
	routes := http.NewServeMux()
	routes.Handle("/", server)
	routes.HandleFunc("GET /login", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, loginPage) })
	routes.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, 1<<10)
		if request := p.logIn(r.FormValue("id"), r.FormValue("user")); request != nil {
			http.Redirect(w, r, op.AuthCallbackURL(server)(op.ContextWithIssuer(r.Context(), issuer), request.id), http.StatusSeeOther)
		} else {
			http.Error(w, "There is no such user or request.", http.StatusForbidden)
		}
	})
	p.Handler = routes
	return p, nil
}

func (p *Provider) logIn(requestID, user string) *grant {
	p.mu.Lock()
	defer p.mu.Unlock()
	request := p.requests[requestID]
	if request == nil || p.users[user] == nil {
		return nil
	}
	request.subject, request.loggedInAt = user, time.Now()
	return request
}

// SetUser adds or changes a user, whose name is also the subject.
func (p *Provider) SetUser(name string, claims Claims) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.users[name] = claims
}

// Revoke ends a user's refresh tokens.
func (p *Provider) Revoke(name string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for token, granted := range p.refreshTokens {
		if granted.subject == name {
			delete(p.refreshTokens, token)
		}
	}
}

// Counts returns how many refreshes were asked for, and how many sessions were ended.
func (p *Provider) Counts() (refreshes, signOuts int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.refreshes, p.signOuts
}
