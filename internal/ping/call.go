package ping

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"planchat/internal/conversation"
	"planchat/internal/database"
	"planchat/internal/problem"
	"planchat/internal/ratelimit"
)

var errOpen = problem.New(problem.Conflict, "ping_open", "Staff have already been called to this conversation.")

// NewPing is a call for a person.
type NewPing struct {
	ID     uuid.UUID `json:"id,omitempty" format:"uuid" doc:"The same id again changes nothing."`
	Reason string    `json:"reason" doc:"At most 2,000 characters."`
	Shown  bool      `json:"shown,omitempty" doc:"Lets staff read the conversation until the ping closes."`

	byAssistant bool
}

// Call pings the staff from one of the user's conversations.
func (s *Store) Call(ctx context.Context, userID, conversationID uuid.UUID, call NewPing) (p Ping, err error) {
	if call.Reason, err = checked(call.Reason, maxReason); err != nil {
		return p, err
	}
	if _, err := s.Conversations.Get(ctx, userID, conversationID); err != nil {
		return p, err
	}
	call.ID = cmp.Or(call.ID, uuid.New())
	err = s.DB.InTx(ctx, func(tx *database.Tx) error {
		_, err := database.One[struct{ ID uuid.UUID }](ctx, tx, conversation.ErrNotFound, `SELECT id FROM conversations WHERE id = $1 FOR NO KEY UPDATE`, conversationID)
		if err != nil {
			return err
		}
		p, err = database.One[Ping](ctx, tx, errNotFound, selectPings+`WHERE c.id = $1 AND (p.id = $2 OR p.closed_at IS NULL) ORDER BY p.id = $2 DESC LIMIT 1`, conversationID, call.ID)
		switch {
		case err == nil && p.ID != call.ID:
			return errOpen
		case !errors.Is(err, errNotFound):
			return err
		}
		p, err = s.open(ctx, tx, userID, conversationID, call)
		return err
	})
	if database.IsDuplicate(err) {
		err = errIDTaken
	}
	return p, err
}

func (s *Store) open(ctx context.Context, tx *database.Tx, userID, conversationID uuid.UUID, call NewPing) (Ping, error) {
	if err := ratelimit.Take(ctx, tx, ratelimit.Limit{Key: "ping/" + userID.String(), Attempts: s.Config.Pings.PerUserPerHour, Window: time.Hour}); err != nil {
		return Ping{}, err
	}
	_, err := tx.Exec(ctx, `INSERT INTO pings (id, conversation_id, reason, by_assistant, shown) VALUES ($1, $2, $3, $4, $5)`,
		call.ID, conversationID, call.Reason, call.byAssistant, call.Shown)
	if err != nil {
		return Ping{}, fmt.Errorf("store a ping: %w", err)
	}
	if !call.byAssistant {
		tellModel(tx, conversationID, "The user called for staff, with this reason:\n"+call.Reason)
	}
	if err := s.alert(ctx, tx, call.ID); err != nil {
		return Ping{}, err
	}
	return s.announce(ctx, tx, call.ID)
}

// In returns the pings of one of the user's conversations, oldest first.
func (s *Store) In(ctx context.Context, userID, conversationID uuid.UUID) ([]Ping, error) {
	if _, err := s.Conversations.Get(ctx, userID, conversationID); err != nil {
		return nil, err
	}
	return database.All[Ping](ctx, s.DB, selectPings+`WHERE c.id = $1 ORDER BY p.created_at`, conversationID)
}

// Show lets staff read the conversation of one of the user's open pings, or takes that back.
func (s *Store) Show(ctx context.Context, userID, id uuid.UUID, shown bool) (Ping, error) {
	return s.changeOwn(ctx, userID, id, func(tx *database.Tx, p Ping) error {
		if p.ClosedAt != nil {
			return errClosed
		}
		_, err := tx.Exec(ctx, `UPDATE pings SET shown = $2 WHERE id = $1`, id, shown)
		return err
	})
}

// Withdraw closes one of the user's pings.
func (s *Store) Withdraw(ctx context.Context, userID, id uuid.UUID) (Ping, error) {
	return s.changeOwn(ctx, userID, id, func(tx *database.Tx, p Ping) error { return end(ctx, tx, p, "withdrawn") })
}

func (s *Store) changeOwn(ctx context.Context, userID, id uuid.UUID, fn func(*database.Tx, Ping) error) (Ping, error) {
	return s.change(ctx, id, func(tx *database.Tx, p Ping) error {
		if p.UserID != userID {
			return errNotFound
		}
		return fn(tx, p)
	})
}

// Shows reports whether the owner of a conversation, or of a worker's, lets staff read it now.
func (s *Store) Shows(ctx context.Context, conversationID uuid.UUID) (shown bool, err error) {
	err = s.DB.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM pings WHERE shown AND conversation_id = (SELECT coalesce(parent_id, id) FROM conversations WHERE id = $1))`,
		conversationID).Scan(&shown)
	if err != nil {
		return false, fmt.Errorf("see whether a conversation is shown: %w", err)
	}
	return shown, nil
}
