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

// authenticate finds the caller of a route that is no operation. None of those is open to an admin who acts as someone else.
func (s *Server) authenticate(r *http.Request) (account.Caller, error) {
	caller, err := s.identify(r)
	if caller.Impersonation != nil {
		return account.Caller{}, errImpersonating
	}
	return caller, err
}

// identify finds the caller of a request, by its token or else by its cookie.
func (s *Server) identify(r *http.Request) (account.Caller, error) {
	ctx := r.Context()
	if token, hasToken := bearerToken(r); hasToken {
		caller, err := s.Accounts.ByToken(ctx, token)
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

func bearerToken(r *http.Request) (string, bool) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return "", false
	}
	return strings.TrimSpace(token), true
}

// callerOf is [Server.identify] for an operation, which the gate may have sent. Then it runs only if it is for agents.
func (s *Server) callerOf(r *http.Request, op operation) (account.Caller, error) {
	call, byAgent := toolCallOf(r.Context())
	if !byAgent {
		return s.identify(r)
	}
	if !op.ForAgents {
		return account.Caller{}, errNoRoute
	}
	user, err := s.Accounts.Active(r.Context(), call.UserID)
	return account.Caller{User: user, Scope: account.ScopeMCP}, err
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
