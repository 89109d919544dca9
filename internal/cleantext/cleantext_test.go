package cleantext

import "testing"

func TestTextIsMadeSafeAndCutBetweenCharacters(t *testing.T) {
	for _, tc := range []struct{ name, got, want string }{
		{"clean text stays", Clean(" a\r\n😀 "), " a\r\n😀 "},
		{"NUL goes", Clean("a\x00b"), "ab"},
		{"NUL inside a character joins nothing", Clean("\xc3\x00\xa4"), "\uFFFD\uFFFD"},
		{"a line is folded", Line(" a\n\tb \x00 c "), "a b c"},
		{"what fits is not shortened", Shorten("äöü", 3), "äöü"},
		{"the ellipsis counts", Shorten("äö üß", 4), "äö…"},
		{"a prefix ends on a character", Prefix("aä😀", 6), "aä"},
	} {
		if tc.got != tc.want {
			t.Errorf("%s: got %q, want %q", tc.name, tc.got, tc.want)
		}
	}
}
