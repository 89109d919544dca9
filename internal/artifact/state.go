package artifact

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"unicode/utf8"

	"github.com/google/uuid"

	"planchat/internal/cleantext"
	"planchat/internal/database"
	"planchat/internal/event"
	"planchat/internal/problem"
)

// The limits of a page's store. Sizes are those of compact JSON.
const (
	MaxKeys       = 1000
	MaxKeyLength  = 200
	MaxValueBytes = 256 << 10
	MaxStateBytes = 1 << 20
)

// Values are JSON by key. Among changes, null deletes its key.
type Values = map[string]json.RawMessage

// State is a page's key-value store at one time.
type State struct {
	// Revision rises with each change.
	Revision int64
	Values   Values
}

// State returns the store of one of the user's pages.
func (s *Store) State(ctx context.Context, userID, id uuid.UUID) (State, error) {
	return readState(ctx, s.DB, userID, id)
}

func readState(ctx context.Context, q database.Querier, userID, id uuid.UUID) (State, error) {
	row, err := database.One[struct {
		Revision     int64
		Keys, Values []string
	}](ctx, q, ErrNotFound, `
		SELECT state_revision, v.keys, v.texts FROM artifacts a,
			LATERAL (SELECT array_agg(key) AS keys, array_agg(value) AS texts FROM artifact_values WHERE artifact_id = a.id) v
		WHERE id = $1 AND user_id = $2`, id, userID)
	state := State{row.Revision, make(Values, len(row.Keys))}
	for i, key := range row.Keys {
		state.Values[key] = json.RawMessage(row.Values[i])
	}
	return state, err
}

// Set makes all of the changes or none, and leaves other keys alone.
func (s *Store) Set(ctx context.Context, userID, id uuid.UUID, changes Values) (state State, err error) {
	err = s.DB.InTx(ctx, func(tx *database.Tx) error {
		state, err = s.Change(ctx, tx, userID, id, func(Values) (Values, error) { return changes, nil })
		return err
	})
	return state, err
}

// Change is [Store.Set] within a transaction, for changes that depend on the values. No other change comes in between.
func (s *Store) Change(ctx context.Context, tx *database.Tx, userID, id uuid.UUID, decide func(now Values) (Values, error)) (State, error) {
	a, err := lock(ctx, tx, userID, id)
	if err != nil {
		return State{}, err
	}
	if a.Kind != HTML {
		return State{}, invalid("Only a page, of the kind html, has state.")
	}
	state, err := readState(ctx, tx, userID, id)
	if err != nil {
		return State{}, err
	}
	changes, err := decide(maps.Clone(state.Values))
	if err != nil {
		return State{}, err
	}
	keys, texts, err := merge(state.Values, changes)
	if err != nil || len(keys) == 0 {
		return state, err
	}
	if err := tx.QueryRow(ctx, `
		WITH changes AS (SELECT * FROM unnest($2::text[], $3::text[]) AS c (key, value)),
		deleted AS (DELETE FROM artifact_values WHERE artifact_id = $1 AND key IN (SELECT key FROM changes WHERE value = 'null')),
		stored AS (
			INSERT INTO artifact_values SELECT $1, key, value FROM changes WHERE value <> 'null'
			ON CONFLICT (artifact_id, key) DO UPDATE SET value = excluded.value)
		UPDATE artifacts SET state_revision = state_revision + 1 WHERE id = $1 RETURNING state_revision`, id, keys, texts).Scan(&state.Revision); err != nil {
		return State{}, fmt.Errorf("store a page's values: %w", err)
	}
	s.Events.Append(tx, userID, event.ArtifactStateChanged, id)
	return state, nil
}

func overLimit(format string, args ...any) error {
	return problem.New(problem.TooLarge, "state_too_large", format, args...)
}

// merge applies changes to values, and returns those that made a difference.
func merge(values, changes Values) (keys, texts []string, err error) {
	for key, value := range changes {
		text, err := checkValue(key, value)
		if err != nil {
			return nil, nil, err
		}
		switch old, exists := values[key]; {
		case text == string(old) || text == "null" && !exists:
			continue
		case text == "null":
			delete(values, key)
		default:
			values[key] = json.RawMessage(text)
		}
		keys, texts = append(keys, key), append(texts, text)
	}
	size := 0
	for key, value := range values {
		size += len(key) + len(value)
	}
	if len(values) > MaxKeys || size > MaxStateBytes {
		return nil, nil, overLimit("A page can store %d keys, and %d MiB in all.", MaxKeys, MaxStateBytes>>20)
	}
	return keys, texts, nil
}

func checkValue(key string, value json.RawMessage) (string, error) {
	if key == "" || utf8.RuneCountInString(key) > MaxKeyLength || key != cleantext.Clean(key) {
		return "", invalid("A key is text of 1 to %d characters.", MaxKeyLength)
	}
	if len(value) == 0 {
		return "null", nil
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, value); err != nil {
		return "", invalid("The value of %q is not JSON.", key)
	}
	if compact.Len() > MaxValueBytes {
		return "", overLimit("The value of %q is larger than %d kB.", key, MaxValueBytes>>10)
	}
	return cleantext.Clean(compact.String()), nil
}
