package app

import (
	"context"
	"errors"

	"planchat/internal/audit"
	"planchat/internal/stats"
)

// applyRetention deletes what is older than the operator wants to keep, once it has been counted.
func (a *App) applyRetention(ctx context.Context, c core) error {
	if _, err := stats.SumUp(ctx, a.db); err != nil {
		return err
	}
	keep := a.cfg.Retention
	err := c.events.Prune(ctx, keep.Events.Duration)
	if age := keep.AuditLog.Duration; age > 0 {
		err = errors.Join(err, audit.Prune(ctx, a.db, age))
	}
	if age := keep.Conversations.Duration; age > 0 {
		err = errors.Join(err, a.server.Conversations.DeleteOlder(ctx, age), a.server.Pipelines.DeleteOlder(ctx, age))
	}
	return err
}
