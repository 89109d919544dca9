package llm

import (
	"context"
	"errors"
	"time"
)

// keepAliveFactor is how many times the silence limit a provider may fill with keep-alives alone.
// Models that think unseen need minutes, but a stream of nothing must end some time.
const keepAliveFactor = 10

var errSilent = errors.New("the provider is silent")

// watchdog cancels a request when the provider falls silent. Only the reading goroutine uses it.
type watchdog struct {
	silence time.Duration
	timer   *time.Timer
	cancel  context.CancelCauseFunc
	// deadline is when the wait ends, whatever keep-alives arrive.
	deadline time.Time
	ending   bool
}

func newWatchdog(ctx context.Context, silence time.Duration) (context.Context, *watchdog) {
	ctx, cancel := context.WithCancelCause(ctx)
	w := &watchdog{silence: silence, cancel: cancel, timer: time.AfterFunc(silence, func() { cancel(errSilent) })}
	w.progressed()
	return ctx, w
}

// heard notes that the provider sent something, if only a keep-alive.
func (w *watchdog) heard() { w.timer.Reset(min(w.silence, time.Until(w.deadline))) }

// progressed notes that the answer grew.
func (w *watchdog) progressed() {
	if !w.ending {
		w.deadline = time.Now().Add(keepAliveFactor * w.silence)
	}
}

// endWithin bounds the wait for what may follow a complete answer.
func (w *watchdog) endWithin(limit time.Duration) {
	if deadline := time.Now().Add(limit); deadline.Before(w.deadline) {
		w.deadline = deadline
	}
	w.ending = true
	w.heard()
}

func (w *watchdog) stop() {
	w.timer.Stop()
	w.cancel(nil)
}
