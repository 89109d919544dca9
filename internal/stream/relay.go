package stream

import (
	"context"
	"time"

	"github.com/google/uuid"

	"planchat/internal/cleantext"
	"planchat/internal/wake"
)

const (
	topicPiece = "draft"
	topicEnd   = "draft.end"
	topicWant  = "draft.want"

	// maxPieceBytes fits a note even if JSON takes six bytes for each.
	maxPieceBytes = 1200
	relayPause    = 15 * time.Millisecond
	wantPause     = 500 * time.Millisecond
)

// piece is some of a draft, on its way to other processes.
type piece struct {
	Head
	// Before counts the draft's bytes ahead of this piece, over all parts.
	Before int    `json:"b"`
	Part   int    `json:"p"`
	Type   string `json:"y"`
	Text   string `json:"t"`
}

type relayState struct {
	sentBytes int
	closed    bool
	// wantedAt is when a mirror with a gap last asked for the whole draft.
	wantedAt time.Time
}

// Relay sends this process's drafts to the others until ctx ends.
func (h *Hub) Relay(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-h.toRelay:
		}
		pieces, ends := h.takeUnrelayed()
		for _, p := range pieces {
			h.bus.Send(topicPiece, p)
		}
		for _, head := range ends {
			h.bus.Send(topicEnd, head)
		}
		wake.After(ctx, relayPause)
	}
}

func (h *Hub) markForRelay(d *draft) {
	if h.bus.HasPeers() {
		h.unrelayed[d] = struct{}{}
		h.toRelay.Ring()
	}
}

func (h *Hub) takeUnrelayed() (pieces []piece, ends []Head) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for d := range h.unrelayed {
		if d.relay.closed {
			ends = append(ends, d.Head) // Readers take the rest from the stored reply.
			continue
		}
		partStart := 0
		for i, part := range d.parts {
			for d.relay.sentBytes < partStart+len(part.Text) {
				text := cleantext.Prefix(part.Text[d.relay.sentBytes-partStart:], maxPieceBytes)
				pieces = append(pieces, piece{d.Head, d.relay.sentBytes, i, part.Type, text})
				d.relay.sentBytes += len(text)
			}
			partStart += len(part.Text)
		}
	}
	clear(h.unrelayed)
	return pieces, ends
}

// mirror takes a piece only in order. After a gap, it asks for the draft from its start.
func (h *Hub) mirror(p piece) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.readers.Has(p.UserID) {
		return
	}
	d := h.current(p.Head, true)
	switch overlap := d.bytes - p.Before; {
	case d.Head != p.Head || !d.mirrored || overlap >= len(p.Text):
	case overlap >= 0:
		d.write(p.Part, p.Type, p.Text[overlap:])
		h.readers.Ring(p.UserID)
	case time.Since(d.relay.wantedAt) > wantPause:
		d.relay.wantedAt = time.Now()
		h.bus.Send(topicWant, p.UserID)
	}
}

func (h *Hub) dropMirror(head Head) {
	h.dropMirrors(head.UserID, func(d *draft) bool { return d.Head == head })
}

func (h *Hub) dropMirrors(userID uuid.UUID, matches func(*draft) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, d := range h.drafts[userID] {
		if d.mirrored && matches(d) {
			h.drop(d)
		}
	}
}

// resend relays the user's drafts from their start.
func (h *Hub) resend(userID uuid.UUID) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.resendAll(h.drafts[userID])
}

func (h *Hub) resendAll(drafts map[uuid.UUID]*draft) {
	for _, d := range drafts {
		if !d.mirrored {
			d.relay.sentBytes = 0
			h.markForRelay(d)
		}
	}
}

// startOver follows a gap on the bus: a mirror may have missed its end, and the others our drafts.
func (h *Hub) startOver() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, drafts := range h.drafts {
		h.resendAll(drafts)
		for _, d := range drafts {
			if d.mirrored {
				h.drop(d)
			}
		}
	}
}
