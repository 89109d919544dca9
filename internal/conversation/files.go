package conversation

import (
	"strings"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/file"
)

// fileKindsColumn is part of the claim, so that a chat with no files pays no query for them.
const fileKindsColumn = `array(
	SELECT DISTINCT (SELECT kind FROM files WHERE id = held.file_id) FROM conversation_files held
	WHERE held.conversation_id = coalesce(c.parent_id, c.id) AND held.message_id IS NOT NULL)`

// attachFiles adds parts after a message's text.
func attachFiles(tx *database.Tx, conversationID, messageID uuid.UUID, files []file.File) {
	for _, attached := range files {
		file.Hold(tx, conversationID, messageID, attached.ID)
		tx.Last(`
			INSERT INTO message_parts (message_id, position, step, type, text, file)
			SELECT $1, max(position) + 1, 0, 'file', '', $2 FROM message_parts WHERE message_id = $1`, messageID, attached)
	}
}

// textOrNames is what stands for a message where only text will do: in a title, or as an answer.
func textOrNames(text string, files []file.File) string {
	if strings.TrimSpace(text) != "" {
		return text
	}
	names := make([]string, len(files))
	for i, attached := range files {
		names[i] = attached.Name
	}
	return strings.Join(names, ", ")
}
