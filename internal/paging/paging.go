// Package paging is the shape of every list: some items, and a cursor to the next ones.
package paging

import (
	"encoding/base64"
	"encoding/binary"
	"time"

	"github.com/google/uuid"

	"planchat/internal/problem"
)

// ErrCursor refuses a cursor that no list gave out.
var ErrCursor = problem.New(problem.Invalid, "cursor_invalid", "The cursor is not one that this list gave out.")

// Request asks for one page.
type Request struct {
	Limit  int    `query:"limit" minimum:"1" maximum:"200" default:"50"`
	Cursor string `query:"cursor" doc:"The next_cursor of the page before."`
}

// List is one page.
type List[T any] struct {
	Items      []T     `json:"items"`
	NextCursor *string `json:"next_cursor" doc:"Null on the last page."`
}

// Position is the place of a row in a list that is ordered by time and id, newest first.
type Position struct {
	Time time.Time
	ID   uuid.UUID
}

var farFuture = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// Position returns the place that the page starts after.
func (r Request) Position() (Position, error) {
	if r.Cursor == "" {
		return Position{Time: farFuture}, nil
	}
	raw, err := base64.RawURLEncoding.DecodeString(r.Cursor)
	if err != nil || len(raw) != 24 {
		return Position{}, ErrCursor
	}
	micros := binary.BigEndian.Uint64(raw)
	if micros > uint64(farFuture.UnixMicro()) { //nolint:gosec // A date after 1970.
		return Position{}, ErrCursor
	}
	return Position{time.UnixMicro(int64(micros)), uuid.UUID(raw[8:])}, nil //nolint:gosec // Bounded above.
}

// Cut makes a page of rows that were read with a limit of one more than the request's.
func Cut[T any](r Request, rows []T, position func(T) Position) List[T] {
	if len(rows) <= r.Limit {
		return List[T]{Items: rows}
	}
	last := position(rows[r.Limit-1])
	raw := binary.BigEndian.AppendUint64(nil, uint64(last.Time.UnixMicro())) //nolint:gosec // A date after 1970.
	return List[T]{rows[:r.Limit], new(base64.RawURLEncoding.EncodeToString(append(raw, last.ID[:]...)))}
}
