package telemetry

import (
	"context"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"

	"planchat/internal/config"
	"planchat/internal/database"
)

const (
	// flushTime is how long the last spans may hold up a shutdown.
	flushTime = 2 * time.Second
	// traceLifetime outlasts an approval that stays open for the default time.
	traceLifetime = 8 * 24 * time.Hour
)

// provider is nil unless traces are sent. It is not OpenTelemetry's global one, which libraries would fill with URLs.
var provider atomic.Pointer[sdktrace.TracerProvider]

// StartTracing sends this process's spans to the configured collector, if there is one, until stop is called.
func StartTracing(ctx context.Context, cfg config.Config, version string) (stop func(), err error) {
	if cfg.Telemetry.OTLPEndpoint == "" {
		return func() {}, nil
	}
	exporter, err := otlptracegrpc.New(ctx, otlptracegrpc.WithEndpointURL(cfg.Telemetry.OTLPEndpoint), otlptracegrpc.WithHeaders(cfg.Secrets.OTLPHeaders))
	if err != nil {
		return nil, fmt.Errorf("use [telemetry] otlp_endpoint: %w", err)
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { slog.WarnContext(ctx, "could not send traces", "error", err) }))
	// The ratio goes by the trace's id. So it gives one answer for a whole trace, and a caller's flag can't overrule it.
	started := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter), sdktrace.WithSampler(sdktrace.TraceIDRatioBased(cfg.Telemetry.TraceRatio)),
		sdktrace.WithResource(resource.NewSchemaless(attribute.String("service.name", "planchat"), attribute.String("service.version", version))))
	provider.Store(started)
	return func() {
		flush, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTime)
		defer cancel()
		_ = started.Shutdown(flush) // Spans that can't be sent by then are given up.
	}, nil
}

// startSpan begins a span in the trace of ctx. Outside a trace, only a request begins one.
func startSpan(ctx context.Context, name string, kind trace.SpanKind, attrs ...attribute.KeyValue) (context.Context, trace.Span) {
	active := provider.Load()
	if active == nil || kind != trace.SpanKindServer && !trace.SpanContextFromContext(ctx).IsSampled() {
		return ctx, noop.Span{}
	}
	return active.Tracer("planchat").Start(ctx, name, trace.WithSpanKind(kind), trace.WithAttributes(attrs...))
}

// endSpan takes a failure's code and never its message, which may quote what was sent.
func endSpan(span trace.Span, errorCode string, attrs ...attribute.KeyValue) {
	span.SetAttributes(attrs...)
	if errorCode != "" {
		span.SetAttributes(attribute.String("error.type", errorCode))
		span.SetStatus(codes.Error, "")
	}
	span.End()
}

// HandOn stores the trace of ctx under the id of a turn, or of a call that has no turn. A doorbell carries nothing, so
// this is how a trace reaches the activities. It writes nothing for a request that is not traced.
func HandOn(ctx context.Context, tx *database.Tx, userID, id uuid.UUID) {
	if !trace.SpanContextFromContext(ctx).IsSampled() {
		return
	}
	carrier := propagation.MapCarrier{}
	propagation.TraceContext{}.Inject(ctx, carrier)
	tx.Last(`INSERT INTO traces (id, user_id, parent) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, id, userID, carrier["traceparent"])
}

// Resume returns a context in the trace that [HandOn] stored for id, or for the turn of the reply with that id.
func Resume(ctx context.Context, q database.Querier, id uuid.UUID) context.Context {
	if provider.Load() == nil {
		return ctx
	}
	var parent string
	// The work matters more than its trace, and goes on without one.
	_ = q.QueryRow(ctx, `SELECT parent FROM traces WHERE id = coalesce((SELECT turn_id FROM messages WHERE id = $1), $1)`, id).Scan(&parent)
	return propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{"traceparent": parent})
}

// Prune forgets the traces of old turns.
func Prune(ctx context.Context, q database.Querier) error {
	_, err := q.Exec(ctx, `DELETE FROM traces WHERE created_at < now() - $1::interval`, traceLifetime)
	return err
}
