package api_test

import (
	"net/http"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/mcpmock"
	"planchat/internal/scripted"
)

func TestAQuestionTakesAChoiceAMessageOrNoAnswer(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	ask := scripted.Call("ask_question", `{"question":"Which colour?","choices":["red"," green ","red",""]}`)
	reply := d.begin(ask, ask, ask)

	question := d.events.NextQuestion()
	apptest.Equal(t, "question", []any{question.Kind, question.Text, question.Choices}, []any{"text", "Which colour?", []string{"red", "green"}})
	apptest.Equal(t, "after a reload", []string{d.chat.Get().Status, apiclient.Get[apiclient.List[apiclient.Question]](d.ada, "/questions").Items[0].ID},
		[]string{"waiting", question.ID})
	d.ada.Refused(http.StatusUnprocessableEntity, "answer_invalid", http.MethodPost, "/questions/"+question.ID, object{"action": "accept", "text": " "})
	d.ada.Refused(http.StatusNotFound, "not_found", http.MethodPost, "/approvals/"+question.ID, object{"decision": "allow"})
	d.ada.Answer(question, object{"action": "accept", "text": "red"})
	d.ada.Answer(d.events.NextQuestion(), object{"action": "decline"})
	d.events.NextQuestion()
	next := d.chat.Send("Blue, really").ReplyID

	apptest.Equal(t, "the first answer, as shown", d.wantCalls(reply, "done", "done", "done").Calls()[0].Answer, "red")
	d.events.WaitFinished(next)
	apptest.Equal(t, "results", d.Model.Last().Results(), []string{"The user wrote: red", "The user chose not to answer.", "The user wrote: Blue, really"})
}

func TestAServicesOwnQuestionsWaitTheSameWay(t *testing.T) {
	t.Parallel()
	for _, revision := range []string{mcpmock.NewRevision, mcpmock.OldRevision} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			d := openDeskWith(t, mcpmock.Options{Revision: revision})
			reply := d.begin(use("ask_form", "{}"), use("ask_link", "{}"))

			form := d.events.NextQuestion()
			apptest.Equal(t, "form", []string{form.Kind, form.Text, d.chat.Get().Status}, []string{"form", "Who is the booking for?", "waiting"})
			apptest.Equal(t, "minutes that it lasts", apptest.Value[int](d.App, `SELECT round(extract(epoch FROM expires_at - created_at) / 60) FROM waits`),
				map[string]int{mcpmock.NewRevision: 7 * 24 * 60, mcpmock.OldRevision: 10}[revision])
			d.ada.Refused(http.StatusUnprocessableEntity, "answer_invalid", http.MethodPost, "/questions/"+form.ID,
				object{"action": "accept", "values": object{"name": "Ada", "seats": 10}})
			d.ada.Answer(form, object{"action": "accept", "values": object{"name": "Ada", "seats": 2}})

			link := d.events.NextQuestion()
			apptest.Equal(t, "link", []string{link.Kind, link.URL}, []string{"link", mcpmock.LinkURL})
			d.ada.Answer(link, object{"action": "decline"})

			d.wantCalls(reply, "done", "done")
			apptest.Equal(t, "results", d.Model.Last().Results(), []string{`accept {"name":"Ada","seats":2}`, "decline"})
		})
	}
}
