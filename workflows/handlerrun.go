package workflows

import (
	"time"

	"github.com/google/uuid"
	"go.temporal.io/sdk/workflow"
)

// HandlerRun has a page's handler answer one action, whether or not the page is still open.
func HandlerRun(ctx workflow.Context, id uuid.UUID) error {
	return workflow.ExecuteActivity(untilDone(ctx, 10*time.Minute), act.RunHandler, id).Get(ctx, nil)
}
