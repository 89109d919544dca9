// Package artifact keeps what the assistant shows beside a conversation: documents, spreadsheets, diagrams and pages.
//
// An artifact has a name within its conversation, and versions that never change. A page also has a key-value store,
// which outlives its versions. Every change first locks the artifact's row, and that query holds the owner's id.
package artifact

import (
	"context"
	"strings"
	"time"

	"github.com/google/uuid"

	"planchat/internal/conversation"
	"planchat/internal/database"
	"planchat/internal/event"
	"planchat/internal/problem"
)

// Kind says what an artifact's content is.
type Kind string

// The kinds.
const (
	Markdown Kind = "markdown"
	// Spreadsheet is CSV with a header row.
	Spreadsheet Kind = "spreadsheet"
	Mermaid     Kind = "mermaid"
	HTML        Kind = "html"
)

// ErrNotFound is also the answer for someone else's artifact.
var ErrNotFound = problem.Missing("artifact")

// Store holds the artifacts.
type Store struct {
	DB     *database.DB
	Events *event.Log
	// CheckHandler, if set, refuses a handler that could never run.
	CheckHandler func(ctx context.Context, source string) error
	// ShowWait is how long artifact_publish waits to hear from a browser whether a page or diagram works.
	ShowWait time.Duration
}

// Artifact is an artifact as it is now, without its content.
type Artifact struct {
	ID             uuid.UUID         `json:"id" format:"uuid"`
	ConversationID uuid.UUID         `json:"conversation_id" format:"uuid"`
	Name           string            `json:"name"`
	Kind           Kind              `json:"kind" enum:"markdown,spreadsheet,mermaid,html"`
	Title          string            `json:"title"`
	Version        int               `json:"version" doc:"The number of the newest."`
	HasHandler     bool              `json:"has_handler"`
	History        []ArtifactHistory `json:"history" doc:"Its versions, oldest first."`
	UpdatedAt      time.Time         `json:"updated_at"`
}

// ArtifactHistory says who made a version, and when.
type ArtifactHistory struct { //nolint:revive // The name is that of its schema in the API.
	Number    int        `json:"number"`
	CallID    *uuid.UUID `json:"call_id" format:"uuid" nullable:"true" doc:"The assistant's call that made it. Null on the user's own."`
	CreatedAt time.Time  `json:"created_at"`
}

// Version is an artifact's content at one time.
type Version struct {
	Number  int      `json:"number"`
	Title   string   `json:"title"`
	Content string   `json:"content"`
	Handler string   `json:"handler" doc:"A page's JavaScript that runs on the server, or empty."`
	Errors  []string `json:"errors" doc:"What went wrong when it was shown."`
}

const selectArtifacts = `
	SELECT id, conversation_id, name, kind, title, version,
		(SELECT handler <> '' FROM artifact_versions WHERE artifact_id = a.id AND number = a.version),
		(SELECT json_agg(json_build_object('number', number, 'call_id', call_id, 'created_at', created_at) ORDER BY number)
			FROM artifact_versions WHERE artifact_id = a.id),
		updated_at
	FROM artifacts a WHERE user_id = $1 AND `

// Get returns one of the user's artifacts.
func (s *Store) Get(ctx context.Context, userID, id uuid.UUID) (Artifact, error) {
	return database.One[Artifact](ctx, s.DB, ErrNotFound, selectArtifacts+`id = $2`, userID, id)
}

// GetAll returns those of ids that are the user's artifacts.
func (s *Store) GetAll(ctx context.Context, userID uuid.UUID, ids []uuid.UUID) ([]Artifact, error) {
	return database.All[Artifact](ctx, s.DB, selectArtifacts+`id = ANY($2)`, userID, ids)
}

// List returns all artifacts of one of the user's conversations, the last changed first.
func (s *Store) List(ctx context.Context, userID, conversationID uuid.UUID) ([]Artifact, error) {
	found, err := database.All[Artifact](ctx, s.DB, selectArtifacts+`conversation_id = $2 ORDER BY updated_at DESC, id`, userID, conversationID)
	if err == nil && len(found) == 0 {
		_, err = database.One[struct{}](ctx, s.DB, conversation.ErrNotFound, `SELECT FROM conversations WHERE id = $1 AND user_id = $2`, conversationID, userID)
	}
	return found, err
}

// Version returns a version of one of the user's artifacts. Number 0 is the newest.
func (s *Store) Version(ctx context.Context, userID, id uuid.UUID, number int) (Version, error) {
	return readVersion(ctx, s.DB, userID, id, number)
}

func readVersion(ctx context.Context, q database.Querier, userID, id uuid.UUID, number int) (Version, error) {
	return database.One[Version](ctx, q, problem.Missing("version"), `
		SELECT v.number, v.title, v.content, v.handler, coalesce(v.errors, '{}')
		FROM artifacts a JOIN artifact_versions v ON v.artifact_id = a.id AND v.number = coalesce(nullif($3::bigint, 0), a.version)
		WHERE a.id = $1 AND a.user_id = $2`, id, userID, number)
}

// locked is an artifact while a transaction holds its row.
type locked struct {
	ID, UserID, ConversationID uuid.UUID
	Name                       string
	Kind                       Kind
	Version                    int
}

const lockedColumns = `id, user_id, conversation_id, name, kind, version`

func lock(ctx context.Context, tx *database.Tx, userID, id uuid.UUID) (locked, error) {
	return database.One[locked](ctx, tx, ErrNotFound, `SELECT `+lockedColumns+` FROM artifacts WHERE id = $1 AND user_id = $2 FOR NO KEY UPDATE`, id, userID)
}

// change runs fn with one of the user's artifacts locked.
func (s *Store) change(ctx context.Context, userID, id uuid.UUID, fn func(*database.Tx, locked) error) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		a, err := lock(ctx, tx, userID, id)
		if err != nil {
			return err
		}
		return fn(tx, a)
	})
}

// The keys of the notes that the model gets about an artifact.
func (a locked) editNote() string   { return "artifact-edit/" + a.Name }
func (a locked) errorsNote() string { return "artifact-errors/" + a.Name }

// canonicalName makes "Sales Report", "sales_report" and "sales-report" one artifact.
func canonicalName(name string) string {
	return strings.Join(strings.Fields(strings.NewReplacer("_", " ", "-", " ", "\x00", "").Replace(strings.ToLower(name))), "-")
}
