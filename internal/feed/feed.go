// Package feed merges a user's stored events and live text into one ordered stream.
//
// A client that applies it all has, at each message.finished, exactly the stored text,
// however slowly it reads and whichever process wrote the reply.
package feed

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"planchat/internal/artifact"
	"planchat/internal/conversation"
	"planchat/internal/event"
	"planchat/internal/pipeline"
	"planchat/internal/stream"
	"planchat/internal/toolcall"
)

const (
	batchSize = 200
	// keepAliveInterval is well inside the minute after which proxies drop a silent connection.
	keepAliveInterval = 20 * time.Second
)

// Client is the far end of a feed.
type Client interface {
	// Send queues an event. id is where to resume after it, or nil for one that is not stored.
	Send(id *int64, eventType event.Type, data any)
	// Flush writes what is queued, or a sign of life if nothing is.
	Flush() error
	// Recheck returns an error if the client may no longer read.
	Recheck(ctx context.Context) error
}

// Feed makes the streams.
type Feed struct {
	Events        *event.Log
	Hub           *stream.Hub
	Conversations *conversation.Store
	Artifacts     *artifact.Store
	Calls         *toolcall.Store
	Pipelines     *pipeline.Store
}

// Follow sends the user's events after lastID, or from now on if that is nil, until ctx ends or the client fails.
func (f *Feed) Follow(ctx context.Context, userID uuid.UUID, lastID *int64, client Client) error {
	stored, leave := f.Events.Watch(userID)
	defer leave()
	follower := follower{Feed: f, userID: userID, client: client, live: f.Hub.Read(userID)}
	defer follower.live.Close()
	if err := follower.open(ctx, lastID); err != nil {
		return err
	}
	keepAlive := time.NewTicker(keepAliveInterval)
	defer keepAlive.Stop()
	for {
		follower.sendDeltas(follower.live.Deltas())
		if follower.unflushed {
			if err := client.Flush(); err != nil {
				return err
			}
		}
		follower.unflushed = false
		select {
		case <-ctx.Done():
			return nil
		case <-keepAlive.C:
			follower.unflushed = true
		case <-follower.live.News:
		case <-stored:
			if err := follower.sendStored(ctx); err != nil {
				return err
			}
		}
	}
}

// follower is one client's place in a feed.
type follower struct {
	*Feed
	userID    uuid.UUID
	client    Client
	live      *stream.Reader
	lastID    int64
	unflushed bool
}

func (f *follower) open(ctx context.Context, lastID *int64) (err error) {
	if lastID != nil {
		f.lastID = *lastID
	} else if f.lastID, err = f.Events.LastID(ctx, f.userID); err != nil {
		return err
	}
	// A sign-out since the client was admitted may lie before the first event that it will see.
	if err := f.client.Recheck(ctx); err != nil {
		return err
	}
	f.send(&f.lastID, Ready, EmptyEvent{})
	return f.sendStored(ctx)
}

func (f *follower) sendStored(ctx context.Context) error {
	for {
		events, err := f.Events.After(ctx, f.userID, f.lastID, batchSize)
		if errors.Is(err, event.ErrGap) {
			return f.resync(ctx)
		} else if err != nil {
			return err
		}
		subjects, err := f.load(ctx, events)
		if err != nil {
			return err
		}
		for _, e := range withoutOutdated(events) {
			f.lastID = e.ID
			if err := f.sendEvent(ctx, e, subjects); err != nil {
				return err
			}
		}
		if len(events) < batchSize {
			return nil
		}
		if err := f.client.Flush(); err != nil {
			return err
		}
	}
}

// withoutOutdated drops each update of a message that the next event repeats: both would carry the message as it is now.
func withoutOutdated(events []event.Event) (kept []event.Event) {
	for i, e := range events {
		if e.Type != event.MessageUpdated || i+1 == len(events) || events[i+1].Type != e.Type || events[i+1].SubjectID != e.SubjectID {
			kept = append(kept, e)
		}
	}
	return kept
}

func (f *follower) resync(ctx context.Context) (err error) {
	if f.lastID, err = f.Events.LastID(ctx, f.userID); err != nil {
		return err
	}
	f.live.Rewind()
	f.send(&f.lastID, Resync, EmptyEvent{})
	return f.client.Recheck(ctx)
}

func (f *follower) sendDeltas(deltas []stream.Delta) {
	for _, delta := range deltas {
		f.send(nil, MessageDelta, delta)
	}
}

func (f *follower) send(id *int64, eventType event.Type, data any) {
	f.client.Send(id, eventType, data)
	f.unflushed = true
}
