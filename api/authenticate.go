package api

import (
	"errors"
	"net/http"
	"strings"

	"planchat/internal/account"
	"planchat/internal/problem"
)

const sessionCookie = "planchat_session"

var errWrongScope = problem.New(problem.Forbidden, "wrong_scope", "This token works only on the MCP endpoints.")

// authenticate finds the caller of an API request, by its token or else by its cookie.
func (s *Server) authenticate(r *http.Request) (account.Caller, error) {
	ctx := r.Context()
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		caller, err := s.Accounts.ByToken(ctx, strings.TrimSpace(token))
		if err == nil && caller.Scope != account.ScopeAPI {
			return account.Caller{}, errWrongScope
		}
		return caller, err
	}
	if s.Config.Auth.DevOnlyNoAuth {
		user, err := s.Accounts.ByEmail(ctx, account.DevEmail)
		if errors.Is(err, account.ErrNoUser) || err == nil && !user.Admin {
			user, err = s.Accounts.DevUser(ctx)
		}
		return account.Caller{User: user, Scope: account.ScopeAPI}, err
	}
	cookie, err := r.Cookie(sessionCookie)
	if err != nil {
		return account.Caller{}, account.ErrUnauthenticated
	}
	return s.Accounts.BySession(ctx, cookie.Value)
}

// cookie holds a session's secret, or with the zero session tells the browser to forget it.
func (s *Server) cookie(session account.Session) http.Cookie {
	cookie := http.Cookie{ //nolint:gosec // Secure is set wherever the site is served over https.
		Name: sessionCookie, Value: session.Secret, Path: "/", Expires: session.ExpiresAt,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: strings.HasPrefix(s.Config.Auth.ExternalURL, "https:"),
	}
	if session.Secret == "" {
		cookie.MaxAge = -1
	}
	return cookie
}
