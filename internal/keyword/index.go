package keyword

import (
	"encoding/binary"
	"iter"
)

// Place names a passage: its document, and its position in that.
type Place struct {
	Document int64
	Position int
}

// Index is the terms of one document.
type Index struct {
	// Postings say for each term which passages have it. Those of several documents can be joined end to end.
	Postings map[string][]byte
	// Length counts the terms of all passages, with repeats.
	Length int
}

// NewIndex reads a document's passages.
func NewIndex(document int64, passages []string) Index {
	index, stems := Index{Postings: map[string][]byte{}}, map[*language]map[string]string{english: {}, german: {}, unknown: {}}
	for position, passage := range passages {
		counts, length := countTerms(passage, stems)
		index.Length += length
		for term, count := range counts {
			postings, seen := index.Postings[term]
			if !seen {
				postings = appendNumbers(nil, int(document))
			}
			index.Postings[term] = appendNumbers(postings, count, position, length)
		}
	}
	for term, postings := range index.Postings {
		index.Postings[term] = appendNumbers(postings, 0) // No count is 0, so this ends the document.
	}
	return index
}

// countTerms remembers in stems what it has worked out, since a document repeats its words.
func countTerms(passage string, stems map[*language]map[string]string) (counts map[string]int, length int) {
	words, runs := split(passage)
	language, counts := languageOf(words), map[string]int{}
	for _, word := range words {
		if language.filler[word] {
			continue
		}
		term, known := stems[language][word]
		if !known {
			term = language.term(word)
			stems[language][word] = term
		}
		counts[term]++
		length++
	}
	for _, run := range runs {
		length += len(run)
		for _, pair := range pairs(run) {
			counts[pair]++
		}
		// One character can be a word.
		for _, character := range run {
			counts[string(character)]++
		}
	}
	return counts, length
}

func appendNumbers(to []byte, numbers ...int) []byte {
	for _, number := range numbers {
		to = binary.AppendUvarint(to, uint64(number)) //nolint:gosec // None is negative.
	}
	return to
}

// posting is a term's count in a passage of some length.
type posting struct {
	Place
	count, length int
}

func read(postings []byte) iter.Seq[posting] {
	return func(yield func(posting) bool) {
		rest := postings
		next := func() int {
			number, size := binary.Uvarint(rest)
			rest = rest[size:]
			return int(number) //nolint:gosec // It was written from an int.
		}
		for len(rest) > 0 {
			document := int64(next())
			for count := next(); count > 0; count = next() {
				if !yield(posting{Place{document, next()}, count, next()}) {
					return
				}
			}
		}
	}
}
