//go:build interop

package interop

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
)

type scenario struct {
	Name, URL    string
	ClientID     string `json:"client_id"`
	ClientSecret string `json:"client_secret"`
}

// Each scenario is a user who adds the suite's server as a connector, asks for its tool, and agrees to all that they are asked.
func TestConnectorsPassTheConformanceSuiteForClientAuth(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t, apptest.LoopbackConnectors, func(s *apptest.Settings) {
		s.Connector.ClientMetadataURL = "https://conformance-test.local/client-metadata.json" // The suite expects it, and never fetches it.
	})
	users := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var s scenario
		if json.NewDecoder(r.Body).Decode(&s) != nil || !t.Run(s.Name, func(t *testing.T) { s.play(t, app) }) {
			w.WriteHeader(http.StatusInternalServerError)
		}
	}))
	t.Cleanup(users.Close)

	command := cmp.Or(os.Getenv("CONFORMANCE_NODE"), "node") + " conformance_client.mjs " + users.URL
	report := conformance(t, "client", "--suite", "auth", "--timeout", "80000", "--command", command)
	apptest.Equal(t, "the scenarios that passed", strings.Count(report, "✓ auth/"), 14)
}

func (s scenario) play(t *testing.T, app *apptest.App) {
	user := app.User(strings.TrimPrefix(s.Name, "auth/"))
	user.T = t
	connector := user.AddConnector("suite", s.URL, "oauth", apiclient.JSON{"client_id": s.ClientID, "client_secret": s.ClientSecret})
	events := user.Events()
	defer events.Close()
	reply := user.NewChat().Send(`[[call]] call_tool {"service":"suite","tool":"test-tool","arguments":{},"reason":"A test"}`).ReplyID
	for {
		switch e := events.Next("something to do", func(e apiclient.Event) bool {
			return e.Name == "question.opened" || e.Name == "approval.opened" || e.Name == "message.finished"
		}); e.Name {
		case "question.opened":
			apptest.Equal(t, "the callback's failure", user.Return(user.Navigate(user.BeginConnecting(connector), nil)), "")
		case "approval.opened":
			user.Allow(e.Approval)
		default:
			want := "test"
			if s.Name == "auth/scope-retry-limit" { // Its server is never satisfied.
				want = "Error: "
			}
			if got := user.Details(events.WaitFinished(reply).Calls()[0]).Result; !strings.HasPrefix(got, want) {
				t.Errorf("the result is %q, want %q", got, want)
			}
			return
		}
	}
}
