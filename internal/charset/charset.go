// Package charset turns the bytes of a text file into text, however it was saved.
package charset

import (
	"strings"
	"unicode/utf8"

	"github.com/wlynxg/chardet"
	"github.com/wlynxg/chardet/lookup"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"

	"planchat/internal/cleantext"
)

// sure is the most confidence that the detector ever has in Windows-1252. Its guesses below that misread German:
// "Größe" as Greek, and a long table with "groß" as Mac Roman.
const sure = 0.73

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Decode returns content as UTF-8 that PostgreSQL takes, with no byte order mark and with LF as the end of a line.
func Decode(content []byte) string {
	if !utf8.Valid(content) { // The detector takes UTF-8 with one "€" for Windows-1252.
		content, _ = encodingOf(content).NewDecoder().Bytes(content) // Decoders replace what they can't read.
	}
	return lineEnds.Replace(cleantext.Clean(strings.TrimPrefix(string(content), "\uFEFF")))
}

func encodingOf(content []byte) encoding.Encoding {
	found := chardet.Detect(content)
	if known, _ := lookup.LookupEncoding(found.Charset); known != nil && found.Confidence > sure {
		return known
	}
	return charmap.Windows1252
}
