package main

import (
	"embed"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"planchat/internal/config"
	"planchat/internal/scripted"
)

const (
	readingPace = 18 * time.Millisecond
	slowPace    = 110 * time.Millisecond
)

// stop shows one feature. To add one, give it an entry in tour and its texts in tour/.
type stop struct {
	label, prompt config.Translated
	// reply gets a function that reads tour/NAME.LANGUAGE.md, cut into words.
	reply func(text texts, req scripted.Request) scripted.Reply
}

type texts func(name string) []string

var tour = []stop{
	{
		label:  config.Translated{En: "Tables and code", De: "Tabellen und Code"},
		prompt: config.Translated{En: "How should a client retry a failed request?", De: "Wie wiederholt ein Client eine fehlgeschlagene Anfrage?"},
		reply:  saying("markdown", readingPace),
	},
	{
		label:  config.Translated{En: "Maths", De: "Mathematik"},
		prompt: config.Translated{En: "What does $1,000 grow to in ten years at 5%?", De: "Was wird bei 5 % Zinsen in zehn Jahren aus 1.000 €?"},
		reply:  saying("maths", readingPace),
	},
	{
		label:  config.Translated{En: "A diagram", De: "Ein Diagramm"},
		prompt: config.Translated{En: "Draw what happens when I send a message.", De: "Zeichne, was passiert, wenn ich eine Nachricht sende."},
		reply:  saying("diagram", readingPace),
	},
	{
		label:  config.Translated{En: "Reasoning", De: "Nachdenken"},
		prompt: config.Translated{En: "Can I measure 15 minutes with a 7- and an 11-minute hourglass?", De: "Kann ich mit Sanduhren zu 7 und 11 Minuten genau 15 Minuten messen?"},
		reply: func(text texts, _ scripted.Request) scripted.Reply {
			return scripted.Think(text("thought")...).Say(text("reasoning")...).Every(2 * readingPace)
		},
	},
	{
		label:  config.Translated{En: "Stop, reload or crash", De: "Stoppen, neu laden, abstürzen"},
		prompt: config.Translated{En: "Give me a long answer that I can try to break.", De: "Gib mir eine lange Antwort, die ich stören kann."},
		reply:  saying("long", slowPace),
	},
	{
		label:  config.Translated{En: "A failure and Retry", De: "Fehler und Wiederholen"},
		prompt: config.Translated{En: "What happens when the provider fails?", De: "Was passiert, wenn der Anbieter ausfällt?"},
		reply:  failingEveryOtherTime(),
	},
}

func saying(name string, pace time.Duration) func(texts, scripted.Request) scripted.Reply {
	return func(text texts, _ scripted.Request) scripted.Reply { return scripted.Say(text(name)...).Every(pace) }
}

func failingEveryOtherTime() func(texts, scripted.Request) scripted.Reply {
	var asked atomic.Int64
	return func(text texts, _ scripted.Request) scripted.Reply {
		if asked.Add(1)%2 == 1 {
			return scripted.Fail(http.StatusBadRequest, strings.Join(text("failure"), ""))
		}
		return scripted.Say(text("retried")...).Every(readingPace)
	}
}

func suggestions() []config.Suggestion {
	offered := make([]config.Suggestion, len(tour))
	for i, stop := range tour {
		offered[i] = config.Suggestion{Label: stop.label, Prompt: stop.prompt}
	}
	return offered
}

// guide answers the tour's prompts and directives. To anything else it admits that it can't.
func guide(model *scripted.Model) func(scripted.Request) scripted.Reply {
	return func(req scripted.Request) scripted.Reply {
		asked := strings.TrimSpace(req.LastUserText())
		for _, stop := range tour {
			switch asked {
			case stop.prompt.En:
				return stop.reply(textsIn("en"), req)
			case stop.prompt.De:
				return stop.reply(textsIn("de"), req)
			}
		}
		if scripted.HasDirective(asked) {
			return model.Direct(req)
		}
		return scripted.Say(textsIn("en")("unscripted")...).Say("\n\n").Say(textsIn("de")("unscripted")...).Every(readingPace)
	}
}

//go:embed tour
var tourFiles embed.FS

func textsIn(language string) texts {
	return func(name string) []string {
		text, err := tourFiles.ReadFile("tour/" + name + "." + language + ".md")
		if err != nil {
			panic(err) // A test asks for every text.
		}
		return scripted.Words(strings.TrimSpace(string(text)))
	}
}
