// Package toolcall is the journal of tool calls, with the approvals and questions that they wait for.
//
// A call is stored before anything is sent, and ends with a result whatever stops it. Every change locks the
// call's conversation first, if it has one, and commits together with its events and its row in the audit log.
package toolcall

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/event"
	"planchat/internal/outbox"
	"planchat/internal/problem"
	"planchat/internal/risk"
	"planchat/internal/tool"
)

// Status is how far a call has got.
type Status string

// The statuses. A call moves among the first three, and then stays in one of the others.
const (
	Pending Status = "pending"
	Waiting Status = "waiting"
	Running Status = "running"

	Done Status = "done"
	// Errored is a failure that the tool reported, or one from before it was reached.
	Errored Status = "error"
	Denied  Status = "denied"
	Refused Status = "refused"
	Stopped Status = "stopped"
	// Unknown means that the call was sent, and may or may not have taken effect.
	Unknown Status = "unknown"
)

const unfinished = `c.status IN ('pending', 'waiting', 'running')`

// Lease is how long a running call counts as alive after its last sign of life.
const Lease = 4 * time.Second

// ErrNotFound is also the answer for another user's call.
var ErrNotFound = problem.Missing("tool call")

// Store keeps calls.
type Store struct {
	DB     *database.DB
	Events *event.Log
	Outbox *outbox.Outbox
	// WaitLifetime is how long an approval or a question stays open.
	WaitLifetime time.Duration
}

// Request is a call as a model wrote it, with the names to show until the gate has found the tool.
type Request struct {
	ID, Name, Arguments   string
	Service, Tool, Reason string
}

// Add journals a call with tx, and returns its id.
func (s *Store) Add(tx *database.Tx, caller tool.Caller, request Request) uuid.UUID {
	id := uuid.New()
	tx.Last(`
		INSERT INTO tool_calls (id, user_id, origin, conversation_id, agent_id, agent_type, message_id, result_limit,
			request_id, request_name, request_text, service, tool, reason, client_id)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)`,
		id, caller.UserID, caller.Origin, orNull(caller.ConversationID), orNull(caller.AgentID), caller.AgentType, orNull(caller.ReplyID), caller.ResultLimit,
		request.ID, request.Name, request.Arguments, request.Service, request.Tool, request.Reason, orNull(caller.ClientID))
	audit(tx, id)
	return id
}

func orNull(id uuid.UUID) uuid.NullUUID { return uuid.NullUUID{UUID: id, Valid: id != uuid.Nil} }

// Record is a call as the gate needs it.
type Record struct {
	ID uuid.UUID
	tool.Caller
	// LatestChoice is the conversation's. It narrows what a worker began with.
	LatestChoice tool.Choice
	// ShownInID is the reply that shows the calling worker.
	ShownInID       *uuid.UUID
	Name, Arguments string
	Status          Status
	Risk            risk.Level
	Repeatable      bool
	Cleared         string
	RunID           uuid.UUID
	Alive           bool
	Tries           int
	Note            string
	// Cause is the rule that last asked or refused.
	Cause string
}

const selectRecords = `
	SELECT c.id, c.user_id, c.origin, c.client_id, c.conversation_id, c.agent_id, c.agent_type, c.message_id,
		coalesce((SELECT tools FROM messages WHERE id = c.message_id), '{}'), c.result_limit,
		coalesce((SELECT tools FROM conversations WHERE id = c.conversation_id), '{}'), (SELECT reply_id FROM workers WHERE id = c.agent_id),
		c.request_name, c.request_text, c.status, c.risk, c.repeatable, c.cleared, c.run_id,
		coalesce(c.status = 'running' AND c.alive_at > clock_timestamp() - $2::interval, false), c.tries, c.note, c.cause
	FROM tool_calls c `

// Load returns a call, or [ErrNotFound] if it has been deleted.
func (s *Store) Load(ctx context.Context, id uuid.UUID) (Record, error) {
	return database.One[Record](ctx, s.DB, ErrNotFound, selectRecords+`WHERE c.id = $1`, id, Lease)
}

// Unfinished reports whether a reply has calls without a result, and returns those that don't wait for the user.
func Unfinished(ctx context.Context, q database.Querier, replyID uuid.UUID) (runnable []uuid.UUID, some bool, err error) {
	err = q.QueryRow(ctx, `
		SELECT array_agg(id ORDER BY seq) FILTER (WHERE status <> 'waiting'), count(*) > 0
		FROM tool_calls c WHERE message_id = $1 AND `+unfinished, replyID).Scan(&runnable, &some)
	return runnable, some, err
}

// Change runs fn while nothing else can change the call or its conversation.
func (s *Store) Change(ctx context.Context, id uuid.UUID, fn func(*Locked) error) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		_, err := tx.Exec(ctx, `SELECT FROM conversations WHERE id = (SELECT conversation_id FROM tool_calls WHERE id = $1) FOR NO KEY UPDATE`, id)
		if err != nil {
			return fmt.Errorf("lock a call's conversation: %w", err)
		}
		calls, err := s.lock(ctx, tx, `c.id = $1`, id)
		if err != nil {
			return err
		}
		if len(calls) == 0 {
			return ErrNotFound
		}
		if err := fn(calls[0]); err != nil {
			return err
		}
		calls[0].announce()
		return nil
	})
}

// Stop gives each unfinished call of a reply its result. The caller holds the conversation's lock, and announces the reply.
func (s *Store) Stop(ctx context.Context, tx *database.Tx, replyID uuid.UUID) error {
	calls, err := s.lock(ctx, tx, `c.message_id = $1 AND `+unfinished, replyID)
	for _, call := range calls {
		switch {
		case call.Status != Running:
			call.End(Stopped, Result{Text: "The user stopped the turn, so the call did not run."})
		case call.Risk == risk.ReadOnly:
			call.End(Stopped, Result{Text: "The user stopped the turn before the call had ended."})
		default:
			call.EndUnknown("The user stopped the turn while the call ran.")
		}
	}
	return err
}

// Amend adds to a result that has ceased to be true. The caller holds the conversation's lock.
func Amend(tx *database.Tx, id uuid.UUID, text string) {
	tx.Last(`UPDATE tool_calls SET result = result || $2, result_size = result_size + octet_length($2) WHERE id = $1 AND status = 'done'`, id, "\n\n"+text)
}

// Renew is a running call's sign of life. It reports whether the run is still wanted.
func (s *Store) Renew(ctx context.Context, id, runID uuid.UUID) (wanted bool, err error) {
	renewed, err := s.DB.Exec(ctx, `UPDATE tool_calls SET alive_at = clock_timestamp() WHERE id = $1 AND run_id = $2 AND status = 'running'`, id, runID)
	return renewed.RowsAffected() > 0, err
}

// Wanted is [Store.Renew] without the write.
func (s *Store) Wanted(ctx context.Context, id, runID uuid.UUID) (wanted bool, err error) {
	err = s.DB.QueryRow(ctx, `SELECT EXISTS (SELECT FROM tool_calls WHERE id = $1 AND run_id = $2 AND status = 'running')`, id, runID).Scan(&wanted)
	return wanted, err
}

// UnlessGone drops the error that says that a call has been deleted.
func UnlessGone(err error) error {
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}
