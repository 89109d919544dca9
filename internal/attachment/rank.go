package attachment

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"planchat/internal/cleantext"
	"planchat/internal/extract"
	"planchat/internal/keyword"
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
			folded := keyword.Fold(p.text)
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

func termsOf(query string) (terms []string) {
	for _, word := range keyword.Words(query) {
		if len(terms) < maxTerms && !slices.Contains(terms, word) {
			terms = append(terms, word)
		}
	}
	return terms
}
