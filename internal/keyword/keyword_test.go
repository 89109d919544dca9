package keyword

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
)

// search ranks passages, each a document of its own, as the database would hand them over.
func search(passages []string, text string) []Scored {
	terms, all := map[string][]byte{}, Collection{Passages: len(passages)}
	for i, passage := range passages {
		index := NewIndex(int64(i), []string{passage})
		all.Length += int64(index.Length)
		for term, postings := range index.Postings {
			terms[term] = append(terms[term], postings...)
		}
	}
	query := NewQuery(text)
	found := make([][]byte, len(query))
	for i, lookup := range query {
		for _, term := range slices.Sorted(maps.Keys(terms)) {
			if lookup.First <= term && term <= lookup.Last {
				found[i] = append(found[i], terms[term]...)
			}
		}
	}
	return query.Rank(found, all, 10)
}

func TestAQuestionFindsItsPassageFirst(t *testing.T) {
	passages := []string{
		0:  "The boundary layers of heated wings were studied in the wind tunnel.",
		1:  "Die Gebühren für die Häuser in der Hauptstraße werden monatlich abgebucht.",
		2:  "Der Urlaubsanspruch ist auf dreißig Tage im Jahr begrenzt.",
		3:  "员工每年享有十五天带薪年假。",
		4:  "東京のオフィスでは経費精算をオンラインで行います。",
		5:  "출장비는 매월 말에 정산됩니다.",
		6:  "Rechnungen 2025; Posten 17",
		7:  "The café's ﬁnal résumé is in the of\u00ADfice.",
		8:  "Die casting of the housing is done in a mould.",
		9:  "我的猫很可爱，型号是ＡＢ１２。",
		10: "Отпуск составляет двадцать восемь дней.",
	}
	for query, want := range map[string]int64{
		"what is known about a heating wing, and about zeppelins?": 0,
		"  STUDIES   of the LAYER ":                                0,
		"Wie hoch ist die Gebühr?":                                 1,
		"gebuehren":                                                1,
		"Haus":                                                     1,
		"HAUPTSTRASSE":                                             1,
		"Wie viel Urlaub habe ich?":                                2,
		"年假有几天？":                                                   3,
		"経費精算":                                                     4,
		"ｵﾌｨｽ":                                                     4,
		"출장비":                                                      5,
		"Rechnung":                                                 6,
		"cafe resume":                                              7,
		"final":                                                    7,
		"offices":                                                  7,
		"die":                                                      8,
		"猫":                                                        9,
		"ab12":                                                     9,
		"ОТПУСК":                                                   10,
		`"tunnel" & !(wind) | :* % _ ' \`:                          0,
	} {
		if found := search(passages, query); len(found) == 0 || found[0].Document != want {
			t.Errorf("%q finds %v, want passage %d first", query, found, want)
		}
	}
	for _, query := range []string{"zeppelin", "what is the", "?!", "北京"} {
		if found := search(passages, query); len(found) > 0 {
			t.Errorf("%q finds %v, want nothing", query, found)
		}
	}
}

func TestScoresAreThoseOfBM25(t *testing.T) {
	found := search([]string{"red red fox", "red hen", "blue cow owl elk"}, "red")
	rarity := math.Log(1 + (3-2+0.5)/(2+0.5))
	want := []float64{rarity * 2 * 2.2 / (2 + 1.2*(0.25+0.75*3/3)), rarity * 2.2 / (1 + 1.2*(0.25+0.75*2/3))}
	if len(found) != 2 || math.Abs(found[0].Score-want[0]) > 1e-9 || math.Abs(found[1].Score-want[1]) > 1e-9 {
		t.Errorf("found %v, want the scores %v", found, want)
	}
}

func TestAWordCountsForMoreThanACompoundOfIt(t *testing.T) {
	if found := search([]string{"Der Urlaubsantrag ist da.", "Der Urlaub ist da."}, "Urlaub"); len(found) != 2 || found[0].Document != 1 {
		t.Errorf("found %v, want both, the second first", found)
	}
}

func TestALongQueryOrWordIsBounded(t *testing.T) {
	var text strings.Builder
	for r := range rune(1000) {
		text.WriteRune('一' + r)
	}
	if lookups := len(NewQuery(text.String())); lookups != maxConcepts {
		t.Errorf("a long query has %d lookups, want %d", lookups, maxConcepts)
	}
	if blob := strings.Repeat("ж", 5000); len(search([]string{blob}, blob)) != 1 || len(NewQuery(blob)[0].First) > 2*maxWordBytes {
		t.Error("a long word is not found by a short term")
	}
}

// BenchmarkRank has 100,000 passages, each with a third of the query's ten words.
func BenchmarkRank(b *testing.B) {
	words := strings.Fields("wing flow heat shock layer plate speed drag lift cone")
	passages := make([]string, 100)
	for i := range passages {
		passages[i] = "the " + words[i%10] + " " + words[(i+3)%10] + " " + words[(i+7)%10] + strings.Repeat(" word", 130+i)
	}
	query := NewQuery("the " + strings.Join(words, " "))
	postings, all := make([][]byte, len(query)), Collection{Passages: 100_000}
	for document := range int64(1000) {
		index := NewIndex(document, passages)
		all.Length += int64(index.Length)
		for i, lookup := range query {
			postings[i] = append(postings[i], index.Postings[lookup.First]...)
		}
	}
	for b.Loop() {
		query.Rank(postings, all, 50)
	}
}
