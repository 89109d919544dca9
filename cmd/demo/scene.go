package main

import (
	"cmp"
	"embed"
	"encoding/json"
	"strings"
	"text/template"

	"planchat/internal/scripted"
)

//go:embed tour
var tourFiles embed.FS

// texts has, for each language, the files tour/NAME.LANGUAGE.md and the short texts that tour/plays.LANGUAGE.tmpl defines.
var texts = map[string]*template.Template{
	"en": template.Must(template.ParseFS(tourFiles, "tour/*.en.*", "tour/dashboard.*")),
	"de": template.Must(template.ParseFS(tourFiles, "tour/*.de.*", "tour/dashboard.*")),
}

// scene is what a stop knows when the model is asked.
type scene struct {
	language string
	// since are the messages after the prompt.
	since        []scripted.Message
	hasTools     bool
	hasKnowledge bool
}

// text fills in a short text, or else a file.
func (s scene) text(name string, data any) string {
	var text strings.Builder
	all := texts[s.language]
	if err := cmp.Or(all.Lookup(name), all.Lookup(name+"."+s.language+".md")).Execute(&text, data); err != nil {
		panic(err) // A test asks for every text.
	}
	return strings.TrimSpace(text.String())
}

func (s scene) words(name string) []string { return scripted.Words(s.text(name, nil)) }

func (s scene) say(name string, data any) scripted.Reply {
	return scripted.Say(scripted.Words(s.text(name, data))...).Every(readingPace)
}

// call uses a tool of the demo's service. reason names a text.
func (s scene) call(tool string, arguments object, reason string) scripted.Reply {
	return scripted.Call("call_tool", asJSON(object{"service": serviceName, "tool": tool, "arguments": arguments, "reason": s.text(reason, arguments)}))
}

// from returns the texts that a role has added since the prompt.
func (s scene) from(role string) (added []string) {
	for _, message := range s.since {
		if message.Role == role {
			added = append(added, message.Text)
		}
	}
	return added
}

func (s scene) lastResult() string { return s.since[len(s.since)-1].Text }

// decode reads the JSON with which a result begins. A user's note may follow it.
func decode[T any](result string) (value T) {
	_ = json.NewDecoder(strings.NewReader(result)).Decode(&value) // A failure has ended the play before.
	return value
}
