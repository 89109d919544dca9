package api

import (
	"context"

	"planchat/internal/account"
	"planchat/internal/budget"
	"planchat/internal/risk"
)

func (s *Server) registerUsage() {
	register(s, operation{
		ID: "usage_get", Method: get, Path: "/usage", Summary: "Read your limits, and what you have used",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true, ForAgents: true,
	}, func(ctx context.Context, caller account.Caller, _ *nothing) (*body[budget.Usage], error) {
		return answer(s.Budgets.Usage(ctx, caller.ID))
	})
}
