// Package workspace keeps what a user sets up for their chats: projects, assistants, prompts and their own defaults.
//
// Each change commits with an event, so that the user's other tabs follow. What belongs to another user is never found.
package workspace

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/event"
	"planchat/internal/problem"
)

// maxEach is how many projects, assistants and prompts a user can have, of each.
const maxEach = 1000

// owned is the owner check of every query here: $1 is the user, and the table is called t.
const owned = `t.user_id = $1`

// Store keeps workspaces.
type Store struct {
	DB     *database.DB
	Events *event.Log
}

// Kind is one sort of thing in a workspace.
type Kind struct {
	noun, table      string
	changed, deleted event.Type
}

// The kinds.
var (
	Projects   = Kind{"project", "projects", event.ProjectChanged, event.ProjectDeleted}
	Assistants = Kind{"assistant", "assistants", event.AssistantChanged, event.AssistantDeleted}
	Prompts    = Kind{"prompt", "prompts", event.PromptChanged, event.PromptDeleted}
)

func (k Kind) missing() error { return problem.Missing(k.noun) }

// Hold checks that the user has the thing, and keeps it from being deleted until q's transaction ends. A nil id passes.
func (k Kind) Hold(ctx context.Context, q database.Querier, userID uuid.UUID, id *uuid.UUID) error {
	if id == nil {
		return nil
	}
	_, err := database.One[struct{ ID uuid.UUID }](ctx, q, k.missing(), `SELECT id FROM `+k.table+` t WHERE `+owned+` AND id = $2 FOR KEY SHARE`, userID, id)
	return err
}

// Delete removes a thing. The chats of a project or an assistant stay.
func (s *Store) Delete(ctx context.Context, kind Kind, userID, id uuid.UUID) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		s.Events.Append(tx, userID, kind.deleted, id)
		_, err := database.One[struct{ ID uuid.UUID }](ctx, tx, kind.missing(), `DELETE FROM `+kind.table+` t WHERE `+owned+` AND id = $2 RETURNING id`, userID, id)
		return err
	})
}

// write runs a statement about one thing, whose first parameters are the user and the id, and announces the change.
func (s *Store) write(ctx context.Context, tx *database.Tx, kind Kind, userID, id uuid.UUID, sql string, args ...any) error {
	written, err := tx.Exec(ctx, sql, append([]any{userID, id}, args...)...)
	if err != nil {
		return fmt.Errorf("write a %s: %w", kind.noun, err)
	}
	if written.RowsAffected() == 0 {
		return kind.missing()
	}
	s.Events.Append(tx, userID, kind.changed, id)
	return nil
}

// checkRoom refuses one more of a kind than a user can have.
func (k Kind) checkRoom(ctx context.Context, q database.Querier, userID uuid.UUID) error {
	var count int
	if err := q.QueryRow(ctx, `SELECT count(*) FROM `+k.table+` t WHERE `+owned, userID).Scan(&count); err != nil {
		return fmt.Errorf("count %s: %w", k.table, err)
	}
	if count >= maxEach {
		return problem.New(problem.Conflict, "workspace_full", "You can have at most %d %s. Delete one first.", maxEach, k.table)
	}
	return nil
}
