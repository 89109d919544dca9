// Package stream carries replies, as they are written, to the browsers that watch them.
//
// A writer appends to a draft, and each reader keeps its own place in it. So writing never waits
// for a reader, and a slow or late reader just gets more text at once. Delivery is best effort:
// PostgreSQL holds the record, from which [Reader.Finish] fills in what was missed.
package stream

import (
	"strings"
	"sync"

	"github.com/google/uuid"

	"planchat/internal/bus"
	"planchat/internal/wake"
)

// Head says which try at which reply some text belongs to.
type Head struct {
	UserID         uuid.UUID `json:"u"`
	ConversationID uuid.UUID `json:"c"`
	MessageID      uuid.UUID `json:"m"`
	Attempt        int       `json:"a"`
	Step           int       `json:"s"`
}

// follows reports whether h comes after other in the life of their reply.
func (h Head) follows(other Head) bool {
	return h.Attempt > other.Attempt || h.Attempt == other.Attempt && h.Step > other.Step
}

// Part is one part of a reply. Parts that aren't text are here too, empty, to keep the numbering.
type Part struct{ Type, Text string }

// draft is a reply being written. Its text only grows, and only at the end.
type draft struct {
	Head
	parts []Part
	// last backs the text of the last part, so that appending does not copy it.
	last  strings.Builder
	bytes int
	// mirrored marks the copy of a draft that another process writes.
	mirrored bool
	relay    relayState
}

// write appends text to the part at index, which is the last one or a new one.
func (d *draft) write(index int, partType, text string) {
	for len(d.parts) <= index {
		d.parts = append(d.parts, Part{})
		d.last.Reset()
	}
	d.last.WriteString(text)
	d.parts[index] = Part{partType, d.last.String()}
	d.bytes += len(text)
}

// Hub holds the drafts of this process, and mirrors of others' for the users who read here.
type Hub struct {
	bus     *bus.Bus
	readers wake.Group[uuid.UUID]
	toRelay wake.Bell

	mu        sync.Mutex                         // guards drafts, unrelayed and all that a draft holds
	drafts    map[uuid.UUID]map[uuid.UUID]*draft // by user, then by message
	unrelayed map[*draft]struct{}
}

// NewHub returns a hub that reaches other processes over b, once [Hub.Relay] runs.
func NewHub(b *bus.Bus) *Hub {
	h := &Hub{bus: b, toRelay: wake.NewBell(), drafts: map[uuid.UUID]map[uuid.UUID]*draft{}, unrelayed: map[*draft]struct{}{}}
	bus.Handle(b, topicPiece, h.mirror)
	bus.Handle(b, topicEnd, h.dropMirror)
	bus.Handle(b, topicWant, h.resend)
	b.OnGap(h.startOver)
	return h
}

// current returns the draft that readers see of head's reply, after putting in a new one if head is later.
func (h *Hub) current(head Head, mirrored bool) *draft {
	if existing := h.drafts[head.UserID][head.MessageID]; existing != nil && !head.follows(existing.Head) {
		return existing
	}
	if h.drafts[head.UserID] == nil {
		h.drafts[head.UserID] = map[uuid.UUID]*draft{}
	}
	h.drafts[head.UserID][head.MessageID] = &draft{Head: head, mirrored: mirrored}
	return h.drafts[head.UserID][head.MessageID]
}

func (h *Hub) drop(d *draft) {
	if h.drafts[d.UserID][d.MessageID] == d {
		delete(h.drafts[d.UserID], d.MessageID)
	}
	if len(h.drafts[d.UserID]) == 0 {
		delete(h.drafts, d.UserID)
	}
}

// Writer adds one model call's text to a reply.
type Writer struct {
	hub   *Hub
	draft *draft
	// settled counts the parts of earlier steps.
	settled int
}

// Begin opens a draft that starts with the parts of the reply's earlier steps.
func (h *Hub) Begin(head Head, settled []Part) *Writer {
	h.mu.Lock()
	defer h.mu.Unlock()
	d := h.current(head, false)
	if d.Head != head || len(d.parts) > 0 {
		d = &draft{Head: head} // A later call has overtaken this one, so nobody reads it.
	}
	for i, part := range settled {
		d.write(i, part.Type, part.Text)
	}
	return &Writer{hub: h, draft: d, settled: len(settled)}
}

// Append adds text. A change of type starts a new part.
func (w *Writer) Append(partType, text string) {
	h, d := w.hub, w.draft
	h.mu.Lock()
	index := len(d.parts)
	if index > w.settled && d.parts[index-1].Type == partType {
		index--
	}
	d.write(index, partType, text)
	h.markForRelay(d)
	h.mu.Unlock()
	h.readers.Ring(d.UserID)
}

// Written returns the parts that this writer has added.
func (w *Writer) Written() []Part {
	w.hub.mu.Lock()
	defer w.hub.mu.Unlock()
	return append([]Part(nil), w.draft.parts[w.settled:]...)
}

// Close drops the draft. Store its text first.
func (w *Writer) Close() {
	w.hub.mu.Lock()
	defer w.hub.mu.Unlock()
	w.hub.drop(w.draft)
	w.draft.relay.closed = true
	w.hub.markForRelay(w.draft)
}
