package api_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/scripted"
)

type object = apiclient.JSON

func TestAMessageIsAnsweredStreamedAndStored(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	ada := app.User("ada")
	events, chat := ada.Events(), ada.NewChat()
	hold := scripted.NewHold()
	app.Model.Queue(scripted.Think("Let me ", "see.").Say("Grüß ", "😀 ").Wait(hold).Say("dich!"))

	sent := chat.Send("  Hello,\nthere ")
	events.WaitText(sent.ReplyID, "Grüß 😀 ")
	apptest.Equal(t, "status in mid-answer", chat.Get().Status, "running")
	apptest.Equal(t, "reply in mid-answer", chat.Messages()[1].Status, "streaming")
	hold.Release()
	reply := events.WaitFinished(sent.ReplyID)

	apptest.Equal(t, "parts", reply.Parts, []apiclient.Part{{Type: "reasoning", Text: "Let me see."}, {Type: "text", Text: "Grüß 😀 dich!"}})
	apptest.Equal(t, "reply", []any{reply.Status, reply.Attempt, reply.Model, reply.ParentID}, []any{"done", 1, apptest.Model, sent.ID})
	apptest.Equal(t, "stored reply", chat.Messages()[1], reply)
	apptest.Equal(t, "conversation", chat.Get(), apiclient.Conversation{
		ID: chat.ID, Title: "Hello, there", Status: "idle", Model: apptest.Model, LeafID: sent.ReplyID, Unread: true,
	})
	apptest.Equal(t, "unread after reading", chat.Update(object{"unread": false}).Unread, false)

	input := app.Model.Requests()[0].Tokens()
	apptest.Equal(t, "tokens", []int{reply.Usage.InputTokens, reply.Usage.OutputTokens}, []int{input, 5})
	apptest.Equal(t, "cost", fmt.Sprintf("%.8f", reply.Usage.Cost), fmt.Sprintf("%.8f", (float64(input)*2+5*10)/1e6))
}

func TestMessagesSentDuringATurnAreAnsweredInOrder(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	ada := app.User("ada")
	events, chat := ada.Events(), ada.NewChat()
	hold := scripted.NewHold()
	app.Model.Queue(scripted.Say("One").Wait(hold), scripted.Say("Two"), scripted.Say("Three"))

	events.WaitText(chat.Send("1").ReplyID, "One")
	chat.Send("2")
	last := chat.Send("3")
	queued := chat.Messages()
	apptest.Equal(t, "queued replies", []string{queued[3].Status, queued[5].Status}, []string{"pending", "pending"})
	hold.Release()
	events.WaitFinished(last.ReplyID)

	apptest.Equal(t, "branch", chat.Texts(), []string{"1", "One", "2", "Two", "3", "Three"})
	apptest.Equal(t, "last request", app.Model.Requests()[2].Transcript(),
		[]string{"user: 1", "assistant: One", "user: 2", "assistant: Two", "user: 3"})
}

func TestARepeatedRequestChangesNothing(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	ada := app.User("ada")
	events, chat := ada.Events(), ada.NewChat()
	id, replyID := uuid.NewString(), uuid.NewString()

	answers := make(chan apiclient.Accepted)
	for range 4 {
		go func() { answers <- chat.Send("Hi", object{"id": id}) }()
	}
	first := apptest.Await(t, "an answer", answers)
	for range 3 {
		apptest.Equal(t, "racing repeat", apptest.Await(t, "an answer", answers), first)
	}
	events.WaitFinished(first.ReplyID)
	again := chat.Regenerate(first.ReplyID, object{"reply_id": replyID})
	apptest.Equal(t, "repeated regeneration", chat.Regenerate(first.ReplyID, object{"reply_id": replyID}), again)
	apptest.Equal(t, "late repeat", chat.Send("Other text", object{"id": id, "model": "gone/model"}), first)
	events.WaitFinished(replyID)

	apptest.Equal(t, "branch", chat.Texts(), []string{"Hi", "You said: Hi"})
	apptest.Equal(t, "model calls", len(app.Model.Requests()), 2)
	ada.Refused(http.StatusConflict, "id_taken", http.MethodPost, ada.NewChat().Path+"/messages", object{"id": id, "text": "Hi"})
	app.User("ben").Refused(http.StatusConflict, "id_taken", http.MethodPost, "/conversations", object{"id": chat.ID})
	ada.Must(http.MethodPost, "/conversations", object{"id": chat.ID}, nil)
	apptest.Equal(t, "branch after creating it again", len(chat.Messages()), 2)
}

func TestEditsAndRegenerationsAreBranches(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	ada := app.User("ada")
	events, chat := ada.Events(), ada.NewChat()
	app.Model.Queue(scripted.Say("A"), scripted.Say("B"), scripted.Say("B again"), scripted.Say("Edited A"), scripted.Say("C"), scripted.Say("Root"))

	a := chat.Send("a", object{"model": apptest.OtherModel})
	b := chat.Send("b", object{"model": apptest.Model})
	events.WaitFinished(b.ReplyID)
	bAgain := chat.Regenerate(b.ReplyID)
	apptest.Equal(t, "regenerated siblings", events.WaitFinished(bAgain.ReplyID).SiblingIDs, []string{b.ReplyID, bAgain.ReplyID})
	apptest.Equal(t, "regenerated branch", chat.Texts(), []string{"a", "A", "b", "B again"})

	edited := chat.Edit(a.ID, "edited a")
	apptest.Equal(t, "model of an edit", events.WaitFinished(edited.ReplyID).Model, apptest.OtherModel)
	apptest.Equal(t, "edited branch", chat.Texts(), []string{"edited a", "Edited A"})
	apptest.Equal(t, "edited siblings", chat.Messages()[0].SiblingIDs, []string{a.ID, edited.ID})
	apptest.Equal(t, "context of the edit", app.Model.Requests()[3].Transcript(), []string{"user: edited a"})

	apptest.Equal(t, "leaf below the first version", chat.Update(object{"leaf_id": a.ID}).LeafID, bAgain.ReplyID)
	chat.Update(object{"leaf_id": b.ReplyID})
	apptest.Equal(t, "chosen branch", chat.Texts(), []string{"a", "A", "b", "B"})

	events.WaitFinished(chat.Send("c", object{"parent_id": a.ReplyID}).ReplyID)
	apptest.Equal(t, "branch from a parent", chat.Texts(), []string{"a", "A", "c", "C"})
	events.WaitFinished(chat.Send("root", object{"parent_id": nil}).ReplyID)
	apptest.Equal(t, "new root", chat.Texts(), []string{"root", "Root"})

	var models []string
	for _, request := range app.Model.Requests() {
		models = append(models, request.Model)
	}
	apptest.Equal(t, "models asked", models, []string{"scripted-mini", "scripted", "scripted", "scripted-mini", "scripted-mini", "scripted-mini"})
}

func TestStopKeepsThePartialTextAndEndsTheQueue(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	ada := app.User("ada")
	events, chat := ada.Events(), ada.NewChat()
	app.Model.Queue(scripted.Say("Half an").Wait(scripted.NewHold()))

	running := chat.Send("long")
	events.WaitText(running.ReplyID, "Half an")
	queued := chat.Send("queued")
	chat.Stop()

	stopped := events.WaitFinished(running.ReplyID)
	apptest.Equal(t, "running reply", []any{stopped.Status, stopped.Text(), stopped.Attempt}, []any{"stopped", "Half an", 1})
	apptest.Equal(t, "queued reply", events.WaitFinished(queued.ReplyID).Status, "stopped")
	apptest.Await(t, "the model's request to be dropped", app.Model.Requests()[0].Done)
	apptest.Equal(t, "status", chat.Get().Status, "idle")

	chat.Stop()
	apptest.Equal(t, "a reply after an idle Stop", events.WaitFinished(chat.Send("next").ReplyID).Status, "done")
	apptest.Equal(t, "context", app.Model.Requests()[1].Transcript(),
		[]string{"user: long", "assistant: Half an", "user: queued", "assistant: (This message was not answered.)", "user: next"})
}

func TestDeletingAConversationEndsItsWorkAndKeepsItsUsage(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	ada := app.User("ada")
	events, chat := ada.Events(), ada.NewChat()
	app.Model.Queue(scripted.Say("Half").Wait(scripted.NewHold()))
	events.WaitText(chat.Send("long").ReplyID, "Half")
	chat.Send("queued")

	ada.Must(http.MethodDelete, chat.Path, nil, nil)

	events.Wait("the deletion", func(e apiclient.Event) bool { return e.Name == "conversation.deleted" && e.ConversationID == chat.ID })
	apptest.Await(t, "the model's request to be dropped", app.Model.Requests()[0].Done)
	ada.Refused(http.StatusNotFound, "not_found", http.MethodGet, chat.Path, nil)
	apptest.Eventually(t, "the call is recorded", func() bool { return apptest.Value[int](app, `SELECT count(*) FROM model_calls`) == 1 })
	apptest.Equal(t, "parts left", apptest.Value[int](app, `SELECT count(*) FROM message_parts`), 0)
	apptest.Equal(t, "model calls", len(app.Model.Requests()), 1)
}

func TestAFailedTurnSaysWhyAndCanBeRetried(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	ada := app.User("ada")
	events := ada.Events()
	truncated := scripted.Say("Cut o")
	truncated.FinishReason = "length"
	broken := scripted.Say("Half").BreakOff()
	for _, tc := range []struct {
		name               string
		replies            []scripted.Reply
		status, code, text string
	}{
		{"a refusal", []scripted.Reply{scripted.Fail(http.StatusUnauthorized, "Bad key")}, "failed", "provider_auth", ""},
		{"no text", []scripted.Reply{scripted.Think("Hm")}, "failed", "empty_answer", ""},
		{"the output limit", []scripted.Reply{truncated}, "done", "output_limit", "Cut o"},
		{"a passing overload", []scripted.Reply{scripted.Fail(http.StatusServiceUnavailable, "Busy"), scripted.Say("Fine")}, "done", "", "Fine"},
		{"one break", []scripted.Reply{broken, scripted.Say("Whole")}, "done", "", "Whole"},
		{"break after break", []scripted.Reply{broken, broken, broken}, "failed", "provider_unreachable", "Half"},
		{"a break, then a refusal", []scripted.Reply{broken, scripted.Fail(http.StatusBadRequest, "No")}, "failed", "provider_error", "Half"},
	} {
		chat := ada.NewChat()
		app.Model.Queue(tc.replies...)
		reply := events.WaitFinished(chat.Send("Hi").ReplyID)
		apptest.Equal(t, tc.name, []string{reply.Status, reply.Error.Code, reply.Text()}, []string{tc.status, tc.code, tc.text})
		apptest.Equal(t, tc.name+" has a message", reply.Error.Message != "", tc.code != "")
		apptest.Equal(t, tc.name+", retried", events.WaitFinished(chat.Regenerate(reply.ID).ReplyID).Text(), "You said: Hi")
	}
}

func TestBrokenTextIsStoredCleaned(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	ada := app.User("ada")
	events, chat := ada.Events(), ada.NewChat()
	app.Model.Queue(scripted.Think("\x00").Say("a\x00", "\x00", "b\xff"), scripted.Fail(http.StatusBadRequest, "no\x00pe"))

	var sent apiclient.Accepted
	ada.Must(http.MethodPost, chat.Path+"/messages", strings.NewReader("{\"text\": \"x\\u0000y\xff\\ud800\"}"), &sent)
	events.WaitFinished(sent.ReplyID)

	apptest.Equal(t, "texts", chat.Texts(), []string{"xy\uFFFD\uFFFD", "ab\uFFFD"})
	apptest.Equal(t, "error", strings.Contains(events.WaitFinished(chat.Send("again").ReplyID).Error.Message, "nope"), true)
	apptest.Equal(t, "title", chat.Update(object{"title": " A\x00\n title "}).Title, "A title")
	apptest.Equal(t, "found", len(apiclient.Get[apiclient.List[object]](ada, "/conversations?q=tit%00le").Items), 1)
}

func TestABadRequestIsRefusedAndStoresNothing(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	ada := app.User("ada")
	events, chat, other := ada.Events(), ada.NewChat(), ada.NewChat()
	sent, elsewhere := chat.Send("Hi"), other.Send("Hi")
	events.WaitFinished(sent.ReplyID)
	huge := `{"text": "` + strings.Repeat("a", 4<<20) + `"}`
	for _, tc := range []struct {
		path   string
		body   any
		status int
		code   string
	}{
		{"", object{"text": " \n\x00"}, 422, "message_empty"},
		{"", object{}, 422, "request_invalid"},
		{"", object{"text": "Hi", "id": "7"}, 422, "request_invalid"},
		{"", strings.NewReader(`{"text": `), 400, "request_invalid"},
		{"", object{"text": "Hi", "model": "test/un\x00known"}, 422, "model_unavailable"},
		{"", object{"text": "Hi", "model": "no\x00such/model"}, 422, "model_unavailable"},
		{"", object{"text": "Hi", "parent_id": elsewhere.ReplyID}, 422, "parent_invalid"},
		{"", object{"text": "Hi", "parent_id": sent.ID}, 422, "parent_invalid"},
		{"", object{"text": strings.Repeat("é", 200_001)}, 413, "message_too_long"},
		{"", struct{ *strings.Reader }{strings.NewReader(huge)}, 413, "request_too_large"},
		{"/" + sent.ReplyID + "/edit", object{"text": "Hi"}, 422, "not_editable"},
		{"/" + sent.ID + "/regenerate", nil, 422, "not_a_reply"},
		{"/" + elsewhere.ID + "/edit", object{"text": "Hi"}, 404, "not_found"},
	} {
		response := ada.Refused(tc.status, tc.code, http.MethodPost, chat.Path+"/messages"+tc.path, tc.body)
		apptest.Equal(t, "content type", response.Header.Get("Content-Type"), "application/problem+json")
	}
	ada.With("Expect", "100-continue").Refused(413, "request_too_large", http.MethodPost, chat.Path+"/messages", strings.NewReader(huge))
	ada.Refused(404, "not_found", http.MethodPatch, chat.Path, object{"leaf_id": elsewhere.ID})
	ada.Refused(422, "title_empty", http.MethodPatch, chat.Path, object{"title": " "})
	ada.Refused(422, "cursor_invalid", http.MethodGet, chat.Path+"/messages?cursor="+elsewhere.ID, nil)
	ada.Refused(422, "cursor_invalid", http.MethodGet, "/conversations?cursor=x", nil)
	ada.Refused(422, "request_invalid", http.MethodGet, "/conversations?limit=201", nil)
	apptest.Equal(t, "allowed methods", ada.Refused(405, "method_not_allowed", http.MethodPut, chat.Path, nil).Header.Get("Allow"), "GET, PATCH, DELETE")
	apptest.Equal(t, "branch", chat.Texts(), []string{"Hi", "You said: Hi"})
}

func TestWithNoProviderAMessageIsRefused(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t, func(s *apptest.Settings) { s.Providers, s.Chat.DefaultModel = nil, "" })
	ada := app.User("ada")
	ada.Refused(422, "no_model", http.MethodPost, ada.NewChat().Path+"/messages", object{"text": "Hi"})
}

func TestListsComeInPages(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t, apptest.NoWorker)
	ada := app.User("ada")
	long := ada.NewChat()
	for _, title := range []string{"100% Äpfel", "a_b", "axb"} {
		ada.NewChat().Send(title)
	}
	for i := range 100 {
		long.Send(fmt.Sprint("m", i))
	}
	ada.Refused(429, "queue_full", http.MethodPost, long.Path+"/messages", object{"text": "one more"})

	titles := func(query string) (titles []string) {
		for _, page := range pages[apiclient.Conversation](ada, "/conversations?limit=3&q="+query) {
			for _, c := range page {
				titles = append(titles, c.Title)
			}
		}
		return titles
	}
	apptest.Equal(t, "all", titles(""), []string{"m0", "axb", "a_b", "100% Äpfel"})
	apptest.Equal(t, "an underscore", titles("A_"), []string{"a_b"})
	apptest.Equal(t, "a percent sign and an umlaut", titles("%25+%C3%A4"), []string{"100% Äpfel"})

	newestFirst := pages[apiclient.Message](ada, long.Path+"/messages?limit=90")
	apptest.Equal(t, "pages", []int{len(newestFirst[0]), len(newestFirst[1]), len(newestFirst[2])}, []int{90, 90, 20})
	slices.Reverse(newestFirst)
	for i, message := range slices.Concat(newestFirst...) {
		if i%2 == 0 {
			apptest.Equal(t, "message", message.Text(), fmt.Sprint("m", i/2))
		}
	}
}

func pages[T any](c *apiclient.Client, path string) (all [][]T) {
	for cursor := new(""); cursor != nil; {
		page := apiclient.Get[apiclient.List[T]](c, path+"&cursor="+*cursor)
		all, cursor = append(all, page.Items), page.NextCursor
	}
	return all
}

func TestTheModelNamesAConversationUnlessTheUserHas(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t, func(s *apptest.Settings) { s.Chat.Titles = true })
	ada := app.User("ada")
	events, named, renamed := ada.Events(), ada.NewChat(), ada.NewChat()
	hold := scripted.NewHold()
	app.Model.Queue(scripted.Say("Answer"), scripted.Say(`**Title: "Trip to Lisbon"**`), scripted.Say("Answer"), scripted.Say("Late").Wait(hold))

	named.Send("Plan three days in Lisbon")
	events.Wait("the title", func(e apiclient.Event) bool { return e.Conversation.Title == "Trip to Lisbon" })

	renamed.Send("Something else")
	apptest.Await(t, "the title's request", hold.Reached())
	renamed.Update(object{"title": "Mine"})
	hold.Release()
	if err := app.Temporal().GetWorkflow(t.Context(), "title/"+renamed.ID, "").Get(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	apptest.Equal(t, "the user's title", renamed.Get().Title, "Mine")
	app.RecordHistory("title", "title/"+renamed.ID, "")

	events.WaitFinished(named.Send("More").ReplyID)
	apptest.Equal(t, "calls for titles", apptest.Value[int](app, `SELECT count(*) FROM model_calls WHERE purpose = 'title'`), 2)
}
