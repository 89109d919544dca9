// Package bus carries small notes to the other planchat processes on the same database.
//
// Delivery is best effort and in order per sender. Sending never waits, and costs nothing until
// a second process has shown up. Whatever must arrive is also stored, and polled for.
package bus

import (
	"context"
	"encoding/json"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/wake"
)

const (
	// MaxNote is the most that a note may take as JSON. A NOTIFY holds 7,999 bytes.
	MaxNote = 7700
	// maxQueued bounds the memory that an unreachable database can cost.
	maxQueued = 10_000

	topicHello   = "hello"
	topicWelcome = "welcome"
)

type note struct {
	Topic string          `json:"t"`
	Body  json.RawMessage `json:"b"`
}

// Bus is this process's end. Register all handlers before [Bus.Run].
type Bus struct {
	db       *database.DB
	id       uuid.UUID
	handlers map[string]func(json.RawMessage)
	onGap    []func()
	hasPeers atomic.Bool
	queued   wake.Bell

	mu    sync.Mutex // guards queue
	queue []note
}

// New returns a bus that is not yet connected.
func New(db *database.DB) *Bus {
	b := &Bus{db: db, id: uuid.New(), queued: wake.NewBell()}
	b.handlers = map[string]func(json.RawMessage){
		topicHello:   func(json.RawMessage) { b.enqueue(topicWelcome, nil); b.reportGap() },
		topicWelcome: func(json.RawMessage) { b.reportGap() },
	}
	return b
}

// Handle calls fn with each note on topic from another process. It must not block.
func Handle[T any](b *Bus, topic string, fn func(T)) {
	b.handlers[topic] = func(body json.RawMessage) {
		var value T
		if err := json.Unmarshal(body, &value); err != nil {
			slog.Warn("dropped an unreadable note", "topic", topic, "error", err)
			return
		}
		fn(value)
	}
}

// OnGap calls fn whenever notes may have been missed: a process has joined, or has reconnected.
func (b *Bus) OnGap(fn func()) { b.onGap = append(b.onGap, fn) }

// HasPeers reports whether another process has been heard.
func (b *Bus) HasPeers() bool { return b.hasPeers.Load() }

// Send queues a note for the other processes.
func (b *Bus) Send(topic string, value any) {
	if b.HasPeers() {
		b.enqueue(topic, value)
	}
}

// Run listens and sends until ctx ends, and reconnects as needed.
func (b *Bus) Run(ctx context.Context) {
	var running sync.WaitGroup
	running.Go(func() { b.stayConnected(ctx, b.listen) })
	running.Go(func() { b.stayConnected(ctx, b.transmit) })
	running.Wait()
}

func (b *Bus) enqueue(topic string, value any) {
	body, err := json.Marshal(value)
	if err != nil || len(body) > MaxNote {
		slog.Error("dropped a note that does not fit", "topic", topic, "bytes", len(body), "error", err)
		return
	}
	b.mu.Lock()
	if len(b.queue) >= maxQueued {
		b.queue = []note{{Topic: topicHello}}
	}
	b.queue = append(b.queue, note{topic, body})
	b.mu.Unlock()
	b.queued.Ring()
}

func (b *Bus) dequeue() []note {
	b.mu.Lock()
	defer b.mu.Unlock()
	notes := b.queue
	b.queue = nil
	return notes
}

func (b *Bus) reportGap() {
	for _, fn := range b.onGap {
		fn()
	}
}
