package api_test

import (
	"planchat/internal/apptest"
)

// storePage gives a conversation a page without a turn, and returns its id.
func storePage(app *apptest.App, userID, conversationID, content string) string {
	return apptest.Value[string](app, `
		WITH a AS (
			INSERT INTO artifacts (id, user_id, conversation_id, name, kind, version) VALUES (gen_random_uuid(), $1, $2, $3, 'html', 1) RETURNING id)
		INSERT INTO artifact_versions (artifact_id, number, title, content, handler) SELECT id, 1, $3, $3, '' FROM a RETURNING artifact_id::text`,
		userID, conversationID, content)
}
