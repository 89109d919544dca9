package workflows

import (
	"github.com/google/uuid"
	"go.temporal.io/sdk/workflow"
)

// ClientCall takes a call that an MCP client has made to its result, or to a wait, whether or not the client is still there.
// The end of that wait rings its doorbell, which starts it again.
func ClientCall(ctx workflow.Context, id uuid.UUID) error {
	doorbell := workflow.GetSignalChannel(ctx, Doorbell)
	for {
		drain(doorbell)
		if err := workflow.ExecuteActivity(untilDone(ctx, maxStepTime), act.RunCall, id).Get(ctx, nil); err != nil || doorbell.Len() == 0 {
			return err
		}
	}
}
