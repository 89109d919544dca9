package main

import (
	"strings"

	"planchat/internal/scripted"
)

func isTranslation(req scripted.Request) bool {
	return req.Messages[0].Role == "system" && strings.HasPrefix(req.Messages[0].Text, "You are a translator.")
}

// translated stands in for a translation with the text in capitals, slowly enough that a document shows its progress.
func translated(req scripted.Request) scripted.Reply {
	return scripted.Say(scripted.Words("[scripted] " + strings.ToUpper(req.LastUserText()))...).Every(readingPace / 5)
}
