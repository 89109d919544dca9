package apptest

import (
	"log/slog"
	"reflect"
	"strings"
	"testing"
	"time"

	"go.temporal.io/sdk/log"

	"planchat/internal/apptest/apiclient"
)

var quiet = log.NewStructuredLogger(slog.New(slog.DiscardHandler))

// Equal fails the test, and lets it go on, if got is not want.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %#v, want %#v", what, got, want)
	}
}

// Contains fails the test, and lets it go on, if text lacks any of the pieces.
func Contains(t testing.TB, what, text string, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if !strings.Contains(text, piece) {
			t.Errorf("%s = %.2000q, want %q in it", what, text, piece)
		}
	}
}

// Await waits for a channel to close or yield.
func Await[T any](t testing.TB, what string, ch <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-ch:
	case <-time.After(apiclient.Patience):
		t.Fatalf("gave up waiting for %s", what)
	}
	return value
}

// Eventually waits for a state that no event announces.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	ticker := time.NewTicker(20 * time.Millisecond)
	defer ticker.Stop()
	for timeout := time.After(apiclient.Patience); !holds(); {
		select {
		case <-ticker.C:
		case <-timeout:
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// TokenOf returns the secret of a one-time link.
func TokenOf(link string) string {
	_, token, _ := strings.Cut(link, "#token=")
	return token
}

// Value runs a query for one value on the installation's database.
func Value[T any](a *App, sql string, args ...any) (value T) {
	a.t.Helper()
	if err := a.DB.QueryRow(a.t.Context(), sql, args...).Scan(&value); err != nil {
		a.t.Fatalf("%s: %v", sql, err)
	}
	return value
}

// Exec changes the installation's database, for states that take long to reach.
func (a *App) Exec(sql string, args ...any) {
	a.t.Helper()
	if _, err := a.DB.Exec(a.t.Context(), sql, args...); err != nil {
		a.t.Fatalf("%s: %v", sql, err)
	}
}
