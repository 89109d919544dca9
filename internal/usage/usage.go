// Package usage records what each model call took, whatever feature made it.
package usage

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/llm"
)

// Purpose says which feature made a call.
type Purpose string

// The purposes.
const (
	Reply   Purpose = "reply"
	Title   Purpose = "title"
	Summary Purpose = "summary"
)

// Call is one request to a model.
type Call struct {
	ID, UserID                        uuid.UUID
	ConversationID, MessageID, TurnID *uuid.UUID
	Purpose                           Purpose
	Model                             string

	usage        llm.Usage
	firstTokenMS *int64
	duration     time.Duration
	errorCode    *string
}

// Streamer is a model.
type Streamer interface {
	Stream(ctx context.Context, request llm.Request, onDelta func(llm.Delta)) (llm.Response, error)
}

// Stream makes the call and measures it.
func (c *Call) Stream(ctx context.Context, model Streamer, request llm.Request, onDelta func(llm.Delta)) (llm.Response, error) {
	start := time.Now()
	response, err := model.Stream(ctx, request, func(delta llm.Delta) {
		if c.firstTokenMS == nil {
			c.firstTokenMS = new(time.Since(start).Milliseconds())
		}
		onDelta(delta)
	})
	c.usage, c.duration = response.Usage, time.Since(start)
	if failure, ok := errors.AsType[*llm.Error](err); ok {
		c.errorCode = &failure.Code
	}
	return response, err
}

// Record stores the call, once however often it is asked to. It does nothing for a user who is gone.
func (c *Call) Record(ctx context.Context, q database.Querier) error {
	_, err := q.Exec(ctx, `
		INSERT INTO model_calls (id, user_id, conversation_id, message_id, purpose, model,
			input_tokens, output_tokens, cached_tokens, estimated, cost, first_token_ms, duration_ms, error_code, turn_id)
		SELECT $1, id, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15 FROM users WHERE id = $2
		ON CONFLICT DO NOTHING`,
		c.ID, c.UserID, c.ConversationID, c.MessageID, c.Purpose, c.Model,
		c.usage.InputTokens, c.usage.OutputTokens, c.usage.CachedTokens, c.usage.Estimated, c.usage.Cost,
		c.firstTokenMS, c.duration.Milliseconds(), c.errorCode, c.TurnID)
	if err != nil {
		return fmt.Errorf("record a model call: %w", err)
	}
	return nil
}
