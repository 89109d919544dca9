package wake

import (
	"context"
	"log/slog"
	"time"
)

// After waits for d, and reports false if ctx ended first.
func After(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// Every runs a chore at each interval until ctx ends. A streak of failures is logged once.
func Every(ctx context.Context, interval time.Duration, name string, chore func(context.Context) error) {
	failing := false
	for After(ctx, interval) {
		err := chore(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			slog.WarnContext(ctx, "could not "+name+"; trying again", "error", err)
		}
		failing = err != nil
	}
}
