package turn

import (
	"slices"

	"planchat/internal/cleantext"
	"planchat/internal/conversation"
	"planchat/internal/llm"
)

const (
	// reportsShare is how much of a window the reports and messages that are read together may take.
	reportsShare = 0.4
	// minReportBytes ends the search for a size that the provider takes.
	minReportBytes = 500
	reportCut      = "\n\n[Cut here, to fit your memory. The user can read all of it in the chat.]"
)

// view is all that a step shows its model.
type view struct {
	transcript
	system  string
	offered []llm.Tool
	context conversation.Context
	// readsFiles says that the model has tools for the attachments that it is not shown.
	readsFiles bool
}

func (v *view) request() llm.Request {
	return llm.Request{Tools: v.offered, Messages: v.of(v.system, v.context)}
}

// fitReports cuts what other agents sent to fit a window, since no summary shortens the message that is being answered.
// It reports whether it has cut anything.
func (v *view) fitReports(window int) (shrunk bool) {
	for i, entry := range v.context.Entries {
		if entry.Role != conversation.FromAgent {
			continue
		}
		limit := max(minReportBytes, fairShare(entry.Parts, share(window, reportsShare)*llm.BytesPerToken))
		for n, part := range entry.Parts {
			if limit+len(reportCut) >= len(part.Text) {
				continue
			}
			if !shrunk {
				v.context.Entries, shrunk = slices.Clone(v.context.Entries), true
			}
			v.context.Entries[i].Parts = slices.Clone(v.context.Entries[i].Parts)
			v.context.Entries[i].Parts[n].Text = cleantext.Prefix(part.Text, limit) + reportCut
		}
	}
	return shrunk
}

// fairShare is the most bytes that each part may keep, if the short ones leave what they don't need to the long ones.
func fairShare(parts []conversation.StepPart, room int) int {
	sizes := make([]int, len(parts))
	for i, part := range parts {
		sizes[i] = len(part.Text)
	}
	slices.Sort(sizes)
	left := room
	for i, size := range sizes {
		if each := left / (len(sizes) - i); size > each {
			return each
		}
		left -= size
	}
	return room
}
