// Package audit records what admins do, and lists it together with everyone's tool calls.
//
// An entry holds names of operations, ids and settings. It never holds a secret or the text of a message.
package audit

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"planchat/internal/cleantext"
	"planchat/internal/database"
)

const maxDetailLength = 500

// Outcome is how an action ended.
type Outcome string

// The outcomes.
const (
	// Unknown is that of an action that is under way, or was when the server stopped.
	Unknown Outcome = "unknown"
	Done    Outcome = "done"
	Refused Outcome = "refused"
	Failed  Outcome = "error"
)

// Action is one thing that an admin did.
type Action struct {
	ID      uuid.UUID
	AdminID uuid.UUID
	// UserID is whom it was done to, or as. Left out, it is the owner of the conversation.
	UserID       uuid.UUID
	Impersonated bool
	// Name is the id of the operation.
	Name           string
	ConversationID uuid.UUID
	// TargetID is what it was done to. That of a user or a conversation is stored as such.
	TargetID uuid.UUID
	Detail   string
	Outcome  Outcome
	// Cause is the code of the problem that ended it.
	Cause string
}

// Record stores an action. The same id again brings the entry up to date, and never takes a name out of it.
func Record(ctx context.Context, q database.Querier, a Action) error {
	_, err := q.Exec(ctx, `
		WITH given AS (SELECT nullif($7::uuid, $11) AS target,
			coalesce(nullif($6::uuid, $11), (SELECT id FROM conversations WHERE id = $7)) AS conversation)
		INSERT INTO audit_actions AS old (id, admin_id, user_id, impersonated, action, conversation_id, target_id, detail, outcome, cause)
		SELECT $1, (SELECT id FROM users WHERE id = $2),
			coalesce((SELECT id FROM users WHERE id = $3), (SELECT id FROM users WHERE id = target), (SELECT user_id FROM conversations WHERE id = conversation)),
			$4, $5, conversation,
			CASE WHEN target IS DISTINCT FROM conversation AND NOT EXISTS (SELECT FROM users WHERE id = target) THEN target END, $8, $9, $10
		FROM given
		ON CONFLICT (id) DO UPDATE SET detail = excluded.detail, outcome = excluded.outcome, cause = excluded.cause,
			user_id = coalesce(excluded.user_id, old.user_id), conversation_id = coalesce(excluded.conversation_id, old.conversation_id)`,
		a.ID, a.AdminID, a.UserID, a.Impersonated, a.Name, a.ConversationID, a.TargetID,
		cleantext.Shorten(cleantext.Line(a.Detail), maxDetailLength), a.Outcome, a.Cause, uuid.Nil)
	if err != nil {
		return fmt.Errorf("write to the audit log: %w", err)
	}
	return nil
}
