package gate

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"planchat/internal/database"
	"planchat/internal/tool"
	"planchat/internal/toolcall"
)

// loadStanding runs under the conversation's lock, so calls that start together count each other.
// An agent's recent calls are those of its current reply, since the user last spoke. A change by any agent of the conversation counts.
// A client's own calls belong to no reply, so none is recent: it may poll, and each of its writes asks.
func loadStanding(ctx context.Context, call *toolcall.Locked, p plan) (standing, error) {
	if p.BuiltIn() && call.Origin != tool.FromPipeline {
		return standing{}, nil
	}
	found, err := database.One[standing](ctx, call.Tx, toolcall.ErrNotFound, `
		WITH recent AS (
			SELECT id, service_id, tool, signature, started_at FROM tool_calls
			WHERE message_id = $4 AND id <> $1 AND service_id <> '' AND started_at > (SELECT asked_at FROM conversations WHERE id = $3)
			ORDER BY started_at DESC LIMIT $9)
		SELECT
			coalesce((SELECT policy FROM tool_policies WHERE user_id = $2 AND service_id = $5 AND tool = $6), 'default'),
			EXISTS (SELECT FROM tool_grants WHERE conversation_id = $3 AND definition_hash = $7),
			(SELECT client_purchases FROM users WHERE id = $2),
			EXISTS (SELECT FROM conversations c JOIN pipeline_runs r ON r.id = c.run_id WHERE c.id = $3 AND r.sample_rows > 0),
			coalesce((SELECT status = 'unknown' FROM tool_calls
				WHERE (conversation_id = $3 OR client_id = $10) AND signature = $8 AND started_at IS NOT NULL AND id <> $1 AND status IN ('done', 'unknown')
				ORDER BY started_at DESC LIMIT 1), false),
			EXISTS (SELECT FROM recent same WHERE signature = $8 AND NOT EXISTS (
				SELECT FROM tool_calls change
				WHERE conversation_id = $3 AND service_id <> '' AND risk <> 'read_only' AND started_at IS NOT NULL
					AND change.signature <> $8 AND (finished_at IS NULL OR finished_at > same.started_at))),
			(SELECT count(*) FROM recent WHERE service_id = $5 AND tool = $6)`,
		call.ID, call.UserID, call.ConversationID, call.ReplyID, p.Service.ID, p.Name, p.definitionHash(), p.signature(), loopWindow, call.ClientID)
	if err != nil {
		return found, fmt.Errorf("load what the gate decides by: %w", err)
	}
	return found, nil
}

// signature is equal for calls of one tool with the same arguments.
func (p plan) signature() string { return digest(p.Service.ID, p.Name, p.Arguments) }

// definitionHash changes with anything that a service says about its tool, but not with the service's name.
func (p plan) definitionHash() string {
	return digest(p.Service.ID, p.Service.Address, p.Name, p.Description, string(p.Schema), p.Risk, p.Idempotent)
}

// fingerprint is what an approval is bound to.
func (p plan) fingerprint() string { return digest(p.definitionHash(), p.Arguments, p.Facts.Price) }

func digest(values ...any) string {
	sum := sha256.Sum256(tool.Encode(values))
	return hex.EncodeToString(sum[:])
}
