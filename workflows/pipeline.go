package workflows

import (
	"time"

	"github.com/google/uuid"
	"go.temporal.io/sdk/workflow"
)

// PipelineRun takes a workbook through the steps of a transform agent, each of which is a [Conversation].
// The end of a step rings its doorbell, and so does a decision at a gate, where it waits for as long as it takes and holds no worker.
func PipelineRun(ctx workflow.Context, id uuid.UUID) error {
	doorbell := workflow.GetSignalChannel(ctx, Doorbell)
	for {
		drain(doorbell)
		if workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
			return workflow.NewContinueAsNewError(ctx, PipelineRun, id)
		}
		var ended bool
		if err := workflow.ExecuteActivity(untilDone(ctx, time.Hour), act.AdvanceRun, id).Get(ctx, &ended); err != nil {
			return err
		}
		if ended && doorbell.Len() == 0 {
			return nil
		}
		doorbell.Receive(ctx, nil)
	}
}
