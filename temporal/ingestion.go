package temporal

import (
	"context"

	"github.com/google/uuid"

	"planchat/internal/knowledge"
	"planchat/internal/wake"
	"planchat/workflows"
)

func ingestion(baseID uuid.UUID) story {
	return story{"ingestion/" + baseID.String(), workflows.Ingestion, baseID}
}

// ReviveIngestion starts, until ctx ends, the workflows of knowledge bases that have work and no doorbell to tell of it:
// the config names another embedding model, or someone terminated the workflow.
func (c *Client) ReviveIngestion(ctx context.Context, bases *knowledge.Store) {
	wake.Every(ctx, c.tuning.StalledAfter, "restart ingestion", func(ctx context.Context) error {
		busy, err := bases.Busy(ctx)
		for _, id := range busy {
			s := ingestion(id)
			if _, err := c.sdk.ExecuteWorkflow(ctx, c.start(s.id), s.workflow, s.input); err != nil {
				return err
			}
		}
		return err
	})
}
