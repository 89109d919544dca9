package ping

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"planchat/internal/account"
	"planchat/internal/database"
	"planchat/internal/paging"
	"planchat/internal/problem"
)

// Query asks for a page of everyone's pings.
type Query struct {
	paging.Request
	Status string `query:"status" enum:"open,waiting,closed" default:"open"`
}

var statusFilters = map[string]string{
	"open": `p.closed_at IS NULL`, "waiting": `p.closed_at IS NULL AND p.staff_id IS NULL`, "closed": `p.closed_at IS NOT NULL`,
}

// List returns everyone's pings, the newest first.
func (s *Store) List(ctx context.Context, query Query) (paging.List[Ping], error) {
	after, err := query.Position()
	if err != nil {
		return paging.List[Ping]{}, err
	}
	found, err := database.All[Ping](ctx, s.DB, selectPings+`
		WHERE `+statusFilters[query.Status]+` AND (p.created_at, p.id) < ($1, $2) ORDER BY p.created_at DESC, p.id DESC LIMIT $3`,
		after.Time, after.ID, query.Limit+1)
	return paging.Cut(query.Request, found, func(p Ping) paging.Position { return paging.Position{Time: p.CreatedAt, ID: p.ID} }), err
}

// Get returns anyone's ping.
func (s *Store) Get(ctx context.Context, id uuid.UUID) (Ping, error) { return get(ctx, s.DB, id) }

// Claim gives an open ping to a member of staff. Of two who claim it at once, one is refused.
func (s *Store) Claim(ctx context.Context, staffID, id uuid.UUID, takeOver bool) (Ping, error) {
	return s.change(ctx, id, func(tx *database.Tx, p Ping) error {
		if takeOver {
			p.StaffID = nil
		}
		return assign(ctx, tx, p, staffID, &staffID)
	})
}

// Release has a ping wait again.
func (s *Store) Release(ctx context.Context, staffID, id uuid.UUID) (Ping, error) {
	return s.change(ctx, id, func(tx *database.Tx, p Ping) error { return assign(ctx, tx, p, staffID, nil) })
}

// assign refuses a ping that is closed, or that someone other than staffID has.
func assign(ctx context.Context, tx *database.Tx, p Ping, staffID uuid.UUID, to *uuid.UUID) error {
	if p.ClosedAt != nil {
		return errClosed
	}
	if p.StaffID != nil && *p.StaffID != staffID {
		return problem.New(problem.Conflict, "ping_claimed", "%s has claimed this ping. Take it over first.", *p.StaffName)
	}
	_, err := tx.Exec(ctx, `UPDATE pings SET staff_id = $2 WHERE id = $1`, p.ID, to)
	return err
}

// NewPingReply is what a member of staff writes to the user.
type NewPingReply struct {
	ID   uuid.UUID `json:"id,omitempty" format:"uuid" doc:"The same id again changes nothing."`
	Text string    `json:"text" doc:"At most 10,000 characters."`
}

// Reply writes in a ping's conversation, and claims a ping that waits.
func (s *Store) Reply(ctx context.Context, staff account.User, id uuid.UUID, reply NewPingReply) (Ping, error) {
	text, err := checked(reply.Text, maxReply)
	if err != nil {
		return Ping{}, err
	}
	return s.change(ctx, id, func(tx *database.Tx, p Ping) error {
		if slices.ContainsFunc(p.Replies, func(r PingReply) bool { return r.ID == reply.ID }) {
			return nil
		}
		if err := assign(ctx, tx, p, staff.ID, &staff.ID); err != nil {
			return err
		}
		tellModel(tx, p.ConversationID, fmt.Sprintf("%q, a person on the staff, wrote to the user in this chat:\n%s", staff.Name, text))
		tx.Last(`UPDATE conversations SET unread = true, updated_at = now() WHERE id = $1`, p.ConversationID)
		_, err := tx.Exec(ctx, `INSERT INTO ping_replies (id, ping_id, staff_id, text) VALUES ($1, $2, $3, $4)`, cmp.Or(reply.ID, uuid.New()), id, staff.ID, text)
		if database.IsDuplicate(err) {
			return errIDTaken
		}
		return err
	})
}

// Resolve closes a ping, whoever has claimed it.
func (s *Store) Resolve(ctx context.Context, id uuid.UUID) (Ping, error) {
	return s.change(ctx, id, func(tx *database.Tx, p Ping) error { return end(ctx, tx, p, "resolved") })
}
