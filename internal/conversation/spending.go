package conversation

import (
	"context"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/tool"
)

// Spending is what a tool needs to ask the model on behalf of its caller's reply.
type Spending struct {
	Model      string
	TurnID     uuid.UUID
	TokensLeft int64
}

// SpendingOf counts as [Step.TokensLeft] does.
func (s *Store) SpendingOf(ctx context.Context, caller tool.Caller, turnBudget int64) (Spending, error) {
	spending, err := database.One[Spending](ctx, s.DB, ErrNotFound, `
		SELECT model, turn_id, coalesce((SELECT token_budget - `+workerSpent+` FROM workers w WHERE id = $2), 0)::bigint
		FROM messages WHERE id = $1`, caller.ReplyID, caller.AgentID)
	if err != nil || caller.AgentID != caller.ConversationID {
		return spending, err
	}
	taken, err := tokensTaken(ctx, s.DB, spending.TurnID)
	spending.TokensLeft = turnBudget - taken
	return spending, err
}
