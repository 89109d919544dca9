package api

import (
	"context"
	"strings"

	"planchat/internal/account"
	"planchat/internal/risk"
	"planchat/internal/workspace"
)

func (s *Server) registerPreferences() {
	type one = body[workspace.Preferences]

	register(s, operation{
		ID: "preferences_get", Method: get, Path: "/me/preferences", Summary: "Read your own prompt, model and tools for all chats",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true,
	}, func(ctx context.Context, caller account.Caller, _ *nothing) (*one, error) {
		return answer(s.Workspace.Preferences(ctx, caller.ID))
	})

	register(s, operation{
		ID: "preferences_update", Method: patch, Path: "/me/preferences", Summary: "Change your own prompt, model or tools for all chats",
		Access: signedIn, Risk: risk.Mutating,
	}, func(ctx context.Context, caller account.Caller, in *body[workspace.PreferencesChange]) (*one, error) {
		if err := s.checkModel(ctx, caller, in.Body.Model); err != nil {
			return nil, err
		}
		return answer(s.Workspace.UpdatePreferences(ctx, caller.ID, in.Body))
	})
}

// checkModel refuses a default model that the caller can't use, and spells one that they can as model_list does.
func (s *Server) checkModel(ctx context.Context, caller account.Caller, ref *string) error {
	if ref == nil || strings.TrimSpace(*ref) == "" {
		return nil
	}
	model, err := s.Providers.Resolve(ctx, caller.ID, *ref)
	*ref = model.Ref
	return err
}
