package artifact

import (
	"strings"

	"planchat/internal/cleantext"
)

// Edit replaces a piece of an artifact's content, or of its handler.
type Edit struct {
	Find, Replace string
	// All replaces every occurrence. Without it, there must be exactly one.
	All bool
	// In is "handler" to edit that.
	In string
}

// apply makes edits in order, each on the outcome of the last.
func (v *Version) apply(edits []Edit) error {
	for i, edit := range edits {
		text := &v.Content
		if edit.In == "handler" {
			text = &v.Handler
		}
		find, replace := cleanText(edit.Find), cleanText(edit.Replace)
		switch count := strings.Count(*text, find); {
		case count == 0 || find == "":
			return invalid("Nothing was changed: edit %d does not find %q. It must match exactly, spaces too. artifact_read shows the text as it is.",
				i+1, cleantext.Shorten(find, 80))
		case count > 1 && !edit.All:
			return invalid("Nothing was changed: edit %d finds its text %d times. Add some of what surrounds it, or set all.", i+1, count)
		case len(*text)+count*(len(replace)-len(find)) > MaxContentBytes:
			return errTooLarge
		}
		*text = strings.ReplaceAll(*text, find, replace)
	}
	return nil
}
