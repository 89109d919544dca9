package embedded

import (
	"context"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"go.temporal.io/server/common/log/tag"
)

// logger passes Temporal's errors to slog, each kind at most once a minute. Its warnings appear
// only at the debug level, and its chatter never.
type logger struct {
	// stopping hides the errors of services that find each other gone.
	stopping atomic.Bool
	// lastLogged maps a message to the time when it was last written.
	lastLogged sync.Map
}

func (*logger) Debug(string, ...tag.Tag) {}

func (*logger) Info(string, ...tag.Tag) {}

func (*logger) Warn(msg string, tags ...tag.Tag) { write(slog.LevelDebug, msg, tags) }

func (l *logger) Error(msg string, tags ...tag.Tag) {
	last, seen := l.lastLogged.Load(msg)
	if l.stopping.Load() || seen && time.Since(last.(time.Time)) < time.Minute {
		write(slog.LevelDebug, msg, tags)
		return
	}
	l.lastLogged.Store(msg, time.Now())
	write(slog.LevelWarn, msg, tags)
}

func (l *logger) DPanic(msg string, tags ...tag.Tag) { l.Error(msg, tags...) }

func (*logger) Panic(msg string, tags ...tag.Tag) {
	write(slog.LevelError, msg, tags)
	panic(msg)
}

func (l *logger) Fatal(msg string, tags ...tag.Tag) {
	// A service that is stopped right after its start takes that for a failure to serve.
	if l.stopping.Load() {
		write(slog.LevelDebug, msg, tags)
		return
	}
	write(slog.LevelError, msg, tags)
	os.Exit(1)
}

func write(level slog.Level, msg string, tags []tag.Tag) {
	ctx := context.Background()
	if !slog.Default().Enabled(ctx, level) {
		return
	}
	attrs := make([]slog.Attr, len(tags))
	for i, t := range tags {
		attrs[i] = slog.Any(t.Key(), t.Value())
	}
	slog.LogAttrs(ctx, level, "temporal: "+msg, attrs...)
}
