package telemetry

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/google/uuid"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"
)

var (
	modelCalls    = counter("model_calls_total", "Model calls that have ended. The outcome is ok or an error's code.", "model", "purpose", "outcome")
	modelTokens   = counter("model_tokens_total", "Tokens of model calls that have ended.", "model", "type")
	modelCost     = counter("model_cost_dollars_total", "What model calls have cost, where the price is known.", "model")
	firstToken    = histogram("model_first_token_seconds", "From a model call's start to its first token.", slowBuckets, "model")
	modelDuration = histogram("model_call_duration_seconds", "How long model calls took.", slowBuckets, "model")
	toolCalls     = counter("tool_calls_total", "Tool calls that were sent.", "origin", "risk", "outcome")
	toolDuration  = histogram("tool_call_duration_seconds", "How long tools took.", slowBuckets, "origin")
)

// ModelUse is what a model call took.
type ModelUse struct {
	InputTokens, OutputTokens int64
	Cost                      float64
	// FirstToken is 0 if none came.
	FirstToken time.Duration
	ErrorCode  string
}

// ModelCall measures a call to a model until end is called.
func ModelCall(ctx context.Context, model, purpose string) (end func(ModelUse)) {
	if strings.HasPrefix(model, "~") {
		model = "personal" // Its name is a user's text.
	}
	began := time.Now()
	_, span := startSpan(ctx, "chat "+model, trace.SpanKindClient, attribute.String("gen_ai.request.model", model), attribute.String("planchat.purpose", purpose))
	return func(use ModelUse) {
		modelCalls.WithLabelValues(model, purpose, cmp.Or(use.ErrorCode, "ok")).Inc()
		// A provider may state anything, and a counter panics on less than nothing.
		modelTokens.WithLabelValues(model, "input").Add(float64(max(use.InputTokens, 0)))
		modelTokens.WithLabelValues(model, "output").Add(float64(max(use.OutputTokens, 0)))
		modelCost.WithLabelValues(model).Add(max(use.Cost, 0))
		modelDuration.WithLabelValues(model).Observe(time.Since(began).Seconds())
		if use.FirstToken > 0 {
			firstToken.WithLabelValues(model).Observe(use.FirstToken.Seconds())
			span.AddEvent("first token", trace.WithTimestamp(began.Add(use.FirstToken)))
		}
		endSpan(span, use.ErrorCode, attribute.Int64("gen_ai.usage.input_tokens", use.InputTokens), attribute.Int64("gen_ai.usage.output_tokens", use.OutputTokens))
	}
}

// ToolCall names a call that is about to be sent.
type ToolCall struct {
	ID                          uuid.UUID
	Origin, Service, Tool, Risk string
}

// Start measures the call until end is called. What the tool does with the context is part of its span.
func (c ToolCall) Start(ctx context.Context) (_ context.Context, end func(failed bool)) {
	began := time.Now()
	ctx, span := startSpan(ctx, "execute_tool "+c.Tool, trace.SpanKindClient, attribute.String("gen_ai.tool.name", c.Tool),
		attribute.Stringer("gen_ai.tool.call.id", c.ID), attribute.String("planchat.service", c.Service), attribute.String("planchat.risk", c.Risk))
	return ctx, func(failed bool) {
		errorCode := ""
		if failed {
			errorCode = "error"
		}
		toolCalls.WithLabelValues(c.Origin, c.Risk, cmp.Or(errorCode, "ok")).Inc()
		toolDuration.WithLabelValues(c.Origin).Observe(time.Since(began).Seconds())
		endSpan(span, errorCode)
	}
}

// Step is the span of one step of an agent, in the trace of ctx.
func Step(ctx context.Context, conversationID, agentID, replyID uuid.UUID) (_ context.Context, end func()) {
	ctx, span := startSpan(ctx, "step", trace.SpanKindInternal, attribute.Stringer("gen_ai.conversation.id", conversationID),
		attribute.Stringer("gen_ai.agent.id", agentID), attribute.Stringer("planchat.reply_id", replyID))
	return ctx, func() { span.End() }
}
