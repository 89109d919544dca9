package api_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/config"
	"planchat/internal/mcpmock"
	"planchat/internal/scripted"
)

// forProject admits only a token whose one audience is the project, and says in X-Subject whose it is.
func forProject(site *atomic.Pointer[ssoSite], project string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		subject, audiences := site.Load().idp.Introspect(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
		if !slices.Equal(audiences, []string{project}) {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		r.Header.Set("X-Subject", subject)
		next.ServeHTTP(w, r)
	})
}

func serveUntilTheEnd(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(func() { _ = server.Config.Close() })
	return server.URL
}

func (s *ssoSite) signedIn(name string) *apiclient.Client {
	browser := s.Visitor()
	s.idp.SetUser(name, verified(name+"@example.com"))
	s.openID(browser, name)
	return browser
}

func TestAnAppGetsEachUsersOwnTokenForItsProjectAlone(t *testing.T) {
	t.Parallel()
	var started atomic.Pointer[ssoSite]
	var caller atomic.Value
	metrics := mcpmock.New(mcpmock.Options{})
	app := config.App{Name: "metrics", MCP: config.MCP{Auth: config.AuthZitadel, AudienceProjectID: "101"}}
	app.MCP.URL = serveUntilTheEnd(t, forProject(&started, "101", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Method") == "tools/call" {
			caller.Store(r.Header.Get("X-Subject"))
		}
		metrics.ServeHTTP(w, r)
	})))
	site := startWithProviders(t, withWorker, func(s *apptest.Settings) { s.Apps = []config.App{app} })
	started.Store(site)

	ada := site.signedIn("ada")
	site.Exec(`UPDATE identities SET access_expires_at = now()`) // The subject of the exchange must be refreshed first.
	for name, user := range map[string]*apiclient.Client{"ada": ada, "ben": site.signedIn("ben")} {
		apptest.Equal(t, "the call", []any{sendOnErrand(site.App, user, echoAt("metrics")).results(), caller.Load()}, []any{echoed, name})
	}

	local := site.User("cleo")
	apptest.Equal(t, "for a local account", local.Connectors()[0].Reason.Code, "provider_sign_in_needed")
	apptest.Contains(t, "what her model is told", sendOnErrand(site.App, local, scripted.Call("list_services", "{}"), echoAt("metrics")).results(),
		`"unavailable":"This needs a sign-in`, "Refused: This needs a sign-in")

	app.MCP.AudienceProjectID = "102"
	later := site.Replica(apptest.NoWorker, func(s *apptest.Settings) { s.Apps = []config.App{app} })
	apptest.Equal(t, "a project that is newer than the sign-in", ada.At(later.URL).Health(ada.Connectors()[0]).Reason.Code, "provider_audience_refused")
	without := site.Replica(apptest.NoWorker, func(s *apptest.Settings) { s.Auth.Issuer, s.Auth.ClientID = "", "" })
	apptest.Equal(t, "with no issuer", local.At(without.URL).Connectors()[0].Reason.Code, "zitadel_not_configured")
}

func TestTheConsoleAddsEachUsersDeploymentsAndHidesOnlyThoseWhenDown(t *testing.T) {
	t.Parallel()
	var started atomic.Pointer[ssoSite]
	var down atomic.Bool
	net := apptest.NewInternet(t)
	net.Host("cloud.example.com").Handle("/", forProject(&started, "202", mcpmock.New(mcpmock.Options{})))
	net.Move("inside.example.com", "10.1.2.3")
	console := serveUntilTheEnd(t, forProject(&started, "201", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if down.Load() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		fmt.Fprintf(w, `{"deployments": [
			{"name": "%s-db", "description": "A database", "mcp_url": "https://cloud.example.com/mcp", "audience": "202"},
			{"name": "inside", "mcp_url": "https://inside.example.com/mcp", "audience": "202"},
			{"name": "greedy", "mcp_url": "https://cloud.example.com/mcp", "audience": "201"},
			{"name": "notes", "mcp_url": "https://cloud.example.com/mcp", "audience": "202"}]}`, r.Header.Get("X-Subject"))
	})))
	site := startWithProviders(t, withWorker, net.Connect, apptest.Service("notes", hangingUp(t)), func(s *apptest.Settings) {
		s.Connector.Console = config.Console{URL: console, AudienceProjectID: "201", DeploymentProjectIDs: []string{"202"}}
	})
	started.Store(site)

	ada := site.signedIn("ada")
	ada.AddConnector("ada-db", openURL, "none")
	apptest.Equal(t, "her services", servicesOf(ada), []any{"notes", "ada-db", "inside", "me/ada-db"})
	apptest.Equal(t, "his", servicesOf(site.signedIn("ben")), []any{"notes", "ben-db", "inside"})
	apptest.Equal(t, "a local account's", servicesOf(site.User("cleo")), []any{"notes"})
	apptest.Contains(t, "her calls", sendOnErrand(site.App, ada, echoAt("ada-db"), echoAt("inside")).results(), echoed, "is not at a public https address")

	down.Store(true)
	dana := site.signedIn("dana")
	dana.AddConnector("docs", openURL, "none")
	apptest.Equal(t, "while it is down", servicesOf(dana), []any{"notes", "docs"})
}
