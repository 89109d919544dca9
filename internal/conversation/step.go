package conversation

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/stream"
	"planchat/internal/wake"
)

var (
	// ErrIdle means that no reply is waiting for the model.
	ErrIdle = errors.New("there is nothing to answer")
	// ErrSuperseded means that the step is no longer its holder's: it was taken over or deleted.
	ErrSuperseded = errors.New("the step was taken over or deleted")
)

// Step is the right to make the next model call of a reply.
// It lasts until it is finished or released, or until a later [Store.Claim] takes it over.
type Step struct {
	claim
	// Branch runs from the first message down to the reply itself.
	Branch []Entry
	// Unwanted rings once the reply is stopped or deleted, or the step is taken over.
	Unwanted wake.Bell

	store  *Store
	writer *stream.Writer
	// savedBytes is how much text the last saved draft had.
	savedBytes int
}

type claim struct {
	UserID, ConversationID, ReplyID, ModelCallID uuid.UUID
	Model                                        string
	// Number counts the reply's earlier steps, and Tries the claims of this one.
	Number, Tries, Attempt int
	StopRequested          bool
}

// Entry is a message as the model's context needs it.
type Entry struct {
	Role   Role
	Status Status
	Parts  []StepPart
}

// StepPart is a part, with the step that made it.
type StepPart struct {
	Part
	Step   int    `json:"step"`
	Extras string `json:"extras"`
}

// Claim takes the next step of the conversation's oldest unfinished reply, or returns [ErrIdle].
// Close the step when done.
func (s *Store) Claim(ctx context.Context, conversationID uuid.UUID) (*Step, error) {
	step, interrupts := &Step{store: s, Unwanted: wake.NewBell()}, s.steps.interruptCount()
	// One transaction, so that a failure to load does not count as a try.
	err := s.DB.InTx(ctx, func(tx *database.Tx) (err error) {
		step.claim, err = database.One[claim](ctx, tx, ErrIdle, `
			UPDATE messages m SET status = 'streaming', model_call_id = $2, revision = revision + 1,
				tries = tries + 1, latest_attempt = latest_attempt + (tries > 0)::int
			WHERE `+unfinished+` AND id = (SELECT id FROM messages WHERE conversation_id = $1 AND `+unfinished+` ORDER BY seq LIMIT 1)
			RETURNING (SELECT user_id FROM conversations WHERE id = $1), conversation_id, id, model_call_id, model,
				steps, tries, latest_attempt, stop_requested`, conversationID, uuid.New())
		if err != nil {
			return err
		}
		step.Branch, err = branchTo(ctx, tx, step.ReplyID)
		return err
	})
	if err != nil {
		return nil, err
	}
	var settled []stream.Part
	for _, part := range step.Branch[len(step.Branch)-1].Parts {
		settled = append(settled, stream.Part{Type: part.Type, Text: part.Text})
	}
	step.writer = s.Hub.Begin(stream.Head{
		UserID: step.UserID, ConversationID: conversationID, MessageID: step.ReplyID, Attempt: step.Attempt, Step: step.Number,
	}, settled)
	s.steps.add(step, interrupts)
	return step, nil
}

func branchTo(ctx context.Context, q database.Querier, messageID uuid.UUID) ([]Entry, error) {
	entries, err := database.All[Entry](ctx, q, `
		WITH RECURSIVE branch AS (
			SELECT id, parent_id, seq, role, status FROM messages WHERE id = $1
			UNION ALL
			SELECT up.* FROM branch, LATERAL (SELECT id, parent_id, seq, role, status FROM messages WHERE id = branch.parent_id LIMIT 1) up)
		SELECT role, status, (
			SELECT json_agg(json_build_object('type', type, 'text', text, 'step', step, 'extras', extras) ORDER BY position)
			FROM message_parts WHERE message_id = branch.id)
		FROM branch ORDER BY seq`, messageID)
	if err != nil {
		return nil, fmt.Errorf("load the branch: %w", err)
	}
	return entries, nil
}

// Write streams more text of the given type of part. It is saved within about a second.
func (step *Step) Write(partType, text string) { step.writer.Append(partType, text) }

// Close lets go of the step in this process.
func (step *Step) Close() {
	step.store.steps.remove(step)
	step.writer.Close()
}

// Outcome is how a step ended.
type Outcome struct {
	Status Status
	Error  *MessageError
	// Extras is what the provider wants back with this step.
	Extras string
}

// Finish stores what was written and ends the reply. It reports whether other replies are queued.
// If Stop came first, the reply ends as stopped whatever the outcome.
func (step *Step) Finish(ctx context.Context, outcome Outcome) (queued bool, err error) {
	s := step.store
	err = step.whileHeld(ctx, func(tx *database.Tx, c locked, stopRequested bool) error {
		if stopRequested {
			outcome.Status, outcome.Error = Stopped, nil
		}
		if outcome.Status == Done {
			if err := s.askForTitle(ctx, tx, c.ID); err != nil {
				return err
			}
		}
		step.settle(tx, outcome.Extras)
		s.end(tx, c, step.ReplyID, outcome.Status, outcome.Error)
		return tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM messages WHERE conversation_id = $1 AND id <> $2 AND `+unfinished+`)`,
			c.ID, step.ReplyID).Scan(&queued)
	})
	return queued, err
}

// Release hands the step back for another try. What was written stays on show until that try has text.
func (step *Step) Release(ctx context.Context) error {
	return step.whileHeld(ctx, func(tx *database.Tx, c locked, stopRequested bool) error {
		if stopRequested {
			step.settle(tx, "")
			step.store.end(tx, c, step.ReplyID, Stopped, nil)
			return nil
		}
		if written := step.written(); len(written) > 0 {
			tx.Last(`UPDATE messages SET draft = $2, attempt = latest_attempt WHERE id = $1`, step.ReplyID, written)
		}
		tx.Last(`UPDATE messages SET model_call_id = NULL, revision = revision + 1 WHERE id = $1`, step.ReplyID)
		return nil
	})
}

// whileHeld runs fn in a transaction in which nobody can take the step over, or returns [ErrSuperseded].
func (step *Step) whileHeld(ctx context.Context, fn func(tx *database.Tx, c locked, stopRequested bool) error) error {
	err := step.store.change(ctx, step.UserID, step.ConversationID, func(tx *database.Tx, c locked) error {
		reply, err := database.One[struct{ StopRequested bool }](ctx, tx, ErrSuperseded,
			`SELECT stop_requested FROM messages WHERE id = $1 AND model_call_id = $2 FOR NO KEY UPDATE`, step.ReplyID, step.ModelCallID)
		if err != nil {
			return err
		}
		return fn(tx, c, reply.StopRequested)
	})
	if errors.Is(err, ErrNotFound) {
		return ErrSuperseded
	}
	return err
}

// settle makes what was written part of the reply for good. With nothing written, an earlier try's draft stays.
func (step *Step) settle(tx *database.Tx, extras string) {
	written := step.written()
	if len(written) == 0 {
		return
	}
	first := len(step.Branch[len(step.Branch)-1].Parts)
	for i, part := range written {
		tx.Last(`INSERT INTO message_parts (message_id, position, step, type, text, extras) VALUES ($1, $2, $3, $4, $5, $6)`,
			step.ReplyID, first+i, step.Number, part.Type, part.Text, extras)
		extras = ""
	}
	tx.Last(`UPDATE messages SET steps = steps + 1, tries = 0, draft = NULL, attempt = latest_attempt WHERE id = $1`, step.ReplyID)
}

func (step *Step) written() (parts []Part) {
	for _, part := range step.writer.Written() {
		parts = append(parts, Part{Type: part.Type, Text: part.Text})
	}
	return parts
}
