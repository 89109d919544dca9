package workflows

import (
	"github.com/google/uuid"
	"go.temporal.io/sdk/workflow"
)

// Translation takes a document through the model, a few parts at a time, until it is done, has failed or is stopped.
// Resuming it rings the doorbell.
func Translation(ctx workflow.Context, id uuid.UUID) error {
	doorbell := workflow.GetSignalChannel(ctx, Doorbell)
	for {
		drain(doorbell)
		if workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
			return workflow.NewContinueAsNewError(ctx, Translation, id)
		}
		var more bool
		if err := workflow.ExecuteActivity(untilDone(ctx, maxStepTime), act.TranslateParts, id).Get(ctx, &more); err != nil {
			return err
		}
		if !more && doorbell.Len() == 0 {
			return nil
		}
	}
}
