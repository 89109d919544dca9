package search

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"planchat/internal/database"
)

// batchSize is how many entries of the backlog one statement indexes.
const batchSize = 200

// messageText is what the message m says, without reasoning and tool calls.
const messageText = `coalesce((SELECT string_agg(text, ' ' ORDER BY position) FROM message_parts WHERE message_id = m.id AND type = 'text'), '')`

// CatchUp indexes the backlog of all users. Any number of processes may do so at once.
func (x *Index) CatchUp(ctx context.Context) error {
	for {
		if indexed, err := x.indexNewest(ctx, nil); err != nil || indexed < batchSize {
			return err
		}
	}
}

// indexNewest indexes a batch of one user's backlog, or of everyone's, and returns how many entries it took off.
func (x *Index) indexNewest(ctx context.Context, userID *uuid.UUID) (int, error) {
	entries, err := database.All[struct {
		ID        int64
		MessageID uuid.UUID
		// Text is nil where the user can't open the conversation as a chat.
		Text *string
	}](ctx, x.DB, `
		SELECT b.id, m.id, CASE WHEN m.is_chat THEN `+messageText+` END FROM search_backlog b, LATERAL (
			SELECT m.id, c.user_id, `+isChat+` AS is_chat FROM messages m JOIN conversations c ON c.id = m.conversation_id WHERE m.id = b.message_id LIMIT 1) m
		WHERE $1::uuid IS NULL OR m.user_id = $1 ORDER BY b.id DESC LIMIT $2`, userID, batchSize)
	if err != nil || len(entries) == 0 {
		return 0, err
	}
	ids, messageIDs, texts := make([]int64, len(entries)), make([]uuid.UUID, len(entries)), make([]*string, len(entries))
	for i, entry := range entries {
		ids[i], messageIDs[i] = entry.ID, entry.MessageID
		if entry.Text != nil {
			texts[i] = new(Fold(*entry.Text))
		}
	}
	// What is being deleted is skipped, since waiting for it could deadlock.
	// A message only gains text, so of two readings the longer is the later.
	var taken int
	err = x.DB.QueryRow(ctx, `
		WITH taken AS (
			SELECT e.*, m.seq, m.user_id FROM unnest($1::bigint[], $2::uuid[], $3::text[]) AS e (id, message_id, folded), LATERAL (
				SELECT m.seq, c.user_id FROM messages m JOIN conversations c ON c.id = m.conversation_id JOIN users u ON u.id = c.user_id
				WHERE m.id = e.message_id FOR KEY SHARE OF m, u SKIP LOCKED) m
		), indexed AS (
			INSERT INTO search_texts AS stored (message_id, user_id, seq, folded)
			SELECT DISTINCT ON (seq) message_id, user_id, seq, folded FROM taken WHERE folded IS NOT NULL ORDER BY seq
			ON CONFLICT (message_id) DO UPDATE SET folded = excluded.folded WHERE octet_length(excluded.folded) > octet_length(stored.folded)
		), cleared AS (
			DELETE FROM search_backlog WHERE id = ANY (ARRAY(SELECT id FROM search_backlog WHERE id = ANY (ARRAY(SELECT id FROM taken)) FOR UPDATE SKIP LOCKED)))
		SELECT count(*) FROM taken`, ids, messageIDs, texts).Scan(&taken)
	if err != nil {
		return 0, fmt.Errorf("index messages: %w", err)
	}
	return taken, nil
}
