package testidp

import (
	"context"
	"crypto/rand"
	"regexp"
	"slices"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"
)

// projectScope puts a project among a token's audiences, as in Zitadel.
var projectScope = regexp.MustCompile(`^urn:zitadel:iam:org:project:id:(.+):aud$`)

// issue returns the id of a new access token. The caller holds the lock.
func (p *Provider) issue(request op.TokenRequest) string {
	id, audiences := rand.Text(), request.GetAudience()
	if _, signedIn := request.(*grant); signedIn {
		for _, scope := range request.GetScopes() {
			if project := projectScope.FindStringSubmatch(scope); project != nil {
				audiences = append(audiences, project[1])
			}
		}
	}
	p.audiences[id] = audiences
	return id
}

// Introspect returns whose an access token is and what it is for, or nothing.
func (p *Provider) Introspect(token string) (subject string, audiences []string) {
	var claims jwt.Claims
	if signed, err := jwt.ParseSigned(token, []jose.SignatureAlgorithm{jose.ES256}); err != nil || signed.Claims(p.key.Public(), &claims) != nil {
		return "", nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return claims.Subject, p.audiences[claims.ID]
}

// ValidateTokenExchangeRequest has Zitadel's rules: no resource, an access token as the subject, and no audience that this lacks.
func (s storage) ValidateTokenExchangeRequest(_ context.Context, request op.TokenExchangeRequest) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	held := s.audiences[request.GetExchangeSubjectTokenIDOrToken()]
	switch {
	case request.GetExchangeSubjectTokenType() != oidc.AccessTokenType || held == nil:
		return oidc.ErrInvalidRequest().WithDescription("subject_token invalid")
	case len(request.GetResourses()) > 0:
		return oidc.ErrInvalidTarget().WithDescription("resource parameter not supported")
	case slices.ContainsFunc(request.GetAudience(), func(audience string) bool { return !slices.Contains(held, audience) }):
		return oidc.ErrInvalidTarget().WithDescription("audience not found in subject token")
	default:
		return nil
	}
}

func (storage) CreateTokenExchangeRequest(context.Context, op.TokenExchangeRequest) error { return nil }

// GetPrivateClaimsFromScopes is for access tokens, which are JWTs because op can't exchange an opaque one.
func (storage) GetPrivateClaimsFromScopes(context.Context, string, string, []string) (map[string]any, error) {
	return nil, nil
}

func (storage) GetPrivateClaimsFromTokenExchangeRequest(context.Context, op.TokenExchangeRequest) (map[string]any, error) {
	return nil, nil
}

func (storage) SetUserinfoFromTokenExchangeRequest(context.Context, *oidc.UserInfo, op.TokenExchangeRequest) error {
	return nil
}
