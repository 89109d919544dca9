package toolcall

import (
	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/tool"
)

// impersonator is the admin behind the call c: whoever began its turn. A worker of an earlier turn
// that was sent a message stays in that turn, so for it, it is whoever last wrote in the conversation.
const impersonator = `CASE WHEN origin = '` + string(tool.FromImpersonation) + `' THEN (
	SELECT m.impersonator_id FROM messages m, messages reply
	WHERE reply.id = c.message_id AND m.impersonator_id IS NOT NULL AND (m.id = reply.turn_id OR m.conversation_id = c.conversation_id)
	ORDER BY m.id = reply.turn_id DESC, m.seq DESC LIMIT 1) END`

// audit copies a call's state to the audit log, after the changes that tx has queued so far.
func audit(tx *database.Tx, id uuid.UUID) {
	tx.Last(`
		INSERT INTO audit_log
		SELECT id, user_id, origin, conversation_id, service_id, service, tool, risk, decision, cause, status, created_at, finished_at, `+impersonator+`
		FROM tool_calls c WHERE id = $1
		ON CONFLICT (id) DO UPDATE SET (service_id, service, tool, risk, decision, cause, outcome, finished_at) =
			(excluded.service_id, excluded.service, excluded.tool, excluded.risk, excluded.decision, excluded.cause, excluded.outcome, excluded.finished_at)`, id)
}
