// Package problem marks the errors whose text is fit for users. Any other error stays in the log.
package problem

import (
	"errors"
	"fmt"
	"time"
)

// Kind says whose move it is next. The API turns it into a status.
type Kind int

// The kinds of problem.
const (
	Invalid Kind = iota + 1
	Unauthenticated
	Forbidden
	NotFound
	Conflict
	TooLarge
	TooMany
	// Upstream is a failure of an outside service that the request depends on.
	Upstream
)

// Error is a refusal or failure that a user can act on.
type Error struct {
	Kind Kind
	// Code is stable, so that the UI can translate the message and programs can tell cases apart.
	Code    string
	Message string
	// RetryAfter is how long until the same request may succeed, where that is known.
	RetryAfter time.Duration
}

func (e *Error) Error() string { return e.Message }

// Is matches by code, so a problem with a tailored message still equals its sentinel.
func (e *Error) Is(target error) bool {
	other, ok := target.(*Error)
	return ok && other.Code == e.Code
}

// New returns a problem whose message is a whole sentence.
func New(kind Kind, code, format string, args ...any) *Error {
	return &Error{Kind: kind, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Missing is the answer both for what does not exist and for what belongs to someone else.
func Missing(noun string) *Error {
	return New(NotFound, "not_found", "There is no such %s.", noun)
}

// As returns the problem inside err, if there is one.
func As(err error) (*Error, bool) {
	return errors.AsType[*Error](err)
}
