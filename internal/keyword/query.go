package keyword

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"
)

// The usual constants of BM25: how fast repeats stop counting, and how much a passage's length does.
const (
	saturation   = 1.2
	lengthWeight = 0.75
)

const (
	// maxConcepts bounds a query's work. Its later words are left out.
	maxConcepts = 64
	// A German word of minHead letters also finds the compounds that start with it, which count for less.
	minHead        = 5
	compoundWeight = 0.4
)

// Lookup asks for the postings of the terms from First to Last, which are compared as bytes.
type Lookup struct {
	First, Last string

	// concept numbers the query's word that the terms stand for.
	concept int
	weight  float64
}

// Query is what has to be looked up to rank passages. It has no operators: any text is only words.
type Query []Lookup

// NewQuery reads what a user or a model has typed.
func NewQuery(text string) (query Query) {
	words, runs := split(text)
	filler := languageOf(words).filler
	if telling := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return filler[word] }); len(telling)+len(runs) > 0 {
		words = telling
	}
	concept, seen := 0, map[string]bool{}
	add := func(term string) {
		if !seen[term] && concept < maxConcepts {
			seen[term], query = true, append(query, Lookup{term, term, concept, 1})
		}
	}
	for _, word := range words {
		for _, language := range languages {
			term := language.term(word)
			if language != english && !seen[term] && concept < maxConcepts && utf8.RuneCountInString(term) > minHead {
				query = append(query, Lookup{term + "a", term + string(utf8.MaxRune), concept, compoundWeight})
			}
			add(term)
		}
		concept++
	}
	for _, run := range runs {
		if len(run) == 1 {
			add(string(run))
			concept++
		}
		for _, pair := range pairs(run) {
			add(pair)
			concept++
		}
	}
	return query
}

// Collection is the size of all that is searched.
type Collection struct {
	Passages int
	// Length is the sum of the documents' [Index.Length].
	Length int64
}

// Scored is a passage and how well it fits. Higher is better.
type Scored struct {
	Place
	Score float64
}

// Rank returns the best passages, given the joined postings of each lookup.
func (q Query) Rank(postings [][]byte, all Collection, limit int) []Scored {
	var having [maxConcepts]int
	for i, lookup := range q {
		for range read(postings[i]) {
			having[lookup.concept]++
		}
	}
	averageLength := max(float64(all.Length)/float64(max(all.Passages, 1)), 1)
	scores := tally{byDocument: map[int64]*[]float64{}}
	for i, lookup := range q {
		some := float64(min(having[lookup.concept], all.Passages))
		rarity := math.Log1p((float64(all.Passages) - some + 0.5) / (some + 0.5))
		for p := range read(postings[i]) {
			count, damping := float64(p.count), saturation*(1-lengthWeight+lengthWeight*float64(p.length)/averageLength)
			scores.add(p.Place, lookup.weight*rarity*count*(saturation+1)/(count+damping))
		}
	}
	best := Best{Limit: limit}
	for document, passages := range scores.byDocument {
		for position, score := range *passages {
			if score > 0 {
				best.Offer(Scored{Place{document, position}, score})
			}
		}
	}
	return best.Found
}

// tally adds up scores. Postings come document by document, so it looks each of those up once, and no passage.
type tally struct {
	byDocument map[int64]*[]float64
	document   int64
	passages   *[]float64
}

func (t *tally) add(place Place, score float64) {
	if t.passages == nil || place.Document != t.document {
		if t.document, t.passages = place.Document, t.byDocument[place.Document]; t.passages == nil {
			t.passages = new([]float64)
			t.byDocument[t.document] = t.passages
		}
	}
	if missing := place.Position + 1 - len(*t.passages); missing > 0 {
		*t.passages = append(*t.passages, make([]float64, missing)...)
	}
	(*t.passages)[place.Position] += score
}

// Best keeps the best of what it is offered. Of equals, the one that was stored first wins.
type Best struct {
	Limit int
	// Found has the best first.
	Found []Scored
}

// Offer keeps a passage if it is among the best so far.
func (b *Best) Offer(candidate Scored) {
	if len(b.Found) == b.Limit && (b.Limit == 0 || candidate.Score < b.Found[b.Limit-1].Score) {
		return
	}
	at, _ := slices.BinarySearchFunc(b.Found, candidate, func(a, b Scored) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Document, b.Document), cmp.Compare(a.Position, b.Position))
	})
	b.Found = slices.Insert(b.Found, at, candidate)
	b.Found = b.Found[:min(len(b.Found), b.Limit)]
}
