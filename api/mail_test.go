package api_test

import (
	"net/http"
	"strings"
	"testing"

	"go.temporal.io/api/enums/v1"
	"google.golang.org/protobuf/proto"

	"planchat/internal/apptest"
)

func TestMailOutlastsARefusalAndLeavesNoLinkInTemporal(t *testing.T) {
	t.Parallel()
	app, box := apptest.StartWithMail(t, apptest.NoWorker)
	app.SignedIn("ada")
	box.RefuseNext("ada@example.com", 451)
	app.Visitor().Must(http.MethodPost, "/password-reset/link", addressed("ada@example.com"), nil)
	workflowID := apptest.Value[string](app, `SELECT 'mail/' || id FROM mails`)
	app.Replica(withWorker)
	mail := box.Next("ada@example.com")

	var history []byte
	var attempts int32
	for events := app.Temporal().GetWorkflowHistory(t.Context(), workflowID, "", true, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		event, err := events.Next()
		if err == nil {
			history, err = proto.MarshalOptions{}.MarshalAppend(history, event)
		}
		if err != nil {
			t.Fatal(err)
		}
		attempts = max(attempts, event.GetActivityTaskStartedEventAttributes().GetAttempt())
	}
	app.RecordHistory("mail-retried", workflowID, "")
	apptest.Equal(t, "it was tried again", attempts >= 2, true)
	token := apptest.TokenOf(mail.Link())
	for _, private := range []string{token, "#token=", "ada@example.com"} {
		apptest.Equal(t, private+" is in the history", strings.Contains(string(history), private), false)
	}
	apptest.Equal(t, "tables with the link", tablesHolding(app, token), nil)
	app.Visitor().Must(http.MethodPost, "/password-reset", linkWithPassword(mail, "a second password"), nil)
}

func TestMailThatIsRejectedForGoodIsGivenUp(t *testing.T) {
	t.Parallel()
	app, box := apptest.StartWithMail(t)
	app.SignedIn("ada")
	box.RefuseNext("ada@example.com", 550)
	app.Visitor().Must(http.MethodPost, "/password-reset/link", addressed("ada@example.com"), nil)
	app.AwaitMail()
	apptest.Equal(t, "mails", box.Unread("ada@example.com"), 0)
}
