package attachment

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"planchat/internal/cleantext"
	"planchat/internal/extract"
)

const (
	passageBytes = 700
	maxHits      = 8
	maxTerms     = 24
	// saturation is BM25's k1: a word's later occurrences in a passage count for less and less.
	saturation = 1.2
)

type passage struct {
	// offset is in [extract.Document.String].
	page, offset int
	text         string
	counts       [maxTerms]uint8
	score        float64
}

// rank returns the passages that have any of the query's words, the best first. Rare words count most.
// A word also matches inside a longer one, which finds German compounds and most inflections.
func rank(document extract.Document, query string) (hits []passage) {
	terms, total := termsOf(query), 0
	var having [maxTerms]int
	for offset, page := range document.Placed() {
		for rest := page.Text; rest != ""; total++ {
			p := passage{page: page.Number, offset: offset + len(page.Text) - len(rest), text: rest}
			if len(rest) > passageBytes {
				p.text = toLastBreak(cleantext.Prefix(rest, passageBytes))
			}
			rest = rest[len(p.text):]
			folded := fold(p.text)
			for i, term := range terms {
				if p.counts[i] = uint8(min(strings.Count(folded, term), math.MaxUint8)); p.counts[i] > 0 { //nolint:gosec // It is bounded.
					having[i]++
				}
			}
			if p.counts != [maxTerms]uint8{} {
				hits = append(hits, p)
			}
		}
	}
	for n := range hits {
		for i, count := range hits[n].counts[:len(terms)] {
			rarity := math.Log(1 + (float64(total-having[i])+0.5)/(float64(having[i])+0.5))
			hits[n].score += rarity * float64(count) / (float64(count) + saturation)
		}
	}
	slices.SortStableFunc(hits, func(a, b passage) int { return cmp.Compare(b.score, a.score) })
	return hits
}

// termsOf splits a query into words, and a script that has no spaces into overlapping pairs of characters.
func termsOf(query string) (terms []string) {
	add := func(term string) {
		if len(terms) < maxTerms && !slices.Contains(terms, term) {
			terms = append(terms, term)
		}
	}
	for _, word := range strings.FieldsFunc(fold(query), func(c rune) bool { return !unicode.In(c, unicode.L, unicode.N, unicode.M) }) {
		letters := []rune(word)
		if add(word); slices.ContainsFunc(letters, func(c rune) bool { return unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) }) {
			for i := range len(letters) - 1 {
				add(string(letters[i : i+2]))
			}
		}
	}
	return terms
}

// fold drops case and accents.
func fold(text string) string {
	return strings.Map(func(c rune) rune {
		if c >= '\u0300' && c <= '\u036f' {
			return -1
		}
		return c
	}, norm.NFKD.String(cases.Fold().String(text)))
}
