package search

import (
	"strings"
	"testing"
	"unicode/utf16"
)

func bracketed(text string, highlights []Highlight) string {
	units, shown, at := utf16.Encode([]rune(text)), "", 0
	for _, h := range highlights {
		shown += string(utf16.Decode(units[at:h.Start])) + "[" + string(utf16.Decode(units[h.Start:h.End])) + "]"
		at = h.End
	}
	return shown + string(utf16.Decode(units[at:]))
}

func TestASnippetShowsTheMatchAsItWasWritten(t *testing.T) {
	for _, tc := range []struct{ name, query, text, want string }{
		{"case and accents", "CAFE", "Un café, deux Cafés", "Un [café], deux [Café]s"},
		{"an accent that is a character of its own", "cafe", "cafe\u0301 noir", "[cafe\u0301] noir"},
		{"a letter that folds to two", "strasse", "Die Hauptstraße", "Die Haupt[straße]"},
		{"after an emoji", "ok", "😀😀 ok", "😀😀 [ok]"},
		{"words that overlap", "abc bcd", "xabcdx", "x[abcd]x"},
		{"Japanese", "東京", "明日は東京へ", "明日は[東京]へ"},
		{"lines and Markdown", "plan", "## The\n\n**plan** is `x`", "The [plan] is x"},
		{"Markdown that was asked for", "**", "a **b", "a [**]b"},
		{"far into a text", "needle", strings.Repeat("straw ", 99) + "needle", "…straw straw straw straw [needle]"},
		{"far into a text without spaces", "针", strings.Repeat("草", 99) + "针", "…" + strings.Repeat("草", snippetLead) + "[针]"},
		{"before a long rest", "a", "a" + strings.Repeat("x", 999), "[a]" + strings.Repeat("x", snippetLength-2) + "…"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			terms := termsOf(tc.query)
			snippet := terms.snippet(tc.text)
			if got := bracketed(snippet, terms.highlights(snippet)); got != tc.want {
				t.Errorf("got %q, want %q", got, tc.want)
			}
		})
	}
}
