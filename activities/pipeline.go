package activities

import (
	"context"

	"github.com/google/uuid"
)

// AdvanceRun moves a pipeline's run on if its step has ended, and reports whether the run has.
func (a *Activities) AdvanceRun(ctx context.Context, runID uuid.UUID) (bool, error) {
	ctx, done := untilShutdown(ctx)
	defer done()
	return a.Pipelines.Advance(ctx, runID)
}
