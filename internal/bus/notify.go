package bus

import (
	"context"
	"encoding/json"
	"log/slog"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"planchat/internal/database"
	"planchat/internal/wake"
)

const (
	channel = "planchat"
	// A transaction that notifies takes a cluster-wide lock, so they are kept few.
	sendPause      = 10 * time.Millisecond
	reconnectPause = 500 * time.Millisecond
)

// packet is the payload of one NOTIFY.
type packet struct {
	From  uuid.UUID `json:"from"`
	Notes []note    `json:"notes"`
}

// Listeners counts the processes that run on a database.
func Listeners(ctx context.Context, q database.Querier) (count int, err error) {
	err = q.QueryRow(ctx, `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND query = $1`, "LISTEN "+channel).Scan(&count)
	return count, err
}

func (b *Bus) stayConnected(ctx context.Context, use func(context.Context, *pgx.Conn) error) {
	for {
		conn, err := b.db.Connect(ctx)
		if err == nil {
			err = use(ctx, conn)
			_ = conn.Close(ctx) // It has failed already, or the process is ending.
		}
		if !wake.After(ctx, reconnectPause) {
			return
		}
		slog.DebugContext(ctx, "reconnecting the bus", "error", err)
	}
}

func (b *Bus) listen(ctx context.Context, conn *pgx.Conn) error {
	if _, err := conn.Exec(ctx, "LISTEN "+channel); err != nil {
		return err
	}
	b.enqueue(topicHello, nil)
	for {
		notification, err := conn.WaitForNotification(ctx)
		if err != nil {
			return err
		}
		var received packet
		if json.Unmarshal([]byte(notification.Payload), &received) != nil || received.From == b.id {
			continue
		}
		b.hasPeers.Store(true)
		for _, n := range received.Notes {
			if handle, known := b.handlers[n.Topic]; known {
				handle(n.Body)
			}
		}
	}
}

func (b *Bus) transmit(ctx context.Context, conn *pgx.Conn) error {
	if _, err := conn.Exec(ctx, "SET synchronous_commit = off"); err != nil {
		return err
	}
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-b.queued:
		}
		payloads, err := b.pack(b.dequeue())
		if err == nil {
			_, err = conn.Exec(ctx, `SELECT pg_notify($1, payload) FROM unnest($2::text[]) payload`, channel, payloads)
		}
		if err != nil {
			b.enqueue(topicHello, nil) // Tells the others that they have missed something.
			return err
		}
		wake.After(ctx, sendPause)
	}
}

// pack puts notes, in order, into as few payloads as hold them.
func (b *Bus) pack(notes []note) ([]string, error) {
	const framing = len(`{"t":"","b":null},`)
	var payloads []string
	for len(notes) > 0 {
		count, size := 0, 0
		for ; count < len(notes); count++ {
			size += framing + len(notes[count].Topic) + len(notes[count].Body)
			if size > MaxNote && count > 0 {
				break
			}
		}
		payload, err := json.Marshal(packet{b.id, notes[:count]})
		if err != nil {
			return nil, err
		}
		payloads, notes = append(payloads, string(payload)), notes[count:]
	}
	return payloads, nil
}
