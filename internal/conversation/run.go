package conversation

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/event"
	"planchat/internal/file"
	"planchat/internal/tool"
)

// RunJob is a step of a pipeline's run. Its conversation is in no list, and only its run can change it.
type RunJob struct {
	// ID becomes the conversation's.
	ID, UserID, RunID uuid.UUID
	Title, Model      string
	Tools             tool.Choice
	KnowledgeBaseIDs  []uuid.UUID
	Prompt            string
	Workbook          file.File
}

// BeginRunStep stores a step's conversation with its prompt and its workbook. The end of each reply in it wakes the run.
func (s *Store) BeginRunStep(ctx context.Context, tx *database.Tx, job RunJob) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO conversations (id, user_id, run_id, title, title_source, model, tools, knowledge_base_ids) VALUES ($1, $2, $3, $4, 'user', $5, $6, $7)`,
		job.ID, job.UserID, job.RunID, job.Title, job.Model, job.Tools, job.KnowledgeBaseIDs)
	if err != nil {
		return fmt.Errorf("add a step's conversation: %w", err)
	}
	s.tell(tx, locked{ID: job.ID, UserID: job.UserID, RootID: job.ID}, job.Prompt, job.Workbook)
	return nil
}

// TellRunStep sends a step one more message, for this model to answer. With no text, it sends the last one again.
func (s *Store) TellRunStep(ctx context.Context, tx *database.Tx, userID, id uuid.UUID, model, text string) error {
	c, err := lockRoot(ctx, tx, userID, id)
	if err == nil && text == "" {
		err = tx.QueryRow(ctx, `SELECT text FROM message_parts WHERE message_id = (SELECT parent_id FROM messages WHERE id = $1) AND position = 0`, c.LeafID).Scan(&text)
	}
	if err != nil {
		return err
	}
	tx.Last(`UPDATE conversations SET model = $2, asked_at = clock_timestamp() WHERE id = $1`, id, model)
	s.tell(tx, c, text)
	return nil
}

// StopRunStep is [Store.Stop] for a step.
func (s *Store) StopRunStep(ctx context.Context, tx *database.Tx, userID, id uuid.UUID) error {
	c, err := lockRoot(ctx, tx, userID, id)
	if err != nil {
		return err
	}
	return s.stopWithWorkers(ctx, tx, c)
}

func (s *Store) tell(tx *database.Tx, c locked, text string, files ...file.File) {
	messageID, replyID := uuid.New(), uuid.New()
	tx.Last(`INSERT INTO messages (id, conversation_id, parent_id, role, status) VALUES ($1, $2, $3, 'user', 'done')`, messageID, c.ID, c.LeafID)
	tx.Last(`INSERT INTO message_parts (message_id, position, step, type, text) VALUES ($1, 0, 0, 'text', $2)`, messageID, text)
	attachFiles(tx, c.ID, messageID, files)
	s.Events.Append(tx, c.UserID, event.MessageUpdated, messageID)
	s.queueReply(tx, c, replyID, messageID, replyID, tool.FromPipeline)
}
