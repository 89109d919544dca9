package conversation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"

	"planchat/internal/cleantext"
	"planchat/internal/database"
	"planchat/internal/event"
	"planchat/internal/outbox"
	"planchat/internal/problem"
)

const (
	// MaxMessageLength is in characters.
	MaxMessageLength = 200_000
	maxQueued        = 100
)

var (
	errEmptyMessage = problem.New(problem.Invalid, "message_empty", "The message has no text.")
	errLongMessage  = problem.New(problem.TooLarge, "message_too_long", "A message can have at most %d characters.", MaxMessageLength)
	errQueueFull    = problem.New(problem.TooMany, "queue_full", "%d messages are waiting in this conversation. Let them be answered, or stop them.", maxQueued)
	errBadParent    = problem.New(problem.Invalid, "parent_invalid", "A message's parent must be a reply in the same conversation.")
	errNotEditable  = problem.New(problem.Invalid, "not_editable", "Only your own messages can be edited.")
	errNotAReply    = problem.New(problem.Invalid, "not_a_reply", "Only a reply can be regenerated.")
)

// Accepted names a stored message, and the reply that will answer it.
type Accepted struct {
	ID      uuid.UUID `json:"id" format:"uuid"`
	ReplyID uuid.UUID `json:"reply_id" format:"uuid"`
}

// Ask is a request for a reply. Ids that are zero are made up; the same ids again change nothing.
type Ask struct {
	UserID, ConversationID uuid.UUID
	MessageID, ReplyID     uuid.UUID
	Text                   string
	// ChooseModel picks the reply's model. It is told the one that came before, or "".
	ChooseModel func(ctx context.Context, earlier string) (string, error)
}

// Parent says where a message goes in the tree. The zero value is the end of the active branch.
type Parent struct {
	Given bool
	// ID is nil for a new root.
	ID *uuid.UUID
}

// Send stores a message with its pending reply. From then on, the reply is sure to end.
func (s *Store) Send(ctx context.Context, ask Ask, parent Parent) (Accepted, error) {
	c, err := s.Get(ctx, ask.UserID, ask.ConversationID)
	if err != nil {
		return Accepted{}, err
	}
	if parent.ID != nil {
		found, err := s.node(ctx, ask, *parent.ID)
		if errors.Is(err, errNoMessage) || err == nil && found.Role != Assistant {
			return Accepted{}, errBadParent
		} else if err != nil {
			return Accepted{}, err
		}
	}
	return s.addMessage(ctx, ask, parent, *cmp.Or(c.Model, new("")))
}

// Edit sends another version of one of the user's messages, as its sibling.
func (s *Store) Edit(ctx context.Context, ask Ask, messageID uuid.UUID) (Accepted, error) {
	original, err := s.node(ctx, ask, messageID)
	if err != nil {
		return Accepted{}, err
	}
	if original.Role != User {
		return Accepted{}, errNotEditable
	}
	return s.addMessage(ctx, ask, Parent{Given: true, ID: original.ParentID}, original.Model)
}

// Regenerate asks for another version of a reply, as its sibling.
func (s *Store) Regenerate(ctx context.Context, ask Ask, replyID uuid.UUID) (Accepted, error) {
	original, err := s.node(ctx, ask, replyID)
	if err != nil {
		return Accepted{}, err
	}
	if original.Role != Assistant {
		return Accepted{}, errNotAReply
	}
	ask.MessageID = *original.ParentID
	return s.accept(ctx, ask, ask.ReplyID, original.Model, func(*database.Tx, locked, string) {})
}

// node is a message's place in the tree.
type node struct {
	ParentID *uuid.UUID
	Role     Role
	Model    string
}

func (s *Store) node(ctx context.Context, ask Ask, id uuid.UUID) (node, error) {
	return database.One[node](ctx, s.DB, errNoMessage, `
		SELECT m.parent_id, m.role, coalesce(m.model, '') FROM messages m JOIN conversations c ON c.id = m.conversation_id
		WHERE m.id = $1 AND c.id = $2 AND c.user_id = $3`, id, ask.ConversationID, ask.UserID)
}

func (s *Store) addMessage(ctx context.Context, ask Ask, parent Parent, earlierModel string) (Accepted, error) {
	text := cleantext.Clean(ask.Text)
	if strings.TrimSpace(text) == "" {
		return Accepted{}, errEmptyMessage
	}
	if utf8.RuneCountInString(text) > MaxMessageLength {
		return Accepted{}, errLongMessage
	}
	// A client that names only the reply gets the same protection from repeats.
	chosenReply := ask.ReplyID
	if ask.MessageID != uuid.Nil {
		chosenReply = uuid.Nil
	}
	ask.MessageID = cmp.Or(ask.MessageID, uuid.New())
	return s.accept(ctx, ask, cmp.Or(chosenReply, ask.MessageID), earlierModel, func(tx *database.Tx, c locked, model string) {
		if !parent.Given {
			parent.ID = c.LeafID
		}
		tx.Last(`INSERT INTO messages (id, conversation_id, parent_id, role, status, model) VALUES ($1, $2, $3, 'user', 'done', $4)`,
			ask.MessageID, c.ID, parent.ID, model)
		tx.Last(`INSERT INTO message_parts (message_id, position, step, type, text) VALUES ($1, 0, 0, 'text', $2)`, ask.MessageID, text)
		if c.LeafID == nil {
			tx.Last(`UPDATE conversations SET title = $2 WHERE id = $1 AND title = ''`, c.ID, titleFrom(text))
		}
		s.Events.Append(tx, c.UserID, event.MessageUpdated, ask.MessageID)
	})
}

// accept queues a reply to ask.MessageID, after what addQuestion stores.
// If a message with the id key is there already, the request is a repeat, and gets the first one's answer.
func (s *Store) accept(ctx context.Context, ask Ask, key uuid.UUID, earlierModel string, addQuestion func(*database.Tx, locked, string)) (Accepted, error) {
	accepted := Accepted{ID: ask.MessageID, ReplyID: cmp.Or(ask.ReplyID, uuid.New())}
	model, err := ask.ChooseModel(ctx, earlierModel)
	if err == nil {
		err = s.change(ctx, ask.UserID, ask.ConversationID, func(tx *database.Tx, c locked) error {
			var queued int
			if err := tx.QueryRow(ctx, `SELECT count(*) FROM messages WHERE conversation_id = $1 AND `+unfinished, c.ID).Scan(&queued); err != nil {
				return fmt.Errorf("count queued replies: %w", err)
			}
			if queued >= maxQueued {
				return errQueueFull
			}
			addQuestion(tx, c, model)
			tx.Last(`INSERT INTO messages (id, conversation_id, parent_id, role, status, model) VALUES ($1, $2, $3, 'assistant', 'pending', $4)`,
				accepted.ReplyID, c.ID, accepted.ID, model)
			tx.Last(`UPDATE conversations SET leaf_id = $2, model = $3, unread = false, updated_at = now() WHERE id = $1`, c.ID, accepted.ReplyID, model)
			s.Events.Append(tx, c.UserID, event.MessageUpdated, accepted.ReplyID)
			s.Outbox.Add(tx, outbox.WakeConversation, c.ID)
			return nil
		})
	}
	if err == nil {
		return accepted, nil
	}
	if database.IsDuplicate(err) {
		err = errIDTaken
	}
	return database.One[Accepted](ctx, s.DB, err, `
		SELECT parent_id, id FROM messages WHERE conversation_id = $1 AND role = 'assistant' AND $2 IN (id, parent_id)
		ORDER BY seq LIMIT 1`, ask.ConversationID, key)
}
