package temporal

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"

	"planchat/internal/conversation"
	"planchat/internal/outbox"
	"planchat/internal/wake"
	"planchat/workflows"
)

// ConversationWorkflowID names the workflow of a conversation.
func ConversationWorkflowID(id string) string { return "conversation/" + id }

// Send turns an outbox item into its start or signal. A repeat does no harm.
func (c *Client) Send(ctx context.Context, item outbox.Item) (err error) {
	switch id := item.SubjectID; item.Kind {
	case outbox.WakeConversation:
		options := c.start(ConversationWorkflowID(id.String()))
		_, err = c.sdk.SignalWithStartWorkflow(ctx, options.ID, workflows.Doorbell, nil, options, workflows.Conversation, c.conversation(id))
	case outbox.NameConversation:
		options := c.start("title/" + id.String())
		options.WorkflowIDReusePolicy = enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE
		_, err = c.sdk.ExecuteWorkflow(ctx, options, workflows.Title, id)
	default:
		err = fmt.Errorf("the kind %q needs a newer planchat", item.Kind)
	}
	return err
}

// Revive restarts, until ctx ends, the workflows that closed with a reply unfinished:
// someone terminated them, or Temporal lost its data.
func (c *Client) Revive(ctx context.Context, conversations *conversation.Store) {
	wake.Every(ctx, c.tuning.StalledAfter, "restart stalled conversations", func(ctx context.Context) error {
		stalled, err := conversations.Stalled(ctx, c.tuning.StalledAfter)
		for _, id := range stalled {
			// A workflow that is running is left as it is.
			if _, err := c.sdk.ExecuteWorkflow(ctx, c.start(ConversationWorkflowID(id.String())), workflows.Conversation, c.conversation(id)); err != nil {
				return err
			}
		}
		return err
	})
}

func (c *Client) start(workflowID string) client.StartWorkflowOptions {
	return client.StartWorkflowOptions{ID: workflowID, TaskQueue: c.taskQueue}
}

func (c *Client) conversation(id uuid.UUID) workflows.ConversationInput {
	return workflows.ConversationInput{ID: id, IdleTimeout: c.tuning.IdleTimeout, MaxHistory: c.tuning.MaxHistory}
}
