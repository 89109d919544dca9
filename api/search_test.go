package api_test

import (
	"net/http"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/scripted"
)

func TestAHitLeadsToItsBranchAndTheAssistantCanReadIt(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	ada := app.User("ada")
	events, chat := ada.Events(), ada.NewChat()
	answered := func(sent apiclient.Accepted) apiclient.Accepted {
		events.WaitFinished(sent.ReplyID)
		return sent
	}
	app.Model.Queue(scripted.Say("Hello."), scripted.Say("Try the Café Nicola."), scripted.Say("Stay in."))
	first := answered(chat.Send("Hi"))
	tip := answered(chat.Send("Where to eat?"))
	other := answered(chat.Regenerate(tip.ReplyID))

	type hit struct {
		Type, ID, Title, Snippet string
		ConversationID           string `json:"conversation_id"`
	}
	apptest.Equal(t, "the hits", apiclient.Get[apiclient.List[hit]](ada, "/search?q=CAFE+nico").Items,
		[]hit{{"message", tip.ReplyID, "Hi", "Try the Café Nicola.", chat.ID}})
	apptest.Equal(t, "another user's hits", len(apiclient.Get[apiclient.List[hit]](app.User("ben"), "/search?q=cafe").Items), 0)
	ada.Refused(http.StatusUnprocessableEntity, "cursor_invalid", http.MethodGet, "/search?q=a&cursor=-1", nil)

	app.Model.Queue(
		scripted.Use("chat", "search", `{"q":"nicola"}`),
		scripted.Use("chat", "message_list", `{"id":"`+chat.ID+`","cursor":"`+tip.ReplyID+`"}`),
		scripted.Say("Found it."))
	answered(ada.NewChat().Send("Which place did you suggest?"))
	results := app.Model.Last().Results()
	apptest.Contains(t, "what the assistant found", results[0], tip.ReplyID, chat.ID)
	apptest.Contains(t, "what the assistant read", results[1], "Where to eat?", "Try the Café Nicola.")

	apptest.Equal(t, "the leaf for a hidden message", chat.Update(object{"show_id": tip.ReplyID}).LeafID, tip.ReplyID)
	apptest.Equal(t, "the leaf for one that is shown", chat.Update(object{"show_id": first.ID}).LeafID, tip.ReplyID)
	apptest.Equal(t, "the leaf for the other version", chat.Update(object{"show_id": other.ReplyID}).LeafID, other.ReplyID)
	ada.Refused(http.StatusNotFound, "not_found", http.MethodPatch, ada.NewChat().Path, object{"show_id": first.ID})
}
