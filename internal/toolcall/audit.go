package toolcall

import (
	"context"
	"time"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/paging"
)

// AuditEntry is who made a call, what was decided, and how it ended.
type AuditEntry struct {
	ID             uuid.UUID  `json:"id" format:"uuid" doc:"That of the call."`
	UserID         uuid.UUID  `json:"user_id" format:"uuid"`
	UserEmail      string     `json:"user_email"`
	Origin         string     `json:"origin" example:"assistant"`
	ConversationID *uuid.UUID `json:"conversation_id" format:"uuid" nullable:"true"`
	ServiceID      string     `json:"service_id"`
	Service        string     `json:"service" doc:"Empty for a built-in tool."`
	Tool           string     `json:"tool"`
	Risk           string     `json:"risk" doc:"Empty if the tool was not found."`
	Decision       Decision   `json:"decision" enum:"none,unasked,granted,asked,allowed,denied,expired,refused"`
	Cause          string     `json:"cause" example:"loop" doc:"The rule that asked or refused."`
	Outcome        Status     `json:"outcome" enum:"pending,waiting,running,done,error,denied,refused,stopped,unknown"`
	CreatedAt      time.Time  `json:"created_at"`
	FinishedAt     *time.Time `json:"finished_at"`
}

// audit copies a call's state, after the changes that tx has queued so far.
func audit(tx *database.Tx, id uuid.UUID) {
	tx.Last(`
		INSERT INTO audit_log
		SELECT id, user_id, origin, conversation_id, service_id, service, tool, risk, decision, cause, status, created_at, finished_at
		FROM tool_calls WHERE id = $1
		ON CONFLICT (id) DO UPDATE SET (service_id, service, tool, risk, decision, cause, outcome, finished_at) =
			(excluded.service_id, excluded.service, excluded.tool, excluded.risk, excluded.decision, excluded.cause, excluded.outcome, excluded.finished_at)`, id)
}

// Audit lists everyone's calls, or one user's if userID is not zero, the newest first.
func (s *Store) Audit(ctx context.Context, userID uuid.UUID, page paging.Request) (paging.List[AuditEntry], error) {
	after, err := page.Position()
	if err != nil {
		return paging.List[AuditEntry]{}, err
	}
	ofUser, args := "", []any{after.Time, after.ID, page.Limit + 1}
	if userID != uuid.Nil {
		ofUser, args = "AND user_id = $4", append(args, userID)
	}
	entries, err := database.All[AuditEntry](ctx, s.DB, `
		SELECT id, user_id, (SELECT email FROM users WHERE id = user_id), origin, conversation_id, service_id, service, tool, risk,
			decision, cause, outcome, created_at, finished_at
		FROM audit_log WHERE (created_at, id) < ($1, $2) `+ofUser+` ORDER BY created_at DESC, id DESC LIMIT $3`, args...)
	return paging.Cut(page, entries, func(e AuditEntry) paging.Position { return paging.Position{Time: e.CreatedAt, ID: e.ID} }), err
}

// PruneAudit deletes the entries that ended more than age ago.
func (s *Store) PruneAudit(ctx context.Context, age time.Duration) error {
	_, err := s.DB.Exec(ctx, `DELETE FROM audit_log WHERE created_at < now() - $1::interval AND finished_at < now() - $1::interval`, age)
	return err
}
