// Package usage records what each model call took, whatever feature made it.
package usage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/llm"
	"planchat/internal/telemetry"
	"planchat/internal/wake"
)

// Purpose says which feature made a call.
type Purpose string

// The purposes.
const (
	Reply   Purpose = "reply"
	Title   Purpose = "title"
	Summary Purpose = "summary"
	// Sheet is a batch of the rows of a column that is being filled.
	Sheet Purpose = "sheet"
	// Translation is that of a text, or of a part of a document.
	Translation Purpose = "translation"
	// Embedding is that of documents for a knowledge base, or of a search in one.
	Embedding Purpose = "embedding"
)

// A running call is stored after firstSave, which keeps the write out of the first token's way, and then at growing intervals.
const (
	firstSave       = 500 * time.Millisecond
	maxSaveInterval = 5 * time.Second
)

// unfinished is the error code of a call that is still running, or whose process died.
const unfinished = "unfinished"

// Call is one request to a model.
type Call struct {
	ID, UserID                        uuid.UUID
	ConversationID, MessageID, TurnID *uuid.UUID
	Purpose                           Purpose
	Model                             string
}

// Model answers requests, and knows its prices.
type Model interface {
	Stream(ctx context.Context, request llm.Request, onDelta func(llm.Delta)) (llm.Response, error)
	Cost(usage llm.Usage) *float64
}

// measured is what a call has taken.
type measured struct {
	llm.Usage
	firstTokenMS *int64
	duration     time.Duration
	errorCode    *string
}

func (m measured) use() telemetry.ModelUse {
	use := telemetry.ModelUse{InputTokens: int64(m.InputTokens), OutputTokens: int64(m.OutputTokens), Cost: *cmp.Or(m.Cost, new(0.0)), ErrorCode: *cmp.Or(m.errorCode, new(""))}
	if m.firstTokenMS != nil {
		use.FirstToken = time.Duration(max(*m.firstTokenMS, 1)) * time.Millisecond
	}
	return use
}

// Stream makes the call and stores what it took. Until the provider has counted, an estimate is stored,
// so that a call also counts while it runs and if the process dies.
func (c Call) Stream(ctx context.Context, db database.Querier, model Model, request llm.Request, onDelta func(llm.Delta)) (llm.Response, error) {
	if err := ctx.Err(); err != nil {
		return llm.Response{}, err
	}
	var received atomic.Int64
	start := time.Now()
	estimate := func() llm.Usage {
		usage := request.EstimateUsage(int(received.Load()))
		usage.Cost = model.Cost(usage)
		return usage
	}
	running, ended := context.WithCancel(ctx)
	go func() {
		for pause := firstSave; wake.After(running, pause); pause = min(2*pause, maxSaveInterval) {
			// Ending a query halfway would cost its connection.
			save, cancel := context.WithTimeout(context.WithoutCancel(ctx), maxSaveInterval)
			_ = c.store(save, db, measured{Usage: estimate(), duration: time.Since(start), errorCode: new(unfinished)}) // The next one makes up for it.
			cancel()
		}
	}()

	var took measured
	end := telemetry.ModelCall(ctx, c.Model, string(c.Purpose))
	response, err := model.Stream(ctx, request, func(delta llm.Delta) {
		if took.firstTokenMS == nil {
			took.firstTokenMS = new(time.Since(start).Milliseconds())
		}
		received.Add(int64(len(delta.Text)))
		onDelta(delta)
	})
	ended()
	took.Usage, took.duration = response.Usage, time.Since(start)
	if failure, ok := errors.AsType[*llm.Error](err); ok {
		took.errorCode = &failure.Code
	} else if err != nil && took.InputTokens == 0 {
		took.Usage = estimate() // Stopped while the provider was reading the prompt, which it may bill.
	}
	end(took.use())
	c.finish(ctx, db, took)
	return response, err
}

// Embedder turns texts into vectors, and prices what that took.
type Embedder interface {
	Embed(ctx context.Context, texts []string) (llm.Embeddings, error)
}

// Embed makes the call and stores what it took, or how it failed.
func (c Call) Embed(ctx context.Context, db database.Querier, model Embedder, texts []string) (llm.Embeddings, error) {
	if err := ctx.Err(); err != nil {
		return llm.Embeddings{}, err
	}
	start, end := time.Now(), telemetry.ModelCall(ctx, c.Model, string(c.Purpose))
	embeddings, err := model.Embed(ctx, texts)
	took := measured{Usage: embeddings.Usage, duration: time.Since(start)}
	if failure, ok := errors.AsType[*llm.Error](err); ok {
		took.errorCode = &failure.Code
	}
	end(took.use())
	c.finish(ctx, db, took)
	return embeddings, err
}

// finish never fails the call, since an answer is worth more than its statistics.
func (c Call) finish(ctx context.Context, db database.Querier, took measured) {
	if err := database.Outwait(ctx, func(ctx context.Context) error { return c.store(ctx, db, took) }); err != nil {
		slog.ErrorContext(ctx, "lost the usage of a model call", "model_call", c.ID, "error", err)
	}
}

// store replaces only an unfinished row, so the order of writes does not matter. It does nothing for a user who is gone.
func (c Call) store(ctx context.Context, q database.Querier, took measured) error {
	_, err := q.Exec(ctx, `
		INSERT INTO model_calls AS stored (id, user_id, conversation_id, message_id, turn_id, purpose, model,
			input_tokens, output_tokens, cached_tokens, estimated, cost, first_token_ms, duration_ms, error_code)
		SELECT $1, id, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15 FROM users WHERE id = $2
		ON CONFLICT (id) DO UPDATE SET (input_tokens, output_tokens, cached_tokens, estimated, cost, first_token_ms, duration_ms, error_code) =
			($8, $9, $10, $11, $12, $13, $14, $15)
		WHERE stored.error_code = '`+unfinished+`'`,
		c.ID, c.UserID, c.ConversationID, c.MessageID, c.TurnID, c.Purpose, c.Model,
		took.InputTokens, took.OutputTokens, took.CachedTokens, took.Estimated, took.Cost,
		took.firstTokenMS, took.duration.Milliseconds(), took.errorCode)
	if err != nil {
		return fmt.Errorf("record a model call: %w", err)
	}
	return nil
}
