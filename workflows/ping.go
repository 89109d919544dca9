package workflows

import (
	"github.com/google/uuid"
	"go.temporal.io/sdk/workflow"
)

// PingWebhook posts a call for staff to the operator's webhook.
func PingWebhook(ctx workflow.Context, pingID uuid.UUID) error {
	return workflow.ExecuteActivity(tryingForADay(ctx), act.PostPing, pingID).Get(ctx, nil)
}
