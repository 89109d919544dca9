package sso

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/zitadel/oidc/v3/pkg/client/rp"
	"github.com/zitadel/oidc/v3/pkg/client/tokenexchange"
	httphelper "github.com/zitadel/oidc/v3/pkg/http"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"golang.org/x/oauth2"

	"planchat/internal/config"
	"planchat/internal/problem"
)

// ErrAudienceRefused means that the provider gave no token for a project.
var ErrAudienceRefused = problem.New(problem.Forbidden, "provider_audience_refused",
	"The identity provider gave no token for this service. Sign out and in again. If that does not help, the server's log has the cause.")

// withAudiences adds a scope for each project, since Zitadel's exchange can only narrow what the sign-in got.
func withAudiences(cfg config.Config) config.Auth {
	auth := cfg.Auth
	auth.Scopes = slices.Clone(auth.Scopes)
	for _, id := range cfg.Audiences() {
		if scope := "urn:zitadel:iam:org:project:id:" + id + ":aud"; !slices.Contains(auth.Scopes, scope) {
			auth.Scopes = append(auth.Scopes, scope)
		}
	}
	return auth
}

// CanActAs reports whether the user has a sign-in at the OpenID provider that [Service.Exchange] can start from.
func (s *Service) CanActAs(ctx context.Context, userID uuid.UUID) (can bool, err error) {
	if s.openID == nil {
		return false, nil
	}
	err = s.db.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM identities WHERE user_id = $1 AND issuer = $2 AND (refresh_token IS NOT NULL OR access_expires_at > now()))`,
		userID, s.auth.Issuer).Scan(&can)
	if err != nil {
		return false, fmt.Errorf("look for the user's sign-in: %w", err)
	}
	return can, nil
}

// Exchange returns a token of the user's that is for one project alone, and how long it lasts (RFC 8693).
func (s *Service) Exchange(ctx context.Context, userID uuid.UUID, audience string) (token string, lifetime time.Duration, err error) {
	subject, err := s.AccessToken(ctx, userID)
	if err != nil {
		return "", 0, err
	}
	party, err := s.openID.party(ctx)
	if err != nil {
		return "", 0, failed(ctx, openIDProvider, err)
	}
	// Zitadel refuses a resource, and a refresh token as the subject.
	answer, err := tokenexchange.ExchangeToken(ctx, exchanger{party}, subject, oidc.AccessTokenType, "", "", nil, []string{audience}, nil, oidc.AccessTokenType)
	if refusal, refused := errors.AsType[*oidc.Error](err); refused && refusal.ErrorType != oidc.ServerError {
		slog.WarnContext(ctx, "the identity provider refused a token exchange", "user", userID, "audience", audience, "error", err)
		return "", 0, ErrAudienceRefused
	}
	if err != nil || answer == nil || answer.AccessToken == "" {
		// The library's error can quote an answer that holds a token.
		if _, isNetwork := errors.AsType[*url.Error](err); !isNetwork {
			err = errors.New("the answer to a token exchange holds no token")
		}
		return "", 0, failed(ctx, openIDProvider, err)
	}
	if answer.ExpiresIn == 0 {
		return answer.AccessToken, assumedLifetime, nil
	}
	return answer.AccessToken, time.Duration(min(answer.ExpiresIn, 24*60*60)) * time.Second, nil //nolint:gosec // It is bounded.
}

// exchanger authenticates the client as the sign-in does.
type exchanger struct{ rp.RelyingParty }

func (e exchanger) TokenEndpoint() string { return e.OAuthConfig().Endpoint.TokenURL }

func (e exchanger) AuthFn() (any, error) {
	client := e.OAuthConfig()
	if client.Endpoint.AuthStyle == oauth2.AuthStyleInHeader {
		return httphelper.AuthorizeBasic(client.ClientID, client.ClientSecret), nil
	}
	return httphelper.FormAuthorization(func(form url.Values) {
		if form.Set("client_id", client.ClientID); client.ClientSecret != "" {
			form.Set("client_secret", client.ClientSecret)
		}
	}), nil
}
