package translation

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestATextIsCutAtItsBestSeam(t *testing.T) {
	for _, tc := range []struct {
		name string
		want []string
	}{
		{"a paragraph before a sentence", []string{"One two.\n\n", "Three. Four five."}},
		{"a sentence before a word", []string{"One two. ", "Three four five"}},
		{"a word", []string{"One two three four ", "five"}},
		{"a Chinese sentence", []string{"你好。", "再见再见再"}},
		{"before a block of code", []string{"Run this:\n", "```\na\n\nb\n```"}},
		{"between characters", []string{"ééééééééé", "€é"}},
	} {
		if got := split(strings.Join(tc.want, ""), 20); !slices.Equal(got, tc.want) {
			t.Errorf("%s: got %q, want %q", tc.name, got, tc.want)
		}
	}
}

func TestCuttingLosesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // Seeded on purpose.
	pieces := []string{"a", "word", " ", "\n", "\n\n", ". ", "。", "😀", "\n```"}
	for range 500 {
		var text strings.Builder
		for range 1 + random.IntN(200) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		limit := 4 + random.IntN(60)
		parts := split(text.String(), limit)
		isBroken := func(part string) bool { return part == "" || len(part) > limit || !utf8.ValidString(part) }
		if strings.Join(parts, "") != text.String() || slices.ContainsFunc(parts, isBroken) {
			t.Fatalf("split(%q, %d) = %q", text.String(), limit, parts)
		}
	}
}

func TestATranslationTakesTheSpaceOfItsOriginal(t *testing.T) {
	for _, tc := range []struct {
		original string
		target   Language
		want     string
	}{
		{"  Eins.\n\n", "en", "  X\n\n"},
		{"你好。", "en", "X "},
		{"你好。", "ja", "X"},
	} {
		if got := inPlaceOf(tc.original, "X", tc.target); got != tc.want {
			t.Errorf("%q in %s becomes %q, want %q", tc.original, tc.target, got, tc.want)
		}
	}
}
