package page

import (
	"encoding/json"
	"testing"

	"planchat/internal/artifact"
	"planchat/internal/handler"
)

func TestARunIsStaleOnlyIfWhatItReadHasChanged(t *testing.T) {
	one, two := json.RawMessage("1"), json.RawMessage("2")
	seen, read := artifact.Values{"a": one, "b": one}, handler.Output{Read: map[string]bool{"a": true, "missing": true}}
	for _, tc := range []struct {
		name string
		out  handler.Output
		now  artifact.Values
		want bool
	}{
		{"other keys change", read, artifact.Values{"a": one, "b": two, "c": one}, false},
		{"a value that it read changes", read, artifact.Values{"a": two, "b": one}, true},
		{"or goes", read, artifact.Values{"b": one}, true},
		{"one that it missed comes", read, artifact.Values{"a": one, "b": one, "missing": one}, true},
		{"a listed key's value changes", handler.Output{Listed: true}, artifact.Values{"a": two, "b": one}, false},
		{"the list changes", handler.Output{Listed: true}, artifact.Values{"a": one, "c": one}, true},
	} {
		if got := isStale(tc.out, seen, tc.now); got != tc.want {
			t.Errorf("%s: stale = %t, want %t", tc.name, got, tc.want)
		}
	}
}
