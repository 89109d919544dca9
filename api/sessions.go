package api

import (
	"context"
	"net/http"

	"github.com/go-chi/chi/v5/middleware"

	"planchat/internal/account"
	"planchat/internal/risk"
)

// SignInRequest proves who someone is.
type SignInRequest struct {
	Email    string `json:"email" maxLength:"320"`
	Password string `json:"password" maxLength:"1000"`
}

// SetupRequest creates the first admin.
type SetupRequest struct {
	Token    string `json:"token" doc:"From the link that the server prints at its start."`
	Email    string `json:"email" maxLength:"320"`
	Name     string `json:"name,omitempty" maxLength:"100"`
	Password string `json:"password" maxLength:"1000"`
}

// PasswordResetRequest sets a password by a one-time link.
type PasswordResetRequest struct {
	Token    string `json:"token"`
	Password string `json:"password" maxLength:"1000"`
}

// fromClient is a request that starts a session.
type fromClient[T any] struct {
	UserAgent string `header:"User-Agent" hidden:"true"`
	Body      T
}

func (in *fromClient[T]) client(ctx context.Context) account.Client {
	return account.Client{Address: middleware.GetClientIPAddr(ctx), UserAgent: in.UserAgent}
}

type signedInAnswer struct {
	Cookie http.Cookie `header:"Set-Cookie"`
	Body   account.User
}

type signedOutAnswer struct {
	Cookie http.Cookie `header:"Set-Cookie"`
}

func (s *Server) signedIn(session account.Session, err error) (*signedInAnswer, error) {
	return &signedInAnswer{s.cookie(session), session.User}, err
}

func (s *Server) registerSessions() {
	register(s, operation{
		ID: "session_create", Method: post, Path: "/session", Summary: "Sign in",
		Access: anyone, Risk: risk.Mutating,
	}, func(ctx context.Context, _ account.Caller, in *fromClient[SignInRequest]) (*signedInAnswer, error) {
		return s.signedIn(s.Accounts.SignIn(ctx, in.Body.Email, in.Body.Password, in.client(ctx)))
	})

	register(s, operation{
		ID: "session_delete", Method: remove, Path: "/session", Summary: "Sign out",
		Access: signedIn, Risk: risk.Mutating, WhileWaiting: true,
	}, func(ctx context.Context, caller account.Caller, _ *nothing) (*signedOutAnswer, error) {
		return &signedOutAnswer{s.cookie(account.Session{})}, s.Accounts.SignOut(ctx, caller)
	})

	register(s, operation{
		ID: "instance_setup", Method: post, Path: "/setup", Summary: "Create the first admin, and sign in",
		Access: anyone, Risk: risk.Mutating,
	}, func(ctx context.Context, _ account.Caller, in *fromClient[SetupRequest]) (*signedInAnswer, error) {
		admin := account.NewUser{Email: in.Body.Email, Name: in.Body.Name}
		return s.signedIn(s.Accounts.SetUp(ctx, in.Body.Token, admin, in.Body.Password, in.client(ctx)))
	})

	register(s, operation{
		ID: "password_reset", Method: post, Path: "/password-reset", Summary: "Set a password by a link, and sign in",
		Access: anyone, Risk: risk.Mutating,
	}, func(ctx context.Context, _ account.Caller, in *fromClient[PasswordResetRequest]) (*signedInAnswer, error) {
		return s.signedIn(s.Accounts.ResetPassword(ctx, in.Body.Token, in.Body.Password, in.client(ctx)))
	})
}
