package workflows

import (
	"time"

	"github.com/google/uuid"
	"go.temporal.io/sdk/workflow"
)

// ConnectorOAuth lasts as long as a user is at an authorization server. The browser's return rings its doorbell:
// it then redeems the code, and lets the calls go on that waited for the connection. Without a return, it expires.
func ConnectorOAuth(ctx workflow.Context, flowID uuid.UUID) error {
	doorbell := workflow.GetSignalChannel(ctx, Doorbell)
	for {
		drain(doorbell)
		var left time.Duration
		if err := workflow.ExecuteActivity(untilDone(ctx, time.Minute), act.AdvanceOAuth, flowID).Get(ctx, &left); err != nil || left <= 0 {
			return err
		}
		rings(ctx, doorbell, left)
	}
}
