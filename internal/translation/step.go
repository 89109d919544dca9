package translation

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/llm"
	"planchat/internal/problem"
	"planchat/internal/wake"
)

const (
	// partsAtOnce is also the most that a crash has the model translate twice.
	partsAtOnce = 3
	// minPartBytes ends the halving of a part that the model can't take whole.
	minPartBytes = 400
	// maxBrokenTries bounds the steps in a row at which the provider breaks off, and maxTries those that end in any way without a part.
	maxBrokenTries, maxTries = 3, 10
	// checkInterval is how long a model goes on writing after a stop.
	checkInterval = time.Second
)

var (
	errInterrupted = problem.New(problem.Conflict, "interrupted", "The translation was interrupted %d times, so it was given up.", maxTries)
	errOutputLimit = problem.New(problem.Upstream, "translation_cut_off", "The model's answers are cut off even for a short passage. Choose another model.")
	errUnwanted    = errors.New("the translation is no longer running")
)

type part struct {
	Position int
	Text     string
}

// Advance translates the next parts of a running document, and reports whether it should be called again.
// An error means the same, and never holds any of the text.
func (t *Translator) Advance(ctx context.Context, id uuid.UUID) (more bool, err error) {
	step, err := database.One[struct {
		UserID         uuid.UUID
		Source, Target Language
		Model          string
		Tries          int
	}](ctx, t.DB, errUnwanted, `
		UPDATE translations SET tries = tries + 1, updated_at = now() WHERE id = $1 AND status = 'running'
		RETURNING user_id, source, target, model, tries`, id)
	if errors.Is(err, errUnwanted) {
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("begin a step: %w", err)
	}
	parts, err := database.All[part](ctx, t.DB, `
		SELECT position, text FROM translation_parts WHERE translation_id = $1 AND NOT done ORDER BY position LIMIT $2`, id, partsAtOnce)
	switch {
	case err != nil:
		return false, fmt.Errorf("read the next parts: %w", err)
	case len(parts) == 0:
		return false, t.end(ctx, id, "done", nil)
	case step.Tries > maxTries:
		return false, t.fail(ctx, id, errInterrupted.Code, errInterrupted.Message)
	}
	c, err := t.callerFor(ctx, step.UserID, Job{step.Source, step.Target, step.Model})
	if err == nil {
		err = c.translateParts(ctx, id, parts)
	}
	if failure, ok := errors.AsType[*llm.Error](err); ok {
		if failure.Retryable && step.Tries < maxBrokenTries {
			return true, nil
		}
		return false, t.fail(ctx, id, failure.Code, failure.Message)
	}
	if refusal, ok := problem.As(err); ok {
		return false, t.fail(ctx, id, refusal.Code, refusal.Message)
	}
	return true, err
}

func (t *Translator) fail(ctx context.Context, id uuid.UUID, code, message string) error {
	return t.end(ctx, id, "failed", &TranslationError{Code: code, Message: message})
}

func (t *Translator) end(ctx context.Context, id uuid.UUID, status string, failure *TranslationError) error {
	_, err := t.DB.Exec(ctx, `UPDATE translations SET status = $2, error = $3 WHERE id = $1 AND status = 'running'`, id, status, failure)
	return err
}

// translateParts stores each part as it is done. One that fails lets the others finish, since they are paid for.
func (c caller) translateParts(ctx context.Context, id uuid.UUID, parts []part) error {
	wanted, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		for wake.After(wanted, checkInterval) {
			var isRunning bool
			if err := c.DB.QueryRow(ctx, `SELECT EXISTS (SELECT FROM translations WHERE id = $1 AND status = 'running')`, id).Scan(&isRunning); err == nil && !isRunning {
				cancel(errUnwanted)
			}
		}
	}()

	var running sync.WaitGroup
	failures := make([]error, len(parts))
	for i, p := range parts {
		running.Go(func() {
			translated, err := c.translate(wanted, p.Text)
			if err == nil {
				err = database.Outwait(ctx, func(ctx context.Context) error { return c.store(ctx, id, part{p.Position, translated}) })
			}
			failures[i] = err
		})
	}
	running.Wait()
	if errors.Is(context.Cause(wanted), errUnwanted) {
		return nil
	}
	return errors.Join(failures...)
}

// store locks the document before its part, as deleting it does.
func (t *Translator) store(ctx context.Context, id uuid.UUID, translated part) error {
	_, err := t.DB.Exec(ctx, `
		WITH document AS (UPDATE translations SET tries = 0, updated_at = now() WHERE id = $1 RETURNING id)
		UPDATE translation_parts SET text = $3, done = true WHERE translation_id = (SELECT id FROM document) AND position = $2 AND NOT done`,
		id, translated.Position, translated.Text)
	return err
}

// translate takes a text in smaller pieces if it, or its translation, is more than the model can hold.
func (c caller) translate(ctx context.Context, text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return text, nil
	}
	translated, err := c.ask(ctx, llm.Message{Role: llm.RoleUser, Text: strings.TrimSpace(text)})
	failure, fromProvider := errors.AsType[*llm.Error](err)
	if err == nil && translated.Truncated {
		err = errOutputLimit
	} else if !fromProvider || failure.Code != llm.CodeContextOverflow {
		return inPlaceOf(text, translated.Text, c.job.Target), err
	}
	if len(text) <= minPartBytes {
		return "", err
	}
	var whole strings.Builder
	for _, piece := range split(text, len(text)*2/3) {
		done, err := c.translate(ctx, piece)
		if err != nil {
			return "", err
		}
		whole.WriteString(done)
	}
	return whole.String(), nil
}
