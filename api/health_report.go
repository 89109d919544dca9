package api

import (
	"context"
	"time"

	"planchat/internal/account"
	"planchat/internal/connector"
	"planchat/internal/paging"
	"planchat/internal/risk"
)

// PartHealth is what came of checking one thing that a turn needs.
type PartHealth struct {
	ID         string `json:"id" enum:"postgres,temporal"`
	Status     string `json:"status" enum:"ok,failing"`
	Error      string `json:"error,omitempty"`
	DurationMS int64  `json:"duration_ms"`
}

func (s *Server) registerHealthReport() {
	register(s, operation{
		ID: "health_list_parts", Method: get, Path: "/admin/health", Summary: "Check PostgreSQL, Temporal and its workers",
		Access: admins, Risk: risk.ReadOnly,
	}, func(ctx context.Context, _ account.Caller, _ *nothing) (*body[paging.List[PartHealth]], error) {
		return answer(whole(s.Health, func(check Check) PartHealth { return check.report(ctx) }), nil)
	})

	register(s, operation{
		ID: "health_list_apps", Method: get, Path: "/admin/health/apps", Summary: "Ask each app of the config for its tools",
		Access: admins, Risk: risk.ReadOnly,
	}, func(ctx context.Context, caller account.Caller, _ *nothing) (*body[paging.List[connector.AppHealth]], error) {
		apps, err := s.Connectors.CheckApps(ctx, caller.ID)
		return answer(paging.List[connector.AppHealth]{Items: apps}, err)
	})
}

func (c Check) report(ctx context.Context) PartHealth {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	began, health := time.Now(), PartHealth{ID: c.ID, Status: "ok"}
	if err := c.Run(ctx); err != nil {
		health.Status, health.Error = "failing", err.Error()
	}
	health.DurationMS = time.Since(began).Milliseconds()
	return health
}
