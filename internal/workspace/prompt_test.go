package workspace

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestBlanksAreFilledOnceAndAsText(t *testing.T) {
	for _, tc := range []struct {
		content   string
		arguments map[string]string
		blanks    []string
		want      string
	}{
		{"No blanks, {one} or {{}}.", nil, nil, "No blanks, {one} or {{}}."},
		{"{{a}} and {{ a }}", map[string]string{"a": "$1"}, []string{"a"}, "$1 and $1"},
		{"{{a}} {{b}}", map[string]string{"a": "{{b}}", "b": "x"}, []string{"a", "b"}, "{{b}} x"},
		{"{{Größe in cm}}", map[string]string{"Größe in cm": "7"}, []string{"Größe in cm"}, "7"},
		{"Keep {{ name }} and {{ user.id }}", map[string]string{"name": ""}, []string{"name"}, "Keep {{ name }} and {{ user.id }}"},
	} {
		got, err := Prompt{Content: tc.content}.Fill(tc.arguments, 100)
		if blanks := blanksIn(tc.content); err != nil || got != tc.want || !slices.Equal(blanks, tc.blanks) {
			t.Errorf("%q has the blanks %q and gives %q, %v; want %q and %q", tc.content, blanks, got, err, tc.blanks, tc.want)
		}
	}
}

func TestABlankThatRepeatsCannotBlowAPromptUp(t *testing.T) {
	_, err := Prompt{Content: strings.Repeat("{{a}}", 2000)}.Fill(map[string]string{"a": strings.Repeat("x", 100_000)}, 800_000)
	if !errors.Is(err, errLongFilling) {
		t.Errorf("the error is %v", err)
	}
}
