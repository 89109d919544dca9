package search

import (
	"slices"
	"strings"
	"unicode/utf16"

	"planchat/internal/cleantext"
)

// A snippet's length, and how much of it comes before the first match, in characters.
const (
	snippetLength = 200
	snippetLead   = 30
)

// Highlight is a stretch of text that matched, in UTF-16 units.
type Highlight struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// markup is the Markdown that would clutter a snippet.
var markup = strings.NewReplacer("**", "", "`", "", "#### ", "", "### ", "", "## ", "")

// snippet returns one line of text from around its first match, or from its start.
func (t terms) snippet(text string) string {
	if bare := markup.Replace(text); t.match(bare) {
		text = bare
	}
	line := []rune(cleantext.Line(text))
	first := slices.Index(t.matched(line), true)
	if first <= snippetLead {
		return cleantext.Shorten(string(line), snippetLength)
	}
	start := first - snippetLead
	start += slices.Index(line[start:first], ' ') + 1
	return cleantext.Shorten("…"+string(line[start:]), snippetLength)
}

// highlights returns the matches in text, in order and apart from each other.
func (t terms) highlights(text string) []Highlight {
	runes, highlights, at := []rune(text), []Highlight{}, 0
	for i, isMatch := range t.matched(runes) {
		end := at + utf16.RuneLen(runes[i])
		if last := len(highlights) - 1; isMatch && last >= 0 && highlights[last].End == at {
			highlights[last].End = end
		} else if isMatch {
			highlights = append(highlights, Highlight{at, end})
		}
		at = end
	}
	return highlights
}

// matched tells for each character whether it is part of a match.
func (t terms) matched(text []rune) []bool {
	var bytes []byte
	starts := make([]int, len(text)+1)
	for i, r := range text {
		bytes = appendFolded(bytes, r)
		starts[i+1] = len(bytes)
	}
	folded, covered := string(bytes), make([]bool, len(bytes))
	for _, term := range t {
		at := 0
		for before := range strings.SplitSeq(folded, term) {
			at += len(before)
			for end := min(at+len(term), len(folded)); at < end; at++ {
				covered[at] = true
			}
		}
	}
	matched := make([]bool, len(text))
	for i := range text {
		// An accent of its own folds to nothing, and goes with the letter before it.
		matched[i] = slices.Contains(covered[starts[i]:starts[i+1]], true) || (starts[i] == starts[i+1] && i > 0 && matched[i-1])
	}
	return matched
}
