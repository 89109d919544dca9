package activities

import (
	"context"

	"github.com/google/uuid"
)

// RunHandler waits for a run's turn, runs the handler, and stores its writes together with its end.
func (a *Activities) RunHandler(ctx context.Context, runID uuid.UUID) error {
	ctx, done := untilShutdown(ctx)
	defer done()
	return a.Pages.Perform(ctx, runID)
}
