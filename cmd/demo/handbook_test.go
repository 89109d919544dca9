package main

import (
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
)

func TestTheDemoCitesItsHandbookOnceThatIsChosen(t *testing.T) {
	t.Parallel()
	v := startVisit(t)
	base := v.ada.NewBase(handbookName)
	for _, language := range []string{"en", "de"} {
		base.Add("handbook."+language+".md", scene{language: language}.text("handbook", nil))
	}
	base.Settled()
	prompt := promptOf("Knowledge, with citations")
	for text, want := range map[string]string{prompt.En: "handbook.en.md", prompt.De: "handbook.de.md"} {
		parts := v.ask(text, true, apiclient.JSON{"knowledge_base_ids": []string{base.ID}}).Parts
		apptest.Equal(t, "the source", parts[len(parts)-1].Sources[0].Title, want)
	}
}
