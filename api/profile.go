package api

import (
	"context"

	"planchat/internal/account"
	"planchat/internal/risk"
)

// PasswordChange replaces a password.
type PasswordChange struct {
	CurrentPassword string `json:"current_password" maxLength:"1000"`
	NewPassword     string `json:"new_password" maxLength:"1000"`
}

func (s *Server) registerProfile() {
	register(s, operation{
		ID: "profile_get", Method: get, Path: "/me", Summary: "Read your profile",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true, ForAgents: true, WhileWaiting: true,
	}, func(_ context.Context, caller account.Caller, _ *nothing) (*body[account.User], error) {
		return answer(caller.User, nil)
	})

	register(s, operation{
		ID: "profile_update", Method: patch, Path: "/me", Summary: "Change your name, language, theme or time zone",
		Access: signedIn, Risk: risk.Mutating, WhileImpersonating: true,
	}, func(ctx context.Context, caller account.Caller, in *body[account.ProfileChange]) (*body[account.User], error) {
		user, err := s.Accounts.UpdateProfile(ctx, caller.ID, in.Body)
		user.Impersonation = caller.Impersonation
		return answer(user, err)
	})

	register(s, operation{
		ID: "password_change", Method: put, Path: "/me/password", Summary: "Change your password",
		Description: "Your other sessions end.",
		Access:      signedIn, Risk: risk.Mutating,
	}, func(ctx context.Context, caller account.Caller, in *body[PasswordChange]) (*nothing, error) {
		return nil, s.Accounts.ChangePassword(ctx, caller, in.Body.CurrentPassword, in.Body.NewPassword)
	})
}
