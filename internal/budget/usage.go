package budget

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"planchat/internal/database"
)

// Usage is where a user stands.
type Usage struct {
	Limits []Allowance  `json:"limits" doc:"The shortest period first. Empty for a user without limits."`
	Models []ModelUsage `json:"models" doc:"The last 30 days, the most used model first."`
}

// ModelUsage adds up a user's calls of one model.
type ModelUsage struct {
	Model        string   `json:"model"`
	Calls        int64    `json:"calls"`
	InputTokens  int64    `json:"input_tokens"`
	OutputTokens int64    `json:"output_tokens"`
	Cost         *float64 `json:"cost" doc:"In US dollars. Null where the price is unknown."`
}

// Usage returns a user's limits, and what they have used.
func (b *Budgets) Usage(ctx context.Context, userID uuid.UUID) (usage Usage, err error) {
	if usage.Limits, err = b.Allowances(ctx, userID); err != nil {
		return usage, err
	}
	usage.Models, err = database.All[ModelUsage](ctx, b.db, `
		SELECT model, count(*), sum(input_tokens), sum(output_tokens), sum(cost) FROM model_calls
		WHERE user_id = $1 AND created_at > now() - make_interval(secs => $2) AND input_tokens + output_tokens > 0
		GROUP BY model ORDER BY sum(input_tokens + output_tokens) DESC, model`, userID, lengthOf[Month].Seconds())
	if err != nil {
		return usage, fmt.Errorf("add up a user's model calls: %w", err)
	}
	return usage, nil
}
