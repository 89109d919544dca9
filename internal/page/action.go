package page

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"planchat/internal/cleantext"
	"planchat/internal/database"
	"planchat/internal/handler"
	"planchat/internal/outbox"
	"planchat/internal/problem"
	"planchat/internal/ratelimit"
	"planchat/internal/tool"
)

const (
	maxDataBytes  = 256 << 10
	maxQueuedRuns = 20
	runsPerMinute = 240
	// runRetention is how long a repeat of an action gets the first one's answer.
	runRetention = time.Hour
	stalledAfter = 30 * time.Second
)

var (
	errNoHandler = problem.New(problem.Conflict, "no_handler", "This page has no handler.")
	errLargeData = problem.New(problem.TooLarge, "action_too_large", "An action's data can have at most %d KiB.", maxDataBytes>>10)
	errQueueFull = problem.New(problem.TooMany, "too_many_actions", "%d of your pages' actions are waiting for their turn.", maxQueuedRuns)
	errIDTaken   = problem.New(problem.Conflict, "id_taken", "This id belongs to another action.")
)

// PageAction is something that a page asks its handler to do.
type PageAction struct { //nolint:revive // The API's schema has this name.
	ID      uuid.UUID       `json:"id,omitempty" format:"uuid" doc:"The same one again gets the first one's answer, and runs nothing."`
	Version int             `json:"version,omitempty" minimum:"0" doc:"Whose handler runs. Left out, it is the newest."`
	Action  string          `json:"action" minLength:"1" maxLength:"200"`
	Data    json.RawMessage `json:"data,omitempty"`
}

// HandlerOutcome is how a run ended.
type HandlerOutcome struct {
	Result  json.RawMessage        `json:"result,omitempty" doc:"What the handler returned."`
	Events  []handler.HandlerEvent `json:"events,omitempty"`
	Logs    []string               `json:"logs,omitempty"`
	Failure string                 `json:"failure,omitempty" doc:"Why the run failed. It has then changed nothing."`
}

// Act queues a run of the page's handler, and waits for its end. Once queued, the run ends whether or not anyone waits.
func (h *Host) Act(ctx context.Context, p Page, action PageAction) (outcome HandlerOutcome, err error) {
	action.ID = cmp.Or(action.ID, uuid.New())
	if err := h.queue(ctx, p, action); err != nil {
		return outcome, err
	}
	err = h.Calls.Events.Await(ctx, p.UserID, func(ctx context.Context) (bool, error) {
		run, err := database.One[struct{ Outcome *string }](ctx, h.DB, errNotFound, `SELECT outcome FROM handler_runs WHERE id = $1`, action.ID)
		if err != nil || run.Outcome == nil {
			return false, err
		}
		return true, json.Unmarshal([]byte(*run.Outcome), &outcome)
	})
	return outcome, err
}

func (h *Host) queue(ctx context.Context, p Page, action PageAction) error {
	if p.isView() {
		return errNoHandler
	}
	version, err := h.Artifacts.Version(ctx, p.UserID, p.ID, action.Version)
	switch {
	case err != nil:
		return err
	case version.Handler == "":
		return errNoHandler
	case len(action.Data) > maxDataBytes:
		return errLargeData
	}
	if err := ratelimit.Take(ctx, h.DB, ratelimit.Limit{Key: "handler runs of " + p.UserID.String(), Attempts: runsPerMinute, Window: time.Minute}); err != nil {
		return err
	}
	err = h.DB.InTx(ctx, func(tx *database.Tx) error {
		if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtextextended('handler runs of ' || $1, 0))`, p.UserID.String()); err != nil {
			return fmt.Errorf("lock a user's runs: %w", err)
		}
		var repeats bool
		var queued int
		err := tx.QueryRow(ctx, `
			SELECT EXISTS (SELECT FROM handler_runs WHERE id = $1 AND artifact_id = $2), count(*) FROM handler_runs WHERE user_id = $3 AND outcome IS NULL`,
			action.ID, p.ID, p.UserID).Scan(&repeats, &queued)
		if err != nil || repeats {
			return err
		} else if queued >= maxQueuedRuns {
			return errQueueFull
		}
		tx.Last(`INSERT INTO handler_runs (id, user_id, artifact_id, version, action, data) VALUES ($1, $2, $3, $4, $5, $6)`,
			action.ID, p.UserID, p.ID, version.Number, cleantext.Clean(action.Action), strings.ToValidUTF8(string(action.Data), "\uFFFD"))
		h.Calls.Outbox.Add(tx, outbox.RunHandler, action.ID)
		return nil
	})
	if database.IsDuplicate(err) {
		return errIDTaken
	}
	return err
}

// DropRuns ends the unfinished runs of a user who may no longer act. One that is running can then store nothing.
func (h *Host) DropRuns(ctx context.Context, userID uuid.UUID) error {
	_, err := h.DB.Exec(ctx, `UPDATE handler_runs SET outcome = $2 WHERE user_id = $1 AND outcome IS NULL`,
		userID, string(tool.Encode(HandlerOutcome{Failure: "The account was shut out, so the action did not run."})))
	return err
}

// Sweep deletes old runs, and starts the workflows again that closed with their run unfinished.
func (h *Host) Sweep(ctx context.Context) error {
	return h.DB.InTx(ctx, func(tx *database.Tx) error {
		stalled, err := database.Column[uuid.UUID](ctx, tx, `
			WITH old AS (DELETE FROM handler_runs WHERE outcome IS NOT NULL AND created_at < now() - $1::interval)
			SELECT DISTINCT ON (user_id) id FROM handler_runs WHERE outcome IS NULL AND created_at < now() - $2::interval ORDER BY user_id, seq`,
			runRetention, stalledAfter)
		for _, id := range stalled {
			h.Calls.Outbox.Add(tx, outbox.RunHandler, id)
		}
		return err
	})
}
