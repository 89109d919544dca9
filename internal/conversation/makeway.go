package conversation

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/problem"
	"planchat/internal/toolcall"
)

// These keep a page's or an admin's words from counting as the user's own answer.
var (
	errUserIsAsked     = problem.New(problem.Conflict, "user_is_asked", "The assistant is waiting for you in the chat. Answer there first.")
	errOnlyUserAnswers = problem.New(problem.Conflict, "only_user_answers", "The assistant is waiting for the user, and only they can answer. Stop the reply to write here.")
)

// makeWay deals with the work that stands before a new message, above all a reply that waits for the user.
// It reports whether the message comes right after that reply, and has become part of its results.
type makeWay func(ctx context.Context, tx *database.Tx, c locked, parentID *uuid.UUID, ask Ask) (answered bool, err error)

// respondWithMessage also ends the waiting reply, if only reports lie between it and the message. The new reply
// then goes on from its results and reads those reports, so that the model acts on the user's words once.
func (s *Store) respondWithMessage(ctx context.Context, tx *database.Tx, c locked, parentID *uuid.UUID, ask Ask) (bool, error) {
	waiting, err := toolcall.WaitingReply(ctx, tx, c.ID)
	if err != nil || waiting == nil {
		return false, err
	}
	if ask.ImpersonatorID != nil {
		return false, errOnlyUserAnswers
	}
	if ask.Sender != nil {
		return false, errUserIsAsked
	}
	tx.Last(`
		WITH RECURSIVE between_them AS (
			SELECT id, parent_id FROM messages WHERE id = $2
			UNION ALL
			SELECT up.id, up.parent_id FROM between_them reply
				JOIN messages report ON report.id = reply.parent_id AND report.role = 'agent' JOIN messages up ON up.id = report.parent_id
			WHERE reply.id <> $1)
		UPDATE messages SET yields = true WHERE id IN (SELECT id FROM between_them) AND $1 IN (SELECT id FROM between_them)`, waiting, parentID)
	passOn(tx, *waiting, ask.Origin)
	return parentID != nil && *parentID == *waiting, s.Calls.RespondWithMessage(ctx, tx, *waiting, ask.Text)
}

// abandon stops the replies and workers that a new branch leaves behind, which would act on words that the user
// has taken back, and report to a branch that never asked. It also stops a reply that waits, behind which none gets its turn.
func (s *Store) abandon(ctx context.Context, tx *database.Tx, c locked, parentID *uuid.UUID, _ Ask) (bool, error) {
	left, err := database.Column[uuid.UUID](ctx, tx, `
		WITH RECURSIVE busy AS (
			SELECT id, seq FROM messages WHERE conversation_id = $1 AND `+unfinished+`
			UNION
			SELECT m.id, m.seq FROM workers w JOIN messages m ON m.id = w.reply_id WHERE w.conversation_id = $1 AND w.status = 'running'),
		kept AS (
			SELECT id, parent_id, seq FROM messages WHERE id = $2
			UNION ALL
			SELECT up.id, up.parent_id, up.seq FROM kept JOIN messages up ON up.id = kept.parent_id WHERE kept.seq > (SELECT min(seq) FROM busy))
		SELECT id FROM busy EXCEPT SELECT id FROM kept`, c.ID, parentID)
	if err != nil {
		return false, fmt.Errorf("look for work on other branches: %w", err)
	}
	if len(left) > 0 {
		if err := s.stopWorkers(ctx, tx, c, left); err != nil {
			return false, err
		}
	}
	waiting, err := toolcall.WaitingReply(ctx, tx, c.ID)
	if waiting != nil {
		left = append(left, *waiting)
	}
	if err != nil || len(left) == 0 {
		return false, err
	}
	return false, s.stopReplies(ctx, tx, c, left)
}
