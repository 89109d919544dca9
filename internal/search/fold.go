package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// plain spells the letters whose accent Unicode does not take off, and the punctuation that keyboards curl.
var plain = map[rune]string{
	'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ħ': "h",
	'‘': "'", '’': "'", '‚': "'", '“': `"`, '”': `"`, '„': `"`, '‐': "-", '–': "-", '—': "-",
}

// accents are the marks that writers may leave out. Those of Japanese, Thai and the Indic scripts make other letters, and stay.
var accents = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x0300, Hi: 0x036f, Stride: 1}, // Latin, Greek and Cyrillic
	{Lo: 0x05b0, Hi: 0x05bd, Stride: 1}, // Hebrew vowels
	{Lo: 0x064b, Hi: 0x065f, Stride: 1}, // Arabic vowels
	{Lo: 0xfe00, Hi: 0xfe0f, Stride: 1}, // Variation selectors
}}

// Fold returns text as search compares it: without case, accents and width, and with every kind of space as a plain one.
// The index holds its results, so a change needs a migration that fills search_backlog again.
func Fold(text string) string {
	folded := make([]byte, 0, len(text))
	for _, r := range text {
		folded = appendFolded(folded, r)
	}
	return string(folded)
}

// appendFolded looks at one character alone, so that a place in folded text can be traced back.
func appendFolded(folded []byte, r rune) []byte {
	if r < utf8.RuneSelf {
		return utf8.AppendRune(folded, max(unicode.ToLower(r), ' '))
	}
	for _, part := range norm.NFKD.String(string(r)) {
		part = unicode.ToLower(unicode.ToUpper(part))
		switch spelled, has := plain[part]; {
		case has:
			folded = append(folded, spelled...)
		case unicode.IsSpace(part):
			folded = append(folded, ' ')
		case !unicode.In(part, accents, unicode.Cf):
			folded = utf8.AppendRune(folded, part)
		}
	}
	return folded
}

// terms are the folded words of a query. A text matches if it contains each, anywhere. No character has a meaning of its own.
type terms []string

func termsOf(query string) terms { return strings.Fields(Fold(query)) }

func (t terms) match(text string) bool {
	folded := Fold(text)
	for _, term := range t {
		if !strings.Contains(folded, term) {
			return false
		}
	}
	return true
}
