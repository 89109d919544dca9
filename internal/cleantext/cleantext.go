// Package cleantext makes outside text safe to store: PostgreSQL refuses NUL and broken UTF-8.
package cleantext

import (
	"strings"
	"unicode/utf8"
)

// Clean drops NUL and replaces broken UTF-8 with U+FFFD. All else stays as it is.
func Clean(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "")
}

// Line cleans text and folds it into one line with single spaces, as for a name or title.
func Line(text string) string {
	return strings.Join(strings.Fields(Clean(text)), " ")
}

// Shorten cuts text to at most limit characters, the last of which is then an ellipsis.
func Shorten(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	end := 0
	for range limit - 1 {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	return strings.TrimRight(text[:end], " ") + "…"
}

// Prefix returns the longest start of text that fits in limit bytes and ends between two characters.
func Prefix(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}
