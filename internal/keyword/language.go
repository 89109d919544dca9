package keyword

import (
	"strings"

	"github.com/blevesearch/snowballstem"
	englishstem "github.com/blevesearch/snowballstem/english"
	germanstem "github.com/blevesearch/snowballstem/german"
)

// language says how a passage's words become terms. Its mark starts each term, so stems of two languages never meet.
// Terms are stored: a change to the rules needs a migration that has every document read again.
type language struct {
	mark   string
	filler map[string]bool
	stem   func(string) string
}

var (
	english = &language{"e", setOf(`a about after again all also am an and any are as at be because been before being between both but by can could
		did do does doing during each for from had has have having he her here him his how i if in into is it its itself me more most my no nor not
		of on once only or other our out over s she should so some such t than that the their them then there these they this those through to too
		under until up very was we were what when where which while who whom why will with would you your`), stemEnglish}
	german = &language{"d", setOf(`aber alle als also am an auch auf aus bei bin bis da damit dann das dass dem den denn der des die dies diese diesem
		diesen dieser dieses doch du durch ein eine einem einen einer eines er es fur gibt habe haben hat hatte ich ihr ihre im in ist kann kein keine
		konnen man mein meine mich mir mit muss nach nicht noch nur ob oder sein seine sich sie sind so uber um und uns unser unsere vom von vor wann war
		waren warum was welche welcher welches wenn wer werden wie wir wird wo wurde zu zum zur`), stemGerman}
	// unknown is for a passage that shows neither, such as a table. Both sets of endings are taken off.
	unknown = &language{"u", nil, func(word string) string { return stemEnglish(stemGerman(word)) }}

	languages = []*language{english, german, unknown}
	// ambiguous are filler in one language and mean something in the other.
	ambiguous = setOf(`a all bin den die dies hat her i man mit s t war will`)
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func languageOf(words []string) *language {
	lead := 0
	for _, word := range words {
		if isEnglish := english.filler[word]; isEnglish != german.filler[word] && !ambiguous[word] {
			if isEnglish {
				lead++
			} else {
				lead--
			}
		}
	}
	switch {
	case lead > 0:
		return english
	case lead < 0:
		return german
	default:
		return unknown
	}
}

func (l *language) term(word string) string { return l.mark + l.stem(word) }

func stemEnglish(word string) string {
	env := snowballstem.NewEnv(word)
	englishstem.Stem(env)
	return env.Current()
}

// spelledUmlauts makes "Gebuehr" the same as "Gebühr", whose dots are gone by then.
var spelledUmlauts = strings.NewReplacer("ae", "a", "oe", "o", "ue", "u")

func stemGerman(word string) string {
	env := snowballstem.NewEnv(word)
	germanstem.Stem(env)
	return spelledUmlauts.Replace(env.Current())
}
