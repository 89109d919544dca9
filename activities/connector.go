package activities

import (
	"context"
	"time"

	"github.com/google/uuid"
)

// AdvanceOAuth takes the next step of a visit to an authorization server. It returns how long one that stays open has left, or else 0.
func (a *Activities) AdvanceOAuth(ctx context.Context, flowID uuid.UUID) (time.Duration, error) {
	ctx, done := untilShutdown(ctx)
	defer done()
	return a.Connections.Advance(ctx, flowID)
}
