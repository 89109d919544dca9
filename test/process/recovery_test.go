package process

import (
	"fmt"
	"net/http"
	"syscall"
	"testing"
	"time"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/scripted"
	"planchat/test/harness"
)

// interrupt ends a process in mid-answer with one message queued behind, and checks what follows restart.
// It returns how long the answer took to stream again.
func interrupt(t *testing.T, site *harness.Site, user *apiclient.Client, end, restart func()) time.Duration {
	t.Helper()
	never, rest := scripted.NewHold(), scripted.NewHold()
	site.Model.Queue(scripted.Say("A first try that is ").Wait(never), scripted.Say("Again, ").Wait(rest).Say("to the end."))
	calls := len(site.Model.Requests())
	events, chat := user.Events(), user.NewChat()
	defer events.Close()
	reply := chat.Send("Tell me").ReplyID
	events.WaitText(reply, "A first try that is ")
	queued := chat.Send("Next").ReplyID

	end()
	began := time.Now()
	restart()
	events.Resume(user)
	events.WaitText(reply, "Again, ")
	took := time.Since(began)
	rest.Release()

	apptest.Equal(t, "the reply's status", events.WaitFinished(reply).Status, "done")
	events.WaitFinished(queued)
	apptest.Equal(t, "the conversation", chat.Texts(), []string{"Tell me", "Again, to the end.", "Next", "You said: Next"})
	apptest.Equal(t, "the reply's versions", chat.Messages()[1].SiblingIDs, []string{reply})
	apptest.Equal(t, "calls to the model", len(site.Model.Requests())-calls, 3)
	return took
}

// It has a deadline, so it does not share the machine with the parallel tests.
func TestAnInterruptedAnswerStreamsAgainWithinTenSecondsAndIsStoredOnce(t *testing.T) {
	site := harness.NewSite(t)
	server := site.Serve()
	ada := site.User("ada@example.com")

	for _, tc := range []struct {
		name string
		end  func()
	}{
		{"kill -9", func() { server.Stop(syscall.SIGKILL) }},
		{"SIGTERM", func() { apptest.Equal(t, "the exit code", server.Stop(syscall.SIGTERM), 0) }},
		{"kill -9 of PostgreSQL too, with Temporal's port taken afterwards", func() {
			postgres := postgresPID(t, site)
			send(t, postgres, syscall.SIGSTOP) // So that it gets no chance to shut down.
			server.Stop(syscall.SIGKILL)
			send(t, postgres, syscall.SIGKILL)
			harness.Occupy(t, temporalAddress(site))
		}},
	} {
		took := interrupt(t, site, ada, tc.end, func() { server = site.Serve() })
		t.Logf("after %s, the answer streamed again in %s", tc.name, took)
		if took > 10*time.Second {
			t.Errorf("that is over 10 s")
		}
	}
}

func TestAMessageAcceptedWhileTemporalIsDownIsAnsweredWhenItReturns(t *testing.T) {
	t.Parallel()
	database := harness.NewSite(t, fmt.Sprintf("temporal.address = %q", harness.FreeAddress(t)))
	databaseURL := fmt.Sprintf("database.url = %q", database.Start("services").Await(`PostgreSQL: (.+)\n`))
	temporalSite := harness.NewSite(t, databaseURL)
	temporal := temporalSite.Start("services")
	site := harness.NewSite(t, databaseURL, fmt.Sprintf("temporal.address = %q", temporal.Await(`Temporal: (.+)\n`)))
	server := site.Serve()
	ada := site.User("ada@example.com")
	harness.Converse(ada)

	t.Log("a second embedded Temporal on that database refuses")
	harness.NewSite(t, databaseURL).Refuse("set [temporal] address", "services")

	temporal.Stop(syscall.SIGKILL)
	chat := ada.NewChat()
	first := chat.Send("One").ReplyID
	apptest.Equal(t, "/readyz", ada.DoAtRoot(http.MethodGet, "/readyz", nil).Status, http.StatusServiceUnavailable)
	apptest.Equal(t, "/healthz", ada.DoAtRoot(http.MethodGet, "/healthz", nil).Status, http.StatusOK)

	t.Log("the server even restarts without Temporal")
	apptest.Equal(t, "the exit code", server.Stop(syscall.SIGTERM), 0)
	site.Serve()
	events := ada.Events()
	second := chat.Send("Two").ReplyID
	apptest.Equal(t, "the first reply's status", chat.Messages()[1].Status, "pending")

	temporalSite.Start("services")
	events.WaitFinished(first)
	events.WaitFinished(second)
	apptest.Equal(t, "the conversation", chat.Texts(), []string{"One", "You said: One", "Two", "You said: Two"})
}
