package workflows

import (
	"time"

	"github.com/google/uuid"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

// Mail sends a queued mail.
func Mail(ctx workflow.Context, mailID uuid.UUID) error {
	return workflow.ExecuteActivity(tryingForADay(ctx), act.SendMail, mailID).Get(ctx, nil)
}

// tryingForADay outlasts an outage, or a wrong password being mended.
func tryingForADay(ctx workflow.Context) workflow.Context {
	return workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		ScheduleToCloseTimeout: 24 * time.Hour,
		StartToCloseTimeout:    2 * time.Minute,
		HeartbeatTimeout:       heartbeatTimeout,
		RetryPolicy:            &temporal.RetryPolicy{InitialInterval: time.Second, MaximumInterval: 10 * time.Minute},
	})
}
