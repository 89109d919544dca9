package gate

import (
	"context"

	"github.com/google/uuid"

	"planchat/internal/database"
)

// Policy is what a user has set for one tool of a service.
type Policy string

// The policies.
const (
	// ByRisk leaves it to the tool's risk.
	ByRisk    Policy = "default"
	AlwaysAsk Policy = "ask"
	Never     Policy = "never"
)

// Policies keeps users' policies.
type Policies struct{ DB *database.DB }

// Of returns the user's policies for a service, by tool. A tool that has none is left out.
func (p Policies) Of(ctx context.Context, userID uuid.UUID, serviceID string) (map[string]Policy, error) {
	rows, err := database.All[struct {
		Tool   string
		Policy Policy
	}](ctx, p.DB, `SELECT tool, policy FROM tool_policies WHERE user_id = $1 AND service_id = $2`, userID, serviceID)
	byTool := make(map[string]Policy, len(rows))
	for _, row := range rows {
		byTool[row.Tool] = row.Policy
	}
	return byTool, err
}

// Set takes effect for every call that has not been sent yet, allowed or not.
func (p Policies) Set(ctx context.Context, userID uuid.UUID, serviceID, toolName string, policy Policy) (err error) {
	if policy == ByRisk {
		_, err = p.DB.Exec(ctx, `DELETE FROM tool_policies WHERE user_id = $1 AND service_id = $2 AND tool = $3`, userID, serviceID, toolName)
		return err
	}
	_, err = p.DB.Exec(ctx, `
		INSERT INTO tool_policies VALUES ($1, $2, $3, $4)
		ON CONFLICT (user_id, service_id, tool) DO UPDATE SET policy = $4`, userID, serviceID, toolName, policy)
	return err
}

// ClientPurchases reports whether MCP clients, and the turns that they begin, may ask the user for a purchase.
func (p Policies) ClientPurchases(ctx context.Context, userID uuid.UUID) (on bool, err error) {
	err = p.DB.QueryRow(ctx, `SELECT client_purchases FROM users WHERE id = $1`, userID).Scan(&on)
	return on, err
}

// SetClientPurchases takes effect as [Policies.Set] does.
func (p Policies) SetClientPurchases(ctx context.Context, userID uuid.UUID, on bool) error {
	_, err := p.DB.Exec(ctx, `UPDATE users SET client_purchases = $2 WHERE id = $1`, userID, on)
	return err
}
