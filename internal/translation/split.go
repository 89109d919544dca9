package translation

import (
	"strings"
	"unicode"

	"planchat/internal/cleantext"
)

// seams are the places to cut a text at, the best first.
var seams = [][]string{{"\n\n"}, {"\n"}, {". ", "? ", "! ", "。", "？", "！", "। ", "؟ "}, {" ", "，", "、"}}

// split cuts text into parts of at most limit bytes, which joined are the text again. limit must hold a character.
func split(text string, limit int) (parts []string) {
	for len(text) > limit {
		end := cutIn(cleantext.Prefix(text, limit))
		parts, text = append(parts, text[:end]), text[end:]
	}
	return append(parts, text)
}

// cutIn returns the best place to end a part that can be as long as room. It leaves the part a quarter of that at least.
func cutIn(room string) int {
	least := len(room) / 4
	// Without its opening fence, the rest of a block of code would be taken for prose.
	if fence := strings.LastIndex(room, "\n```"); fence >= least && strings.Count("\n"+room, "\n```")%2 == 1 {
		return fence + 1
	}
	for _, equals := range seams {
		end := 0
		for _, seam := range equals {
			if at := strings.LastIndex(room, seam); at >= least {
				end = max(end, at+len(seam))
			}
		}
		if end > 0 {
			return end
		}
	}
	return len(room)
}

// inPlaceOf gives a translation the space that stood around its original, which a model does not keep.
func inPlaceOf(original, translated string, target Language) string {
	before := original[:len(original)-len(strings.TrimLeftFunc(original, unicode.IsSpace))]
	after := original[len(strings.TrimRightFunc(original, unicode.IsSpace)):]
	if after == "" && target.hasSpaces() {
		after = " "
	}
	return before + translated + after
}
