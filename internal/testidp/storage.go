package testidp

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"
)

const tokenLifetime = time.Hour

var errUnknown = errors.New("unknown or used")

// storage is what op asks of a provider. The methods that the code flow never calls are left to the nil interface.
type storage struct {
	op.Storage
	*Provider
}

func (s storage) GetClientByClientID(_ context.Context, id string) (op.Client, error) {
	if id != ClientID {
		return nil, errUnknown
	}
	return client{}, nil
}

func (s storage) AuthorizeClientIDSecret(_ context.Context, id, secret string) error {
	if id != ClientID || secret != ClientSecret {
		return errUnknown
	}
	return nil
}

func (s storage) CreateAuthRequest(_ context.Context, request *oidc.AuthRequest, _ string) (op.AuthRequest, error) {
	if request.CodeChallengeMethod != oidc.CodeChallengeMethodS256 || request.Nonce == "" || request.State == "" {
		return nil, oidc.ErrInvalidRequest().WithDescription("PKCE, a nonce and a state are required")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	created := &grant{id: rand.Text(), request: *request}
	s.requests[created.id] = created
	return created, nil
}

func (s storage) AuthRequestByID(_ context.Context, id string) (op.AuthRequest, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.requests[id] == nil {
		return nil, errUnknown
	}
	return s.requests[id], nil
}

func (s storage) SaveAuthCode(_ context.Context, id, code string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.codes[code] = s.requests[id]
	return nil
}

func (s storage) AuthRequestByCode(_ context.Context, code string) (op.AuthRequest, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return take(s.codes, code)
}

func (s storage) DeleteAuthRequest(_ context.Context, id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.requests, id)
	return nil
}

func (s storage) TokenRequestByRefreshToken(_ context.Context, token string) (op.RefreshTokenRequest, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refreshes++
	return take(s.refreshTokens, token)
}

func take(grants map[string]*grant, key string) (*grant, error) {
	found := grants[key]
	if found == nil {
		return nil, errUnknown
	}
	delete(grants, key)
	return found, nil
}

func (s storage) CreateAccessToken(_ context.Context, request op.TokenRequest) (string, time.Time, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.issue(request), time.Now().Add(tokenLifetime), nil
}

func (s storage) CreateAccessAndRefreshTokens(_ context.Context, request op.TokenRequest, _ string) (string, string, time.Time, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	token := "refresh-" + rand.Text()
	s.refreshTokens[token] = request.(*grant)
	return s.issue(request), token, time.Now().Add(tokenLifetime), nil
}

func (s storage) SetUserinfoFromScopes(_ context.Context, info *oidc.UserInfo, subject, _ string, _ []string) error {
	info.Subject = subject
	return nil
}

func (s storage) SetUserinfoFromToken(_ context.Context, info *oidc.UserInfo, _, subject, _ string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	info.Subject, info.Claims = subject, maps.Clone(s.users[subject])
	return nil
}

// TerminateSession counts only a sign-out whose ID token named a user.
func (s storage) TerminateSession(_ context.Context, subject, _ string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.users[subject] == nil {
		return errUnknown
	}
	s.signOuts++
	return nil
}

func (s storage) SigningKey(context.Context) (op.SigningKey, error) { return key{s.key}, nil }
func (s storage) KeySet(context.Context) ([]op.Key, error)          { return []op.Key{key{s.key.Public()}}, nil }
func (s storage) Health(context.Context) error                      { return nil }

func (s storage) SignatureAlgorithms(context.Context) ([]jose.SignatureAlgorithm, error) {
	return []jose.SignatureAlgorithm{jose.ES256}, nil
}

type key struct{ key any }

func (key) ID() string                                  { return "test" }
func (key) Use() string                                 { return "sig" }
func (key) Algorithm() jose.SignatureAlgorithm          { return jose.ES256 }
func (key) SignatureAlgorithm() jose.SignatureAlgorithm { return jose.ES256 }
func (k key) Key() any                                  { return k.key }

// grant is an authorization request, and later what its code and refresh tokens stand for.
type grant struct {
	id, subject string
	request     oidc.AuthRequest
	loggedInAt  time.Time
}

func (g *grant) GetID() string                      { return g.id }
func (g *grant) GetACR() string                     { return "" }
func (g *grant) GetAMR() []string                   { return nil }
func (g *grant) GetAudience() []string              { return []string{ClientID} }
func (g *grant) GetAuthTime() time.Time             { return g.loggedInAt }
func (g *grant) GetClientID() string                { return ClientID }
func (g *grant) GetNonce() string                   { return g.request.Nonce }
func (g *grant) GetRedirectURI() string             { return g.request.RedirectURI }
func (g *grant) GetResponseType() oidc.ResponseType { return g.request.ResponseType }
func (g *grant) GetResponseMode() oidc.ResponseMode { return g.request.ResponseMode }
func (g *grant) GetScopes() []string                { return slices.Clone(g.request.Scopes) }
func (g *grant) SetCurrentScopes([]string)          {}
func (g *grant) GetState() string                   { return g.request.State }
func (g *grant) GetSubject() string                 { return g.subject }
func (g *grant) Done() bool                         { return g.subject != "" }

func (g *grant) GetCodeChallenge() *oidc.CodeChallenge {
	return &oidc.CodeChallenge{Challenge: g.request.CodeChallenge, Method: g.request.CodeChallengeMethod}
}

type client struct{}

func (client) GetID() string                        { return ClientID }
func (client) RedirectURIs() []string               { return nil }
func (client) RedirectURIGlobs() []string           { return []string{"http://127.0.0.1:*/auth/callback/oidc"} }
func (client) PostLogoutRedirectURIs() []string     { return nil }
func (client) PostLogoutRedirectURIGlobs() []string { return []string{"http://127.0.0.1:*/auth/login"} }
func (client) ApplicationType() op.ApplicationType  { return op.ApplicationTypeWeb }
func (client) AuthMethod() oidc.AuthMethod          { return oidc.AuthMethodBasic }
func (client) ResponseTypes() []oidc.ResponseType   { return []oidc.ResponseType{oidc.ResponseTypeCode} }
func (client) LoginURL(id string) string            { return "/login?id=" + id }
func (client) AccessTokenType() op.AccessTokenType  { return op.AccessTokenTypeJWT }
func (client) IDTokenLifetime() time.Duration       { return tokenLifetime }
func (client) DevMode() bool                        { return false }
func (client) IsScopeAllowed(scope string) bool     { return projectScope.MatchString(scope) }
func (client) IDTokenUserinfoClaimsAssertion() bool { return false }
func (client) ClockSkew() time.Duration             { return 0 }

func (client) GrantTypes() []oidc.GrantType {
	return []oidc.GrantType{oidc.GrantTypeCode, oidc.GrantTypeRefreshToken, oidc.GrantTypeTokenExchange}
}

func (client) RestrictAdditionalIdTokenScopes() func([]string) []string     { return slices.Clone } //nolint:revive // op's name.
func (client) RestrictAdditionalAccessTokenScopes() func([]string) []string { return slices.Clone }
