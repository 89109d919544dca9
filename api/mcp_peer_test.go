package api_test

import (
	"net/http"
	"strings"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/mcpmock"
	"planchat/internal/oauthmock"
	"planchat/internal/scripted"
)

func TestASecondPlanchatWorksAsAnOAuthConnector(t *testing.T) {
	t.Parallel()
	// Only one that can be reached from outside can name itself by a metadata document.
	for way, firstHost := range map[string]string{"by registration": "", "by its metadata document": "first.example.com"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			net, notes := apptest.NewInternet(t), mcpmock.Start(t, mcpmock.Options{})
			start := func(host string, changes ...func(*apptest.Settings)) *apptest.App {
				if host == "" {
					return apptest.Start(t, net.Connect)
				}
				routes := net.Host(host)
				app := apptest.Start(t, append(changes, net.Connect, func(s *apptest.Settings) { s.Auth.ExternalURL = "https://" + host })...)
				routes.Handle("/", app.Handler())
				return app
			}
			second := start("second.example.com", apptest.Service("notes", notes.URL))
			first := start(firstHost)
			ada, there := first.User("ada"), second.User("lovelace")

			connector := ada.AddConnector("other", "https://second.example.com/public/mcp", "oauth")
			_, query, _ := strings.Cut(ada.BeginConnecting(connector), "/oauth/authorize?")
			apptest.Equal[any](t, "who describes the client", consentTo(there, query)["client_host"], firstHost)
			var back struct{ URL string }
			there.Must(http.MethodPost, "/consent", object{"query": query, "decision": "allow"}, &back)
			apptest.Equal(t, "the failure to connect", ada.Return(back.URL), "")

			second.Exec(`UPDATE oauth_secrets SET expires_at = now() WHERE kind = 'access'`)
			apptest.Contains(t, "a read, after a refresh", sendOnErrand(first, ada, scripted.Use("other", "profile_get", "{}")).results(), "done: ", "lovelace@example.com")

			// Each has a gate: the first asks for approval, and then relays the second's dialog.
			write := func(action string) string {
				errand := sendOnErrand(first, ada, scripted.Use("other", "call_tool", `{"service":"notes","tool":"add_note","arguments":{"text":"hi"},"reason":"Asked."}`))
				ada.Allow(errand.NextApproval())
				dialog := errand.NextQuestion()
				apptest.Contains(t, "the second's dialog", dialog.Text, "Allow add_note in notes?")
				ada.Answer(dialog, object{"action": action})
				return errand.results()
			}
			apptest.Equal(t, "an accepted write", write("accept"), "done: added: hi")
			apptest.Contains(t, "a declined write", write("decline"), "error: ", "denied")
			apptest.Equal(t, "sent", len(notes.Calls("add_note")), 1)

			ada.Must(http.MethodDelete, connector.Path()+"/connection", nil, nil)
			apptest.Eventually(t, "the grant is revoked", func() bool { return len(column(there, "/mcp-clients", "id")) == 0 })
		})
	}
}

func TestAClientSendsItsUserToConnectAService(t *testing.T) {
	t.Parallel()
	b := openBazaar(t, oauthmock.Options{})
	crm := b.ada.AddConnector("crm", guardedURL, "oauth")
	client := connectMCP(t, withBearer(b.URL+"/connector/mcp", mcpToken(b.ada)), statelessRevision, new(dialogs).options())
	echo := object{"service": "crm", "tool": "echo", "arguments": note("hi"), "reason": "As asked."}

	wantFailure(t, "before", client.call("call_tool", echo), "connect to the service", "/inbox/")
	b.connect(b.ada, crm, "ada")
	apptest.Equal(t, "after", client.call("call_tool", echo), outcome{Text: "echo: hi"})
}
