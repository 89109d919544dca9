package attachment

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"planchat/internal/extract"
)

var handbook = extract.Document{PageCount: 6, Pages: []extract.Page{
	{Number: 1, Text: strings.Repeat("The team meets in the office on the first day. ", 400)},
	{Number: 2, Text: "Der Urlaubsantrag geht an die Straße am Café."},
	{Number: 4, Text: "The parking permit costs 40. Reim\u00ADbursed."},
	{Number: 5, Text: strings.Repeat("天気は晴れです。", 40) + "有給休暇の申請は上司へ。휴가는"},
}}

func TestASearchRanksByItsRarestWords(t *testing.T) {
	t.Parallel()
	for query, want := range map[string]int{
		"what does the PERMIT of the team cost?": 4, "antrag": 2, "STRASSE": 2, "cafe": 2, "休暇を申請する": 5,
		"reimbursed": 4, "휴가를": 5,
	} {
		hits := rank(handbook, query)
		if len(hits) == 0 || hits[0].page != want || !strings.HasPrefix(handbook.String()[hits[0].offset:], hits[0].text) {
			t.Errorf("%q finds %+v, want page %d first", query, hits, want)
		}
	}
	if hits := rank(handbook, "?! zebra"); len(hits) > 0 {
		t.Errorf("a word that is not there finds %+v", hits)
	}
}

func TestReadingOnGivesEveryByteOnce(t *testing.T) {
	t.Parallel()
	next := regexp.MustCompile(`"offset":(\d+)`)
	var read strings.Builder
	for offset := 0; ; {
		text, err := piece(handbook, 0, offset, 100)
		if err != nil {
			t.Fatal(err)
		}
		end := strings.LastIndex(text, "\n\n[")
		read.WriteString(text[:end])
		found := next.FindStringSubmatch(text[end:])
		if found == nil {
			break
		}
		offset, _ = strconv.Atoi(found[1])
	}
	if read.String() != handbook.String() {
		t.Errorf("the pieces give %q", read.String())
	}
	if text, _ := piece(handbook, 3, 0, 100); !strings.HasPrefix(text, "[Page 4]\nThe parking") {
		t.Errorf("from an empty page on: %q", text)
	}
	if _, err := piece(handbook, 6, 0, 100); err == nil || !strings.Contains(err.Error(), "6 pages") {
		t.Errorf("past the last text: %v", err)
	}
}
