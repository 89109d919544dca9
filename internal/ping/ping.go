// Package ping is how a user, or their assistant, calls for a person, and how the staff answer. Staff are the admins.
//
// A ping holds nothing of its conversation but the reason that was given. The staff's replies stand beside the tree of
// messages, so they start no turn and disturb none, and the model gets them as notes with the user's next message.
package ping

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"planchat/internal/cleantext"
	"planchat/internal/config"
	"planchat/internal/conversation"
	"planchat/internal/database"
	"planchat/internal/event"
	"planchat/internal/outbox"
	"planchat/internal/problem"
)

// The limits of texts, in characters.
const (
	maxReason = 2000
	maxReply  = 10_000
)

var (
	errNotFound = problem.Missing("ping")
	errClosed   = problem.New(problem.Conflict, "ping_closed", "This ping is closed.")
	errIDTaken  = problem.New(problem.Conflict, "id_taken", "This id is in use for something else. Send a new one.")
)

// Ping is one call for a person. A conversation has at most one that is open, which is waiting or claimed.
type Ping struct {
	ID             uuid.UUID   `json:"id" format:"uuid"`
	ConversationID uuid.UUID   `json:"conversation_id" format:"uuid"`
	UserID         uuid.UUID   `json:"user_id" format:"uuid"`
	UserName       string      `json:"user_name"`
	UserEmail      string      `json:"user_email"`
	Reason         string      `json:"reason"`
	ByAssistant    bool        `json:"by_assistant" doc:"The model called, and wrote the reason."`
	Shown          bool        `json:"shown" doc:"The user lets staff read the conversation until the ping closes, also where the config forbids it."`
	Status         string      `json:"status" enum:"waiting,claimed,resolved,withdrawn"`
	StaffID        *uuid.UUID  `json:"staff_id" format:"uuid" nullable:"true" doc:"Who has claimed it."`
	StaffName      *string     `json:"staff_name"`
	Replies        []PingReply `json:"replies"`
	CreatedAt      time.Time   `json:"created_at"`
	ClosedAt       *time.Time  `json:"closed_at"`
}

// PingReply is what a member of staff wrote to the user.
type PingReply struct { //nolint:revive // The name is that of its schema in the API.
	ID        uuid.UUID `json:"id" format:"uuid"`
	StaffName *string   `json:"staff_name" doc:"Null once that account is deleted."`
	Text      string    `json:"text"`
	CreatedAt time.Time `json:"created_at"`
}

const selectPings = `
	SELECT p.id, c.id, u.id, u.name, u.email, p.reason, p.by_assistant, p.shown, p.status, p.staff_id, (SELECT name FROM users WHERE id = p.staff_id),
		(SELECT coalesce(json_agg(json_build_object('id', r.id, 'staff_name', staff.name, 'text', r.text, 'created_at', r.created_at) ORDER BY r.created_at), '[]')
			FROM ping_replies r LEFT JOIN users staff ON staff.id = r.staff_id WHERE r.ping_id = p.id),
		p.created_at, p.closed_at
	FROM pings p JOIN conversations c ON c.id = p.conversation_id JOIN users u ON u.id = c.user_id `

// Store keeps pings.
type Store struct {
	DB            *database.DB
	Events        *event.Log
	Outbox        *outbox.Outbox
	Conversations *conversation.Store
	Config        config.Config
}

func get(ctx context.Context, q database.Querier, id uuid.UUID) (Ping, error) {
	return database.One[Ping](ctx, q, errNotFound, selectPings+`WHERE p.id = $1`, id)
}

// change runs fn with the ping's conversation locked, and announces the ping as it then is.
func (s *Store) change(ctx context.Context, id uuid.UUID, fn func(*database.Tx, Ping) error) (p Ping, err error) {
	err = s.DB.InTx(ctx, func(tx *database.Tx) error {
		if _, err := tx.Exec(ctx, `SELECT FROM conversations WHERE id = (SELECT conversation_id FROM pings WHERE id = $1) FOR NO KEY UPDATE`, id); err != nil {
			return fmt.Errorf("lock a ping's conversation: %w", err)
		}
		if p, err = get(ctx, tx, id); err != nil {
			return err
		}
		if err := fn(tx, p); err != nil {
			return err
		}
		p, err = s.announce(ctx, tx, id)
		return err
	})
	return p, err
}

// announce tells the owner and the staff of a change. It takes them in one order, since each event locks its user's counter.
func (s *Store) announce(ctx context.Context, tx *database.Tx, id uuid.UUID) (Ping, error) {
	p, err := get(ctx, tx, id)
	if err != nil {
		return p, err
	}
	readers, err := database.Column[uuid.UUID](ctx, tx, `SELECT id FROM users WHERE id = $1 OR admin AND status = 'active' ORDER BY id`, p.UserID)
	for _, reader := range readers {
		s.Events.Append(tx, reader, event.PingChanged, id)
		if reader == p.UserID {
			s.Events.Append(tx, reader, event.ConversationUpdated, p.ConversationID)
		}
	}
	return p, err
}

// end closes an open ping, and with it what the user had shown.
func end(ctx context.Context, tx *database.Tx, p Ping, outcome string) error {
	if p.ClosedAt != nil {
		return errClosed
	}
	_, err := tx.Exec(ctx, `UPDATE pings SET outcome = $2, closed_at = clock_timestamp(), shown = false WHERE id = $1`, p.ID, outcome)
	tellModel(tx, p.ConversationID, "The call for staff is "+outcome+".")
	return err
}

// tellModel leaves a note. Notes go in the order of their keys, and these rise with time.
func tellModel(tx *database.Tx, conversationID uuid.UUID, text string) {
	conversation.Note(tx, conversationID, "ping/"+uuid.Must(uuid.NewV7()).String(), text)
}

func checked(text string, limit int) (string, error) {
	text = strings.TrimSpace(cleantext.Clean(text))
	if text == "" {
		return "", problem.New(problem.Invalid, "ping_text_empty", "Write a few words first.")
	}
	if utf8.RuneCountInString(text) > limit {
		return "", problem.New(problem.TooLarge, "ping_text_too_long", "The text can have at most %d characters.", limit)
	}
	return text, nil
}
