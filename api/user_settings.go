package api

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"planchat/internal/account"
	"planchat/internal/budget"
	"planchat/internal/problem"
	"planchat/internal/risk"
	"planchat/internal/totp"
)

var errOwnFactor = problem.New(problem.Conflict, "own_second_factor", "Switch your own authenticator app off in your profile, with your password.")

// BudgetRequest is all of a user's own limits.
type BudgetRequest struct {
	Own []budget.OwnLimit `json:"own" maxItems:"6" doc:"Empty leaves those of the config."`
}

// registerUserSettings adds what admins set for one user.
func (s *Server) registerUserSettings() {
	register(s, operation{
		ID: "user_reset_second_factor", Method: remove, Path: "/admin/users/{id}/second-factor",
		Summary: "Remove a user's authenticator app and backup codes",
		Access:  admins, Risk: risk.Destructive,
	}, func(ctx context.Context, caller account.Caller, in *ByID) (*nothing, error) {
		if in.ID == caller.ID {
			return nil, errOwnFactor
		}
		if _, err := s.Accounts.ByID(ctx, in.ID); err != nil {
			return nil, err
		}
		return nil, totp.Forget(ctx, s.TOTP.DB, in.ID)
	})

	register(s, operation{
		ID: "user_get_budget", Method: get, Path: "/admin/users/{id}/budget", Summary: "Read a user's limits",
		Access: admins, Risk: risk.ReadOnly,
	}, func(ctx context.Context, _ account.Caller, in *ByID) (*body[budget.UserBudget], error) {
		if _, err := s.Accounts.ByID(ctx, in.ID); err != nil {
			return nil, err
		}
		return answer(s.Budgets.Of(ctx, in.ID))
	})

	register(s, operation{
		ID: "user_set_budget", Method: put, Path: "/admin/users/{id}/budget", Summary: "Give a user limits of their own",
		Access: admins, Risk: risk.Mutating,
	}, func(ctx context.Context, _ account.Caller, in *withBody[BudgetRequest]) (*nothing, error) {
		var limits []string
		for _, limit := range in.Body.Own {
			limits = append(limits, limit.String())
		}
		auditEntry(ctx).Detail = strings.Join(limits, "; ")
		if _, err := s.Accounts.ByID(ctx, in.ID); err != nil {
			return nil, err
		}
		return nil, s.Budgets.Set(ctx, in.ID, in.Body.Own)
	})

	register(s, operation{
		ID: "user_get_prompt_extension", Method: get, Path: "/admin/users/{id}/prompt-extension", Summary: "Read what is added to a user's system prompt",
		Access: admins, Risk: risk.ReadOnly,
	}, func(ctx context.Context, _ account.Caller, in *ByID) (*body[account.PromptExtension], error) {
		return answer(s.Accounts.PromptExtension(ctx, in.ID))
	})

	register(s, operation{
		ID: "user_set_prompt_extension", Method: put, Path: "/admin/users/{id}/prompt-extension", Summary: "Add to a user's system prompt",
		Access: admins, Risk: risk.Mutating,
	}, func(ctx context.Context, _ account.Caller, in *withBody[account.PromptExtension]) (*body[account.PromptExtension], error) {
		saved, err := s.Accounts.SetPromptExtension(ctx, in.ID, in.Body.Text)
		auditEntry(ctx).Detail = fmt.Sprintf("characters=%d", utf8.RuneCountInString(saved.Text))
		return answer(saved, err)
	})
}
