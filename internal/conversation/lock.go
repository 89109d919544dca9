package conversation

import (
	"context"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/event"
)

// locked is a conversation or a worker, as it is while a transaction holds the conversation's row.
type locked struct {
	ID, UserID uuid.UUID
	LeafID     *uuid.UUID
	// RootID is the conversation that the user sees.
	RootID uuid.UUID
	// ShownInID is the reply that spawned a worker.
	ShownInID *uuid.UUID
	// RunID is set on a step of a pipeline's run.
	RunID *uuid.UUID
}

const workerLockColumns = `c.id, c.user_id, c.leaf_id, w.conversation_id, w.reply_id, c.run_id`

func (c locked) isWorker() bool { return c.ID != c.RootID }

// change runs fn with one of the user's conversations locked, and announces that it has changed.
func (s *Store) change(ctx context.Context, userID, id uuid.UUID, fn func(*database.Tx, locked) error) error {
	return s.changeAgent(ctx, userID, id, func(tx *database.Tx, c locked) error {
		if c.isWorker() || c.RunID != nil {
			return ErrNotFound
		}
		return fn(tx, c)
	})
}

// changeAgent is [Store.change] for a conversation, a worker or a run's step.
func (s *Store) changeAgent(ctx context.Context, userID, id uuid.UUID, fn func(*database.Tx, locked) error) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		c, err := lockRoot(ctx, tx, userID, id)
		if err == nil && c.ID != id {
			c, err = database.One[locked](ctx, tx, ErrNotFound, `SELECT `+workerLockColumns+` FROM conversations c JOIN workers w USING (id) WHERE id = $1`, id)
		}
		if err != nil {
			return err
		}
		if err := fn(tx, c); err != nil {
			return err
		}
		if c.isWorker() {
			s.announceWorker(tx, c)
		}
		s.Events.Append(tx, userID, event.ConversationUpdated, c.RootID)
		return nil
	})
}

// lockRoot locks the conversation that id is, or belongs to.
func lockRoot(ctx context.Context, tx *database.Tx, userID, id uuid.UUID) (locked, error) {
	return database.One[locked](ctx, tx, ErrNotFound, `
		SELECT id, user_id, leaf_id, id, NULL::uuid, run_id FROM conversations
		WHERE id = (SELECT coalesce(parent_id, id) FROM conversations WHERE id = $1 AND user_id = $2) FOR NO KEY UPDATE`, id, userID)
}

func (s *Store) announceWorker(tx *database.Tx, worker locked) {
	tx.Last(`UPDATE messages SET revision = revision + 1 WHERE id = $1`, worker.ShownInID)
	s.Events.Append(tx, worker.UserID, event.MessageUpdated, *worker.ShownInID)
}
