package search

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"planchat/internal/database"
)

const (
	// recentMessages are read through before the index is asked. A common word fills its page among them,
	// and the index would list all its places in order to sort them.
	recentMessages = 2000
	// keyLength is that of the SQL function search_keys.
	keyLength = 3
)

// findMessages returns the ids of the user's newest messages that match, up to limit.
func (x *Index) findMessages(ctx context.Context, userID uuid.UUID, t terms, limit int) ([]uuid.UUID, error) {
	if _, err := x.indexNewest(ctx, &userID); err != nil {
		return nil, err
	}
	var containsAll strings.Builder
	for i := range t {
		fmt.Fprintf(&containsAll, ` AND strpos(folded, ($3::text[])[%d]) > 0`, i+1)
	}
	among := func(candidates string, parameter any) ([]uuid.UUID, error) {
		return database.Column[uuid.UUID](ctx, x.DB, `
			SELECT message_id FROM (SELECT * FROM search_texts WHERE `+candidates+`) candidates
			WHERE user_id = $1`+containsAll.String()+` ORDER BY seq DESC LIMIT $2`, userID, limit, []string(t), parameter)
	}
	found, err := among(`user_id = $1 ORDER BY seq DESC LIMIT $4`, recentMessages)
	if err != nil || len(found) == limit {
		return found, err
	}
	return among(`search_keys(user_id, folded) @@ $4::text::tsquery OFFSET 0`, t.keys(userID))
}

// keys returns the tsquery for the user's texts that may match.
func (t terms) keys(userID uuid.UUID) string {
	var keys, letters []string
	for _, term := range t {
		runes := []rune(term)
		switch {
		case len(term) == 1 && 'a' <= term[0] && term[0] <= 'z':
			letters = append(letters, quoted(term)+":*")
		case len(runes) < keyLength:
			keys = append(keys, quoted(term)+":*")
		}
		for end := keyLength; end <= len(runes); end++ {
			keys = append(keys, quoted(string(runes[end-keyLength:end])))
		}
	}
	// A lone letter begins many keys and rules out few texts, so it is asked for only if there is nothing else.
	if len(keys) == 0 {
		keys = letters
	}
	slices.Sort(keys)
	return fmt.Sprintf("' %s' & (' unindexed' | %s)", userID, strings.Join(slices.Compact(keys), " & "))
}

var lexemeEscapes = strings.NewReplacer(`\`, `\\`, `'`, `''`)

func quoted(key string) string { return "'" + lexemeEscapes.Replace(key) + "'" }

// messageHits describes messages of the user, the newest first.
func (x *Index) messageHits(ctx context.Context, userID uuid.UUID, t terms, ids []uuid.UUID) ([]SearchHit, error) {
	messages, err := database.All[struct {
		ID, ConversationID uuid.UUID
		Title, Role, Text  string
		At                 time.Time
	}](ctx, x.DB, `
		SELECT m.id, c.id, c.title, m.role, `+messageText+`, m.created_at
		FROM messages m, LATERAL (SELECT id, title, user_id FROM conversations WHERE id = m.conversation_id LIMIT 1) c
		WHERE m.id = ANY($1) AND c.user_id = $2 ORDER BY m.seq DESC`, ids, userID)
	hits := make([]SearchHit, len(messages))
	for i, m := range messages {
		hits[i] = t.hit(Message, named{m.ID, m.Title, m.Text, m.At})
		hits[i].ConversationID, hits[i].Role, hits[i].TitleHighlights = &m.ConversationID, m.Role, []Highlight{}
	}
	return hits, err
}
