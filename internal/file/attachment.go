package file

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"
	"golang.org/x/text/unicode/norm"

	"planchat/internal/cleantext"
	"planchat/internal/database"
	"planchat/internal/problem"
	"planchat/internal/tool"
)

// HandlePrefix and a file's id make its handle.
const HandlePrefix = "attachment://"

// Handle is how a model names the file. It never changes.
func (f File) Handle() string { return HandlePrefix + f.ID.String() }

// ForMessage returns the files that a user attaches to a message, each once, if they are the user's and within the limits.
func (s *Store) ForMessage(ctx context.Context, userID uuid.UUID, ids []uuid.UUID) ([]File, error) {
	files, images := []File{}, 0
	for _, id := range ids {
		if slices.ContainsFunc(files, func(file File) bool { return file.ID == id }) {
			continue
		} else if len(files) == s.Limits.PerMessage {
			return nil, problem.New(problem.Invalid, "too_many_files", "A message can have at most %d files.", s.Limits.PerMessage)
		}
		file, err := s.Get(ctx, userID, id)
		if err == nil {
			file, err = s.Examine(ctx, userID, file)
		}
		if err != nil {
			return nil, err
		}
		if files = append(files, file); file.Kind == Image {
			images++
		}
	}
	if images > s.Limits.ImagesPerMessage {
		return nil, problem.New(problem.Invalid, "too_many_images", "A message can have at most %d images.", s.Limits.ImagesPerMessage)
	}
	return files, nil
}

// Hold makes a file an attachment of a conversation, as part of the transaction that stores its message.
func Hold(tx *database.Tx, conversationID, messageID, fileID uuid.UUID) {
	tx.Last(`INSERT INTO conversation_files (conversation_id, message_id, file_id) VALUES ($1, $2, $3)`, conversationID, messageID, fileID)
}

// Attach makes what a call returns an attachment of its conversation. The same call again, with the same file, adds nothing.
func (s *Store) Attach(ctx context.Context, call tool.Call, name string, content []byte) (File, error) {
	sum := sha256.Sum256(content)
	id, err := s.Add(ctx, New{
		ID: uuid.NewSHA1(call.ID, append(sum[:], name...)), UserID: call.UserID, ConversationID: call.ConversationID, Name: name, Content: content,
	})
	if err != nil {
		return File{}, err
	}
	if call.ReplyID == uuid.Nil { // No model has made the call, so none is told of the file.
		return s.Get(ctx, call.UserID, id)
	}
	if _, err := s.DB.Exec(ctx, `UPDATE conversation_files SET message_id = $3, call_id = $4 WHERE file_id = $1 AND conversation_id = $2 AND message_id IS NULL`,
		id, call.ConversationID, call.ReplyID, call.ID); err != nil {
		return File{}, fmt.Errorf("attach a file: %w", err)
	}
	return s.Get(ctx, call.UserID, id)
}

// Attachment is a file in a conversation.
type Attachment struct {
	File
	// Outline says what a spreadsheet holds, once it has been read.
	Outline  string
	FromTool bool
}

// Attachments lists the files of the branch that the caller is on, oldest first, with those that workers' tools returned.
// A worker is on its conversation's active branch.
func (s *Store) Attachments(ctx context.Context, caller tool.Caller) ([]Attachment, error) {
	return database.All[Attachment](ctx, s.DB, `
		WITH RECURSIVE branch AS (
			SELECT id, parent_id FROM messages WHERE id = coalesce(
				(SELECT id FROM messages WHERE id = $3 AND conversation_id = $2), (SELECT leaf_id FROM conversations WHERE id = $2))
			UNION ALL
			SELECT up.* FROM branch, LATERAL (SELECT id, parent_id FROM messages WHERE id = branch.parent_id LIMIT 1) up)
		SELECT `+columns+`, f.outline, bool_and(held.call_id IS NOT NULL)
		FROM conversation_files held JOIN files f ON f.id = held.file_id JOIN messages m ON m.id = held.message_id
		WHERE held.conversation_id = $2 AND f.user_id = $1 AND (m.conversation_id <> $2 OR m.id IN (SELECT id FROM branch))
		GROUP BY f.id ORDER BY min(held.seq)`, caller.UserID, caller.ConversationID, caller.ReplyID)
}

// Resolve finds a file of the caller's conversation by its handle or its id, or else the newest attachment of that name.
func (s *Store) Resolve(ctx context.Context, caller tool.Caller, reference string) (File, error) {
	folded := func(name string) string { return strings.ToLower(norm.NFC.String(cleantext.Line(name))) }
	wanted := strings.TrimPrefix(folded(reference), HandlePrefix)
	missing := tool.Invalid("This conversation has no attachment %q. Name one by its handle, which starts with %s.", cleantext.Shorten(cleantext.Line(reference), 100), HandlePrefix)
	if id, err := uuid.Parse(wanted); err == nil {
		return database.One[File](ctx, s.DB, missing, `
			SELECT `+columns+` FROM files f WHERE id = $1 AND user_id = $2
			AND EXISTS (SELECT FROM conversation_files WHERE file_id = $1 AND conversation_id = $3)`, id, caller.UserID, caller.ConversationID)
	}
	all, err := s.Attachments(ctx, caller)
	if err != nil {
		return File{}, err
	}
	for _, attachment := range slices.Backward(all) {
		if folded(attachment.Name) == wanted {
			return attachment.File, nil
		}
	}
	return File{}, missing
}
