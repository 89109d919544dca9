package process

import (
	"net/http"
	"syscall"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/test/harness"
)

func TestWorkersAnswerForTheServerOfTheirDataDirectory(t *testing.T) {
	t.Parallel()
	site := harness.NewSite(t)
	server := site.Serve("--no-worker")
	ada := site.User("ada@example.com")
	events, chat := ada.Events(), ada.NewChat()
	reply := chat.Send("Anyone?").ReplyID
	apptest.Equal(t, "/readyz with no worker", ada.DoAtRoot(http.MethodGet, "/readyz", nil).Status, http.StatusServiceUnavailable)
	apptest.Equal(t, "calls to the model with no worker", len(site.Model.Requests()), 0)

	worker := site.Start("worker", "--listen", "127.0.0.1:0")
	health := apiclient.New(t, worker.Await(`Health checks are at (\S+)\n`), "")
	apptest.Equal(t, "the reply", events.WaitFinished(reply).Text(), "You said: Anyone?")
	apptest.Equal(t, "the worker's /readyz", health.DoAtRoot(http.MethodGet, "/readyz", nil).Status, http.StatusOK)
	apptest.Equal(t, "the worker's API", health.Do(http.MethodGet, "/instance", nil).Status, http.StatusNotFound)

	t.Log("another worker finishes the answer of one that was killed")
	interrupt(t, site, ada, func() { worker.Stop(syscall.SIGKILL) }, func() { worker = site.Start("worker") })

	t.Log("a worker follows a server whose Temporal comes back on another port")
	server.Stop(syscall.SIGTERM)
	harness.Occupy(t, temporalAddress(site))
	site.Serve("--no-worker")
	harness.Converse(ada)
	apptest.Equal(t, "the worker's exit code", worker.Stop(syscall.SIGTERM), 0)
}

func TestAWorkerWithNoServerSaysWhatToStart(t *testing.T) {
	t.Parallel()
	worker := harness.NewSite(t).Start("worker")
	apptest.Equal(t, "the exit code", worker.Wait(), 1)
	contains(t, worker.Stderr(), "start `planchat serve --no-worker` or `planchat services` there")
}
