package toolcall

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/tool"
)

// keepForPages stores what a result has for a view, or for the page that made the call.
func (c *Locked) keepForPages(result Result) {
	if result.Whole != nil {
		c.set(`whole_result = $2`, string(result.Whole))
	}
	if result.View == nil {
		return
	}
	sum := sha256.Sum256([]byte(result.View.HTML))
	hash := hex.EncodeToString(sum[:])
	c.set(`view = $2::jsonb || jsonb_build_object('hash', $3::text)`, result.View, hash)
	c.Tx.Last(`INSERT INTO view_documents VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, c.ConversationID, hash, result.View.HTML)
}

// Viewed is a call that has a view, short of the large parts.
type Viewed struct {
	ConversationID           uuid.UUID
	ServiceID, Service, Tool string
	View                     tool.View
}

// Viewed returns one of the user's calls, if it has a view.
func (s *Store) Viewed(ctx context.Context, userID, id uuid.UUID) (Viewed, error) {
	return database.One[Viewed](ctx, s.DB, ErrNotFound, `
		SELECT conversation_id, service_id, service, tool, view FROM tool_calls WHERE id = $1 AND user_id = $2 AND view IS NOT NULL`, id, userID)
}

// ViewContent is all that a view is drawn from.
type ViewContent struct {
	HTML      string          `json:"html"`
	Arguments json.RawMessage `json:"arguments"`
	Result    json.RawMessage `json:"result" doc:"As the service gave it: an MCP CallToolResult."`
	Failure   string          `json:"failure,omitempty" doc:"Why the view could not be fetched."`
}

// ViewContent returns the view of one of the user's calls, as it was when the call ended.
func (s *Store) ViewContent(ctx context.Context, userID, id uuid.UUID) (ViewContent, error) {
	return database.One[ViewContent](ctx, s.DB, ErrNotFound, `
		SELECT d.html, c.arguments::json, coalesce(c.whole_result, 'null')::json, coalesce(c.view->>'failure', '')
		FROM tool_calls c JOIN view_documents d ON d.conversation_id = c.conversation_id AND d.hash = c.view->>'hash'
		WHERE c.id = $1 AND c.user_id = $2`, id, userID)
}

// PageResult returns an ended call's result as an MCP CallToolResult.
// That of a read is then dropped: pages poll, and a repeated read is made again.
func (s *Store) PageResult(ctx context.Context, id uuid.UUID) (json.RawMessage, error) {
	found, err := database.One[struct{ Result json.RawMessage }](ctx, s.DB, ErrNotFound, `
		WITH dropped AS (UPDATE tool_calls SET whole_result = NULL, result = '', client_key = NULL WHERE id = $1 AND risk = 'read_only')
		SELECT coalesce(whole_result::json, json_build_object(
			'content', json_build_array(json_build_object('type', 'text', 'text', result)), 'isError', status <> 'done'))
		FROM tool_calls WHERE id = $1`, id)
	return found.Result, err
}
