package main

import (
	"regexp"
	"strings"

	"planchat/internal/cleantext"
	"planchat/internal/scripted"
)

var attachment = regexp.MustCompile(`(?s)<attachment name="(.*?)" handle="\S+">\n(.*?)\n</attachment>`)

// retellFiles quotes what the model was given of each attachment. It reports false for a message with none.
func retellFiles(req scripted.Request) (scripted.Reply, bool) {
	var files []object
	for _, match := range attachment.FindAllStringSubmatch(req.LastUserText(), -1) {
		files = append(files, object{"name": match[1], "start": cleantext.Shorten(cleantext.Line(match[2]), 300)})
	}
	s := scene{language: "en"}
	if strings.Contains(req.Messages[0].Text, "use German") {
		s.language = "de"
	}
	return s.say("files-retold", files), len(files) > 0
}
