package api_test

import (
	"fmt"
	"strings"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/scripted"
)

// A process remembers the start of a long branch, which must never show in what the model gets.
func TestALongConversationShowsTheModelItsOwnBranchWhole(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t, func(s *apptest.Settings) { s.Providers[0].Models[1].ContextWindow = 2000 })
	app.Model.Answer(func(request scripted.Request) scripted.Reply {
		if strings.HasPrefix(request.LastUserText(), "<notes>") {
			return scripted.Say("The notes.")
		}
		return scripted.Say(fmt.Sprint("Answer ", len(app.Model.Requests())))
	})
	ada := app.User("ada")
	events, chat := ada.Events(), ada.NewChat()
	shown := func(replyID string) (texts []string) {
		events.WaitFinished(replyID)
		for _, message := range app.Model.Last().Messages[1:] {
			texts = append(texts, message.Text)
		}
		return texts
	}
	wantBranch := func(what, replyID string) {
		t.Helper()
		got := shown(replyID)
		branch := chat.Texts()
		apptest.Equal(t, "the model's messages "+what, got, branch[:len(branch)-1])
	}
	for turn := range 22 {
		events.WaitFinished(chat.Send(fmt.Sprint("Question ", turn, strings.Repeat(" and so on", 20))).ReplyID)
	}
	first := chat.Messages()

	last := chat.Send("One more")
	wantBranch("in the next turn", last.ReplyID)
	wantBranch("after an edit", chat.Edit(first[42].ID, "Otherwise").ReplyID)
	wantBranch("after an early edit", chat.Edit(first[4].ID, "Otherwise").ReplyID)
	wantBranch("back on the first branch", chat.Regenerate(last.ReplyID).ReplyID)

	summarised := chat.Regenerate(last.ReplyID, object{"model": apptest.OtherModel})
	short := shown(summarised.ReplyID)
	apptest.Contains(t, "the first message in a small window", short[0], "The notes.")
	wantBranch("beside the reply with the summary", chat.Regenerate(last.ReplyID, object{"model": apptest.Model}).ReplyID)
	after := shown(chat.Send("Go on", object{"parent_id": summarised.ReplyID}).ReplyID)
	apptest.Equal(t, "the model's messages after the summary", after[:len(after)-2], short)
}
