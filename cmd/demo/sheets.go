package main

import (
	"regexp"
	"slices"
	"strings"

	"planchat/internal/scripted"
)

// tidySheet works on any spreadsheet, since the tools need no column's name for this.
var tidySheet = play(
	using("sheet_describe", object{}),
	using("sheet_clean", object{"action": "trim"}),
	using("sheet_remove_duplicates", object{}),
	using("sheet_download", object{}),
	func(s scene) scripted.Reply { return s.say("sheet-tidied", s.from("tool")[1:3]) })

var attachedSheet = regexp.MustCompile(`(?i)<attachment name=".*\.(xlsx|csv|tsv)"`)

// tidyAttachedSheet reports false unless the last message came with a spreadsheet.
func tidyAttachedSheet(req scripted.Request) (scripted.Reply, bool) {
	if !slices.Contains(req.ToolNames(), "sheet_download") || !attachedSheet.MatchString(req.LastUserText()) {
		return scripted.Reply{}, false
	}
	s := scene{language: "en", since: req.Messages, hasTools: true}
	for i, message := range req.Messages {
		if message.Role == "user" {
			s.since = req.Messages[i+1:]
		}
	}
	if strings.Contains(req.Messages[0].Text, "use German") {
		s.language = "de"
	}
	return tidySheet(s), true
}
