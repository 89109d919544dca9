// Package telemetry is what an operator sees of a running process: its log, its metrics and its traces.
//
// All three carry ids, counts and codes. None carries a secret, or anything that a user or a model wrote.
package telemetry

import (
	"context"
	"io"
	"log/slog"
	"slices"

	"go.opentelemetry.io/otel/trace"
)

type attrsKey struct{}

// Tag returns a context whose log lines carry the attributes too.
func Tag(ctx context.Context, attrs ...slog.Attr) context.Context {
	earlier, _ := ctx.Value(attrsKey{}).([]slog.Attr)
	return context.WithValue(ctx, attrsKey{}, slices.Concat(earlier, attrs))
}

// NewLogger returns a logger that writes JSON for the format "json", and else key=value.
func NewLogger(to io.Writer, format string, level slog.Level) *slog.Logger {
	options := &slog.HandlerOptions{Level: level}
	if format == "json" {
		return slog.New(tagging{slog.NewJSONHandler(to, options)})
	}
	return slog.New(tagging{slog.NewTextHandler(to, options)})
}

// tagging adds to each line what [Tag] has put in its context, and the id of its trace.
type tagging struct{ slog.Handler }

func (h tagging) Handle(ctx context.Context, line slog.Record) error {
	attrs, _ := ctx.Value(attrsKey{}).([]slog.Attr)
	line.AddAttrs(attrs...)
	if span := trace.SpanContextFromContext(ctx); span.IsSampled() {
		line.AddAttrs(slog.String("trace_id", span.TraceID().String()))
	}
	return h.Handler.Handle(ctx, line)
}

func (h tagging) WithAttrs(attrs []slog.Attr) slog.Handler {
	return tagging{h.Handler.WithAttrs(attrs)}
}

func (h tagging) WithGroup(name string) slog.Handler { return tagging{h.Handler.WithGroup(name)} }
