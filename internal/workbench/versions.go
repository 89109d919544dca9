package workbench

import (
	"context"
	"crypto/sha256"
	"errors"

	"github.com/google/uuid"

	"planchat/internal/cleantext"
	"planchat/internal/database"
	"planchat/internal/file"
	"planchat/internal/tool"
)

// keptVersions is how many of one reply's versions are kept, for undoing. Its last is kept as long as the conversation.
const keptVersions = 5

var (
	errOvertaken = errors.New("another agent has edited the workbook meanwhile")
	errNone      = errors.New("no such edit")
)

// version is a state of an attached spreadsheet. Seq is 0 for the attachment itself.
type version struct {
	Seq, Previous    int64
	SourceID, FileID uuid.UUID
}

// Current returns the newest version of a spreadsheet that is attached to a conversation, or its own id if it was not edited.
func Current(ctx context.Context, q database.Querier, conversationID, fileID uuid.UUID) (id uuid.UUID, err error) {
	err = q.QueryRow(ctx, `
		SELECT coalesce((SELECT file_id FROM sheet_edits WHERE conversation_id = $1 AND source_id = $2 AND file_id IS NOT NULL ORDER BY seq DESC LIMIT 1), $2)`,
		conversationID, fileID).Scan(&id)
	return id, err
}

// current is the newest version on the caller's branch. A worker is on its conversation's active branch.
func current(ctx context.Context, q database.Querier, caller tool.Caller, sourceID uuid.UUID) (version, error) {
	v, err := database.One[version](ctx, q, errNone, `
		WITH RECURSIVE branch AS (
			SELECT id, parent_id FROM messages WHERE id = coalesce(
				(SELECT id FROM messages WHERE id = $3 AND conversation_id = $1), (SELECT leaf_id FROM conversations WHERE id = $1))
			UNION ALL
			SELECT up.* FROM branch, LATERAL (SELECT id, parent_id FROM messages WHERE id = branch.parent_id LIMIT 1) up)
		SELECT seq, previous, source_id, file_id FROM sheet_edits
		WHERE conversation_id = $1 AND source_id = $2 AND file_id IS NOT NULL
			AND (message_id IN (SELECT id FROM branch) OR message_id = (SELECT reply_id FROM workers WHERE id = $4))
		ORDER BY seq DESC LIMIT 1`, caller.ConversationID, sourceID, caller.ReplyID, caller.AgentID)
	if errors.Is(err, errNone) {
		return version{SourceID: sourceID, FileID: sourceID}, nil
	}
	return v, err
}

// sourcesOf returns the files' ids in order, with that of the attachment in place of a download's.
func (b *Bench) sourcesOf(ctx context.Context, conversationID uuid.UUID, files []file.File) ([]uuid.UUID, error) {
	ids := make([]uuid.UUID, len(files))
	for i, f := range files {
		ids[i] = f.ID
	}
	return database.Column[uuid.UUID](ctx, b.DB, `
		SELECT coalesce((
			SELECT source_id FROM sheet_edits e JOIN conversation_files held USING (call_id)
			WHERE held.file_id = given AND e.conversation_id = $1 LIMIT 1), given) AS source
		FROM unnest($2::uuid[]) given ORDER BY source`, conversationID, ids)
}

// resultOf returns what a call answered, if it has already made its edit.
func (b *Bench) resultOf(ctx context.Context, callID uuid.UUID) (result string, err error) {
	err = b.DB.QueryRow(ctx, `SELECT coalesce((SELECT result FROM sheet_edits WHERE call_id = $1), '')`, callID).Scan(&result)
	return result, err
}

func (b *Bench) store(ctx context.Context, call tool.Call, base version, name string, content []byte, result string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// From here on a stop would only leave a file that nothing holds.
	ctx, sum := context.WithoutCancel(ctx), sha256.Sum256(content)
	id, err := b.Files.Add(ctx, file.New{ID: uuid.NewSHA1(call.ID, sum[:]), UserID: call.UserID, Name: name, Content: content})
	if err != nil {
		return err
	}
	if err = b.advance(ctx, call, base, version{Previous: base.Seq, FileID: id}, result); err != nil {
		_, undone := b.DB.Exec(ctx, `DELETE FROM files WHERE id = $1 AND uses = 0`, id)
		return errors.Join(err, undone)
	}
	return nil
}

// advance makes next the current version, if base still is.
func (b *Bench) advance(ctx context.Context, call tool.Call, base, next version, result string) error {
	return b.DB.InTx(ctx, func(tx *database.Tx) error {
		if _, err := tx.Exec(ctx, `SELECT FROM conversations WHERE id = $1 FOR NO KEY UPDATE`, call.ConversationID); err != nil {
			return err
		}
		if now, err := current(ctx, tx, call.Caller, base.SourceID); err != nil {
			return err
		} else if now.Seq != base.Seq {
			return errOvertaken
		}
		if err := record(ctx, tx, call, base.SourceID, next.Previous, &next.FileID, result); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `
			UPDATE sheet_edits SET file_id = NULL WHERE seq IN (
				SELECT seq FROM sheet_edits WHERE conversation_id = $1 AND source_id = $2 AND file_id IS NOT NULL
					AND message_id = (SELECT message_id FROM sheet_edits WHERE call_id = $3)
				ORDER BY seq DESC OFFSET $4)`, call.ConversationID, base.SourceID, call.ID, keptVersions)
		return err
	})
}

func record(ctx context.Context, q database.Querier, call tool.Call, sourceID uuid.UUID, previous int64, fileID *uuid.UUID, result string) error {
	_, err := q.Exec(ctx, `
		INSERT INTO sheet_edits (call_id, conversation_id, message_id, source_id, previous, file_id, result)
		VALUES ($1, $2, coalesce((SELECT reply_id FROM workers WHERE id = $3), $4), $5, $6, $7, $8) ON CONFLICT DO NOTHING`,
		call.ID, call.ConversationID, call.AgentID, call.ReplyID, sourceID, previous, fileID, cleantext.Clean(result))
	return err
}

func (b *Bench) undo(ctx context.Context, call tool.Call) (tool.Result, error) {
	in, err := tool.Decode[struct {
		File string
		All  bool
	}](call)
	if err != nil {
		return tool.Result{}, err
	}
	base, err := b.find(ctx, call, in.File)
	if err != nil {
		return tool.Result{}, err
	}
	next, result := version{FileID: base.SourceID}, "The workbook is again as it was attached."
	if !in.All && base.Previous != 0 {
		result = "The last edit is undone."
		if next, err = database.One[version](ctx, b.DB, tool.Invalid("That version is no longer kept. With all, you can start again from the attachment."),
			`SELECT seq, previous, source_id, file_id FROM sheet_edits WHERE seq = $1 AND file_id IS NOT NULL`, base.Previous); err != nil {
			return tool.Result{}, err
		}
	}
	if err = b.advance(ctx, call, base, next, result); errors.Is(err, errOvertaken) {
		err = tool.Invalid("Another agent has just edited the workbook, so nothing was undone.")
	}
	return tool.Result{Text: result}, err
}
