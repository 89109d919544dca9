package charset_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"planchat/internal/charset"
)

func TestTextReadsTheSameHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	late := strings.Repeat("A plain line of ASCII.\n", 300)
	western := map[string]encoding.Encoding{
		"UTF-8": unicode.UTF8, "UTF-8 with a mark": unicode.UTF8BOM, "Windows-1252": charmap.Windows1252,
		"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}
	for text, encodings := range map[string]map[string]encoding.Encoding{
		"Größe": western, "ÄÖÜ äöüß": western, "Müller;Köln;3,50 €\nZoë;São Paulo;„4“\n": western,
		late + "Jürgen Weiß, Café €5\n": western, late + "Þórður, Žižek and Ýmir\n": western, late + "é": western,
		"Preis: 5 €": western, "Artikel;Größe\n" + strings.Repeat("Hose;groß;3,50 €\n", 300): western,
		"Name;Stadt\nMüller;Köln\nMeier;Bonn\nSchulz;Jena\n": {"UTF-16 with no mark": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
		"これは日本語のテキストです。東京は晴れです。\n":                           {"Shift JIS": japanese.ShiftJIS, "UTF-8": unicode.UTF8},
	} {
		for name, saved := range encodings {
			content, err := saved.NewEncoder().Bytes([]byte(strings.ReplaceAll(text, "\n", "\r\n")))
			if got := charset.Decode(content); err != nil || got != text {
				t.Errorf("%s: got %q (%v), want %q", name, strings.TrimPrefix(got, late), err, strings.TrimPrefix(text, late))
			}
		}
	}
}

func TestACutOffEndOrANULSpoilsNoOtherCharacter(t *testing.T) {
	t.Parallel()
	for text, bad := range map[string]string{"Grüße aus Köln, schöne Äpfel für Jürgen": "\xc3", "Preis: 5 €": "\x00"} {
		if got := charset.Decode([]byte(text + bad)); !strings.HasPrefix(got, text) {
			t.Errorf("with %q: got %q", bad, got)
		}
	}
}
