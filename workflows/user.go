package workflows

import (
	"time"

	"github.com/google/uuid"
	"go.temporal.io/sdk/workflow"
)

// StopUser ends the running work of a user who was disabled or suspended.
func StopUser(ctx workflow.Context, userID uuid.UUID) error {
	return workflow.ExecuteActivity(untilDone(ctx, 10*time.Minute), act.StopUserWork, userID).Get(ctx, nil)
}

// RemoveUser ends the running work of a user who is leaving, and then deletes all that they have.
func RemoveUser(ctx workflow.Context, userID uuid.UUID) error {
	if err := StopUser(ctx, userID); err != nil {
		return err
	}
	return workflow.ExecuteActivity(untilDone(ctx, time.Hour), act.EraseUser, userID).Get(ctx, nil)
}
