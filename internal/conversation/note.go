package conversation

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"planchat/internal/cleantext"
	"planchat/internal/database"
)

// Note leaves text for the model, which gets it with the user's next message and as no word of theirs.
// It replaces a waiting note with the same key, and "" takes that one back. The caller has checked whose conversation it is.
func Note(tx *database.Tx, conversationID uuid.UUID, key, text string) {
	if text == "" {
		tx.Last(`DELETE FROM conversation_notes WHERE conversation_id = $1 AND key = $2`, conversationID, key)
		return
	}
	tx.Last(`
		INSERT INTO conversation_notes (conversation_id, key, text) VALUES ($1, $2, $3)
		ON CONFLICT (conversation_id, key) DO UPDATE SET text = $3`, conversationID, key, cleantext.Clean(text))
}

// NoteWaits reports whether the model has yet to get a note.
func NoteWaits(ctx context.Context, q database.Querier, conversationID uuid.UUID, key string) (waits bool, err error) {
	err = q.QueryRow(ctx, `SELECT EXISTS (SELECT FROM conversation_notes WHERE conversation_id = $1 AND key = $2)`, conversationID, key).Scan(&waits)
	if err != nil {
		return false, fmt.Errorf("look for a note: %w", err)
	}
	return waits, nil
}

// attachNotes moves the waiting notes behind a new message's parts. Another version of a message also gets those of the last one.
func attachNotes(tx *database.Tx, conversationID, messageID uuid.UUID, parentID *uuid.UUID) {
	tx.Last(`
		WITH taken AS (DELETE FROM conversation_notes WHERE conversation_id = $1 RETURNING key, text),
		notes AS (
			SELECT position, '' AS key, text FROM message_parts WHERE type = 'note' AND message_id = (
				SELECT id FROM messages
				WHERE conversation_id = $1 AND (parent_id = $3 OR parent_id IS NULL AND $3 IS NULL) AND id <> $2 ORDER BY seq DESC LIMIT 1)
			UNION ALL SELECT NULL, key, text FROM taken)
		INSERT INTO message_parts (message_id, position, step, type, text)
		SELECT $2, (SELECT max(position) FROM message_parts WHERE message_id = $2) + row_number() OVER (ORDER BY position, key), 0, 'note', text FROM notes`,
		conversationID, messageID, parentID)
}
