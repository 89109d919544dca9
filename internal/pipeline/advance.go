package pipeline

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/google/uuid"

	"planchat/internal/conversation"
	"planchat/internal/database"
	"planchat/internal/problem"
	"planchat/internal/sheet"
	"planchat/internal/workbench"
)

// outcome is how a step ended.
type outcome struct {
	// Failure is nil if it did what it was to do.
	Failure *conversation.MessageError
	Summary string

	outputID uuid.UUID
	changes  sheet.Diff
}

var errAtWork = errors.New("the step has not ended")

// Advance concludes a run's step if its agent has ended, and reports whether the run has. It is safe to repeat at any time.
func (s *Store) Advance(ctx context.Context, id uuid.UUID) (ended bool, err error) {
	run, err := readState(ctx, s.DB, id)
	if err == nil && run.Status == Running {
		err = s.conclude(ctx, run)
	}
	switch {
	case errors.Is(err, errNoRun):
		return true, nil
	case errors.Is(err, errAtWork):
		return false, nil
	default:
		// A change rings the doorbell, so an end that this call made is seen by the next.
		return err == nil && run.Status.ended(), err
	}
}

// conclude compares the workbooks before it locks the run, since that can take seconds.
func (s *Store) conclude(ctx context.Context, seen state) error {
	o, err := s.outcomeOf(ctx, seen)
	if err != nil {
		return err
	}
	return s.change(ctx, seen.UserID, seen.ID, func(r *locked) error {
		switch {
		case r.Status != Running || r.ReplyID != seen.ReplyID:
			return nil
		case o.Failure != nil:
			r.end(Failed, o.Failure)
			return nil
		}
		r.setStep(`output_file_id = $3, changes = $4, summary = $5`, o.outputID, o.changes, o.Summary)
		if r.defined().Review && !r.DryRun {
			r.openReview()
			return nil
		}
		return r.goOn(ctx, o.outputID)
	})
}

// outcomeOf counts a reply that was cut short by a limit as failed, since its work may be half done.
func (s *Store) outcomeOf(ctx context.Context, run state) (outcome, error) {
	o, err := database.One[outcome](ctx, s.DB, errAtWork, `
		SELECT coalesce(m.error,
				(SELECT jsonb_build_object('code', 'gave_up', 'message', reason) FROM tool_calls
					WHERE message_id = m.id AND service_id = '' AND tool = $2 AND status = 'done' ORDER BY seq LIMIT 1),
				CASE WHEN m.status <> 'done' THEN jsonb_build_object('code', 'stopped', 'message', 'The step was stopped.') END),
			(SELECT left(coalesce(string_agg(text, E'\n\n' ORDER BY position), ''), $3) FROM message_parts
				WHERE message_id = m.id AND step = m.steps - 1 AND type = 'text')
		FROM messages m WHERE id = $1 AND status NOT IN ('pending', 'streaming')`, run.ReplyID, failStep, maxSummaryLength)
	if err != nil || o.Failure != nil {
		return o, err
	}
	rows := pageRows
	if run.DryRun {
		rows = dryRunRows
	}
	if o.outputID, err = workbench.Current(ctx, s.DB, run.ConversationID, *run.InputID); err == nil {
		o.changes, err = s.compare(ctx, run.UserID, *run.InputID, o.outputID, 0, rows)
	}
	if refusal, known := problem.As(err); known {
		return outcome{Failure: &conversation.MessageError{Code: refusal.Code, Message: refusal.Message}}, nil
	} else if err == nil || ctx.Err() != nil || database.IsOutage(err) {
		return o, err
	}
	slog.ErrorContext(ctx, "could not compare a step's workbooks", "run", run.ID, "error", err)
	return outcome{Failure: &conversation.MessageError{Code: "internal", Message: "Something went wrong on the server. Its log has the cause."}}, nil
}

// Stalled lists the runs whose step ended longer ago than age, and has not been concluded.
func (s *Store) Stalled(ctx context.Context, age time.Duration) ([]uuid.UUID, error) {
	return database.Column[uuid.UUID](ctx, s.DB, `
		SELECT r.id FROM pipeline_runs r JOIN pipeline_steps s ON s.run_id = r.id AND s.step = r.step
			JOIN conversations c ON c.id = s.conversation_id JOIN messages m ON m.id = c.leaf_id
		WHERE r.status = 'running' AND m.finished_at < now() - $1::interval`, age)
}
