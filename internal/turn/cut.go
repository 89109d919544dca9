package turn

import (
	"slices"

	"planchat/internal/conversation"
	"planchat/internal/llm"
)

// The shares of a window. What a request leaves free is for the answer, and for the error of the estimate.
const (
	fullAt       = 0.75
	keptShare    = 0.25
	summaryShare = 0.1
	// maxSummaryTokens keeps the summary of a large window quick to write.
	maxSummaryTokens = 2000
)

func share(window int, part float64) int { return int(float64(window) * part) }

func summaryTokens(window int) int { return min(maxSummaryTokens, share(window, summaryShare)) }

// cutIfNear is [chooseCut] for a request that comes near the window, unless a summary would be no shorter than what it replaces.
func cutIfNear(context conversation.Context, request llm.Request, window int) (conversation.Cut, bool) {
	if request.EstimateTokens() <= share(window, fullAt) {
		return conversation.Cut{}, false
	}
	cut, possible := chooseCut(context, request, window)
	return cut, possible && tokensIn(record(context.Before(cut))) > summaryTokens(window)/2
}

// chooseCut says how much of a context to keep in full: the newest quarter of the window, and the newest step if there is any room for it.
// It reports false if there is nothing to summarise.
func chooseCut(context conversation.Context, request llm.Request, window int) (conversation.Cut, bool) {
	fixed := llm.Request{Messages: request.Messages[:1], Tools: request.Tools}.EstimateTokens()
	room := share(window, fullAt) - fixed - summaryTokens(window)
	cuts := possibleCuts(context)
	if len(cuts) == 0 {
		return conversation.Cut{}, false
	}
	chosen := cuts[0]
	for i, cut := range cuts {
		newestStep := i == 1 && cut.Seq == cuts[0].Seq
		if cut.kept <= min(room, share(window, keptShare)) || newestStep && cut.kept <= room {
			chosen = cut
		}
	}
	return chosen.Cut, true
}

type sizedCut struct {
	conversation.Cut
	// kept is how many tokens come after it.
	kept int
}

// possibleCuts lists the cuts that leave something out, the latest first.
func possibleCuts(context conversation.Context) (cuts []sizedCut) {
	after := 0
	for i := len(context.Entries) - 2; i >= 0; i -= 2 {
		message, steps := context.Entries[i], bySteps(context.Entries[i+1].Parts)
		after += tokensIn(incoming(message))
		// Only the reply being written is cut after its last step. For any other, that is the start of the next message.
		if i == len(context.Entries)-2 && len(steps) > 0 {
			cuts = append(cuts, sizedCut{conversation.Cut{Seq: message.Seq, Step: steps[len(steps)-1][0].Step + 1}, after})
		}
		for n, parts := range slices.Backward(steps) {
			if after += (llm.Request{Messages: transcript{tools: true}.step(parts)}).EstimateTokens(); n > 0 {
				cuts = append(cuts, sizedCut{conversation.Cut{Seq: message.Seq, Step: parts[0].Step}, after})
			}
		}
		if i > 0 {
			cuts = append(cuts, sizedCut{conversation.Cut{Seq: message.Seq}, after})
		}
	}
	return cuts
}

func tokensIn(text string) int {
	return llm.Request{Messages: []llm.Message{{Text: text}}}.EstimateTokens()
}
