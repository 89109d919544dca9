// Package keyword ranks passages by the words that they share with a query, by BM25.
//
// Case and accents don't count. English and German words match by their stems, and text
// without spaces, such as Chinese or Japanese, by pairs of characters.
package keyword

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"planchat/internal/cleantext"
)

// maxWordBytes keeps a blob of letters from making a huge term.
const maxWordBytes = 64

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

func isUnspaced(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' || unicode.In(r, unspacedScripts...))
}

// Fold removes what a reader does not mean as a difference: case, width, ligatures, accents and soft hyphens.
func Fold(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if r >= 0x0300 && r <= 0x036F || r == '\u00AD' {
			return -1
		}
		return r
	}, cases.Fold().String(norm.NFKD.String(text))))
}

// split returns the words of a text, and its runs of characters from scripts that don't mark words.
func split(text string) (words []string, runs [][]rune) {
	text = Fold(text)
	start, unspaced := -1, false
	end := func(at int) {
		switch {
		case start < 0:
		case unspaced:
			runs = append(runs, []rune(text[start:at]))
		default:
			words = append(words, cleantext.Prefix(text[start:at], maxWordBytes))
		}
		start = -1
	}
	for at, r := range text {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r) || start >= 0 && unicode.IsMark(r)
		if !inWord || isUnspaced(r) != unspaced {
			end(at)
		}
		if inWord && start < 0 {
			start, unspaced = at, isUnspaced(r)
		}
	}
	end(len(text))
	return words, runs
}

// Words returns what a text is searched by, folded and not stemmed: its words, and pairs of characters where a script marks none.
func Words(text string) []string {
	words, runs := split(text)
	for _, run := range runs {
		if len(run) == 1 {
			words = append(words, string(run))
		}
		words = append(words, pairs(run)...)
	}
	return words
}

// pairs returns each two neighbours of a run.
func pairs(run []rune) (found []string) {
	for i := 1; i < len(run); i++ {
		found = append(found, string(run[i-1:i+1]))
	}
	return found
}
