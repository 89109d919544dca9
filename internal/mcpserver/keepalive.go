package mcpserver

import (
	"context"
	"net/http"
	"sync"
	"time"

	"planchat/internal/wake"
)

// keepAliveInterval is well within the minute of silence after which proxies hang up.
const keepAliveInterval = 20 * time.Second

// keptAlive adds comments to an event stream that has begun, since a tool may take long, and so may a user over a dialog.
type keptAlive struct {
	http.ResponseWriter

	mu        sync.Mutex // guards the writer and streaming
	streaming bool
}

// keepAlive returns the writer to use in place of w. Call stop before the handler returns.
func keepAlive(ctx context.Context, w http.ResponseWriter) (_ *keptAlive, stop func()) {
	kept := &keptAlive{ResponseWriter: w}
	ctx, cancel := context.WithCancel(ctx)
	var pinging sync.WaitGroup
	pinging.Go(func() {
		for wake.After(ctx, keepAliveInterval) {
			kept.ping()
		}
	})
	return kept, func() { cancel(); pinging.Wait() }
}

// begin counts the stream as begun before its first event. Call it once the headers are set.
func (k *keptAlive) begin() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.streaming = true
}

// Write gets each event whole, so a comment never falls inside one.
func (k *keptAlive) Write(data []byte) (int, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.streaming = k.Header().Get("Content-Type") == "text/event-stream"
	return k.ResponseWriter.Write(data)
}

// FlushError is what [http.ResponseController] calls.
func (k *keptAlive) FlushError() error {
	k.mu.Lock()
	defer k.mu.Unlock()
	return http.NewResponseController(k.ResponseWriter).Flush()
}

func (k *keptAlive) ping() {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.streaming { // Both fail only if the client has left.
		_, _ = k.ResponseWriter.Write([]byte(": ping\n\n"))
		_ = http.NewResponseController(k.ResponseWriter).Flush()
	}
}
