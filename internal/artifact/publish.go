package artifact

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"

	"planchat/internal/cleantext"
	"planchat/internal/conversation"
	"planchat/internal/database"
	"planchat/internal/event"
	"planchat/internal/problem"
)

// The limits of artifacts.
const (
	MaxContentBytes = 1 << 20
	MaxHandlerBytes = 128 << 10
	maxVersions     = 500
	maxArtifacts    = 200
	maxNameLength   = 64
	maxTitleLength  = 120
)

// Draft is the assistant's next version of an artifact. What it leaves empty stays as it was.
type Draft struct {
	UserID, ConversationID uuid.UUID
	// CallID makes it safe to publish again: the same call gets the same version.
	CallID           uuid.UUID
	Name, Title      string
	Kind             Kind
	Content, Handler string
	// DropHandler takes the handler away.
	DropHandler bool
	Edits       []Edit
	// State is set together with the version.
	State Values
}

// Published names a version.
type Published struct {
	ID      uuid.UUID
	Name    string
	Kind    Kind
	Version int
}

func invalid(format string, args ...any) error {
	return problem.New(problem.Invalid, "artifact_invalid", format, args...)
}

// Publish stores a draft as the next version of the artifact with its name, or as the first of a new one.
func (s *Store) Publish(ctx context.Context, draft Draft) (published Published, err error) {
	draft.Name, draft.CallID = canonicalName(draft.Name), cmp.Or(draft.CallID, uuid.New())
	if draft.Name == "" || utf8.RuneCountInString(draft.Name) > maxNameLength {
		return published, invalid("A name has 1 to %d characters.", maxNameLength)
	}
	err = s.DB.InTx(ctx, func(tx *database.Tx) error {
		a, err := lockOrCreate(ctx, tx, draft)
		if err != nil {
			return err
		}
		published = Published{a.ID, a.Name, a.Kind, a.Version + 1}
		made, err := database.Column[int](ctx, tx, `SELECT number FROM artifact_versions WHERE artifact_id = $1 AND call_id = $2`, a.ID, draft.CallID)
		if err != nil || len(made) > 0 {
			published.Version = cmp.Or(made...)
			return err
		}
		next, err := s.revise(ctx, tx, a, draft)
		if err == nil && len(draft.State) > 0 {
			_, err = s.Change(ctx, tx, a.UserID, a.ID, func(Values) (Values, error) { return draft.State, nil })
		}
		if err != nil {
			return err
		}
		return s.addVersion(tx, a, next, &draft.CallID)
	})
	return published, err
}

func lockOrCreate(ctx context.Context, tx *database.Tx, draft Draft) (locked, error) {
	// A missing kind is refused below, once it is known that the artifact is new.
	a, err := database.One[locked](ctx, tx, conversation.ErrNotFound, `
		INSERT INTO artifacts (id, user_id, conversation_id, name, kind) SELECT $1, user_id, id, $4, $5 FROM conversations WHERE id = $2 AND user_id = $3
		ON CONFLICT (conversation_id, name) DO UPDATE SET version = artifacts.version
		RETURNING `+lockedColumns, uuid.New(), draft.ConversationID, draft.UserID, draft.Name, cmp.Or(draft.Kind, Markdown))
	switch {
	case err != nil:
		return a, err
	case a.Version > 0 && cmp.Or(draft.Kind, a.Kind) != a.Kind:
		return a, invalid("%q is of the kind %s. Give another kind another name.", a.Name, a.Kind)
	case a.Version > 0:
		return a, nil
	case draft.Kind == "" || draft.Content == "":
		return a, invalid("There is no artifact %q yet, so it needs its kind and its whole content.", a.Name)
	}
	var count int
	if err := tx.QueryRow(ctx, `SELECT count(*) FROM artifacts WHERE conversation_id = $1`, a.ConversationID).Scan(&count); err != nil {
		return a, fmt.Errorf("count artifacts: %w", err)
	}
	if count > maxArtifacts {
		return a, invalid("A conversation can have %d artifacts. Go on in a new one.", maxArtifacts)
	}
	return a, nil
}

// revise applies a draft to the newest version.
func (s *Store) revise(ctx context.Context, tx *database.Tx, a locked, draft Draft) (next Version, err error) {
	var last Version
	if a.Version > 0 {
		if last, err = readVersion(ctx, tx, a.UserID, a.ID, 0); err != nil {
			return next, err
		}
	}
	if draft.Content != "" {
		if unseen, err := conversation.NoteWaits(ctx, tx, a.ConversationID, a.editNote()); err != nil || unseen {
			return next, cmp.Or(err, invalid("The user has just changed %q, and this would undo that. Use artifact_read, then publish again.", a.Name))
		}
	}
	next = Version{
		Title:   cmp.Or(cleantext.Shorten(cleantext.Line(draft.Title), maxTitleLength), last.Title, a.Name),
		Content: cmp.Or(cleanText(draft.Content), last.Content),
		Handler: cmp.Or(strings.TrimSpace(cleanText(draft.Handler)), last.Handler),
	}
	if draft.DropHandler {
		next.Handler = ""
	}
	if err := next.apply(draft.Edits); err != nil {
		return next, err
	}
	switch {
	case next.Handler == last.Handler || next.Handler == "":
		return next, nil
	case a.Kind != HTML:
		return next, invalid("Only a page, of the kind html, can have a handler.")
	case len(next.Handler) > MaxHandlerBytes:
		return next, invalid("A handler can have at most %d kB.", MaxHandlerBytes>>10)
	case s.CheckHandler != nil:
		return next, s.CheckHandler(ctx, next.Handler)
	}
	return next, nil
}

// cleanText gives all text the same line ends, so that an edit finds what it looks for.
func cleanText(text string) string { return strings.ReplaceAll(cleantext.Clean(text), "\r\n", "\n") }

var (
	errEmpty    = problem.New(problem.Invalid, "artifact_empty", "An artifact can't be empty.")
	errTooLarge = problem.New(problem.TooLarge, "artifact_too_large", "An artifact can have at most %d MiB.", MaxContentBytes>>20)
)

func (s *Store) addVersion(tx *database.Tx, a locked, next Version, callID *uuid.UUID) error {
	switch {
	case strings.TrimSpace(next.Content) == "":
		return errEmpty
	case len(next.Content) > MaxContentBytes:
		return errTooLarge
	case a.Version >= maxVersions:
		return problem.New(problem.Invalid, "artifact_full", "An artifact can have %d versions. Go on under another name.", maxVersions)
	case a.Kind == Spreadsheet:
		if _, err := Rows(next.Content); err != nil {
			return err
		}
	}
	tx.Last(`INSERT INTO artifact_versions (artifact_id, number, title, content, handler, call_id) VALUES ($1, $2, $3, $4, $5, $6)`,
		a.ID, a.Version+1, next.Title, next.Content, next.Handler, callID)
	tx.Last(`UPDATE artifacts SET version = version + 1, title = $2, updated_at = clock_timestamp() WHERE id = $1`, a.ID, next.Title)
	conversation.Note(tx, a.ConversationID, a.errorsNote(), "")
	s.Events.Append(tx, a.UserID, event.ArtifactUpdated, a.ID)
	return nil
}

// ArtifactChange is the user's own next version: new content, or an older version brought back.
type ArtifactChange struct { //nolint:revive // The name is that of its schema in the API.
	Base    int     `json:"base" minimum:"1" doc:"The newest version that you know. If there is a newer one, nothing is stored."`
	Content *string `json:"content,omitempty"`
	Restore int     `json:"restore,omitempty" minimum:"1" doc:"The version to bring back, in place of content."`
}

// ErrOutdated refuses a change that would undo a version which its author has not seen.
var ErrOutdated = problem.New(problem.Conflict, "artifact_outdated", "There is a newer version than the one you changed.")

// maxNotedBytes is the most content that rides on a message. The model fetches more itself.
const maxNotedBytes = 16 << 10

// Save stores the user's own version, of which the model hears with their next message. The same content again changes nothing.
func (s *Store) Save(ctx context.Context, userID, id uuid.UUID, change ArtifactChange) (Artifact, error) {
	err := s.change(ctx, userID, id, func(tx *database.Tx, a locked) error {
		if (change.Content == nil) == (change.Restore == 0) {
			return invalid("Give either content, or a version to restore.")
		}
		last, lastErr := readVersion(ctx, tx, userID, id, 0)
		next, err := readVersion(ctx, tx, userID, id, change.Restore)
		did := fmt.Sprintf("restored version %d of", change.Restore)
		if change.Content != nil {
			next.Content, did = cleanText(*change.Content), "edited"
		}
		switch {
		case lastErr != nil || err != nil:
			return errors.Join(lastErr, err)
		case next.Content == last.Content && next.Handler == last.Handler && next.Title == last.Title:
			return nil
		case change.Base != a.Version:
			return ErrOutdated
		}
		now := "Use artifact_read to see it."
		if len(next.Content) <= maxNotedBytes {
			now = "It now reads:\n" + next.Content
		}
		conversation.Note(tx, a.ConversationID, a.editNote(), fmt.Sprintf("The user has %s the artifact %q, which made version %d. %s", did, a.Name, a.Version+1, now))
		return s.addVersion(tx, a, next, nil)
	})
	if err != nil {
		return Artifact{}, err
	}
	return s.Get(ctx, userID, id)
}
