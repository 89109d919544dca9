//go:build interop

package interop

import (
	"cmp"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"regexp"
	"testing"

	"planchat/internal/apptest"
	"planchat/test/harness"
)

// conformance runs MCP's conformance suite, which needs Node 22, and returns what it prints. It must succeed.
func conformance(t *testing.T, args ...string) string {
	t.Helper()
	suite := harness.Start(t, cmp.Or(os.Getenv("CONFORMANCE_NODE"), "node"), append([]string{entryOf(t, "conformance")}, args...)...)
	if code := suite.Wait(); code != 0 {
		t.Fatalf("the suite ended with %d (CONFORMANCE_NODE can name a Node 22): %s%s", code, suite.Stdout(), suite.Stderr())
	}
	return suite.Stdout()
}

var allPassed = regexp.MustCompile(`Passed: [1-9]\d*/\d+, 0 failed, 0 warnings`)

// The other scenarios need tools with the suite's own names, or resources, prompts, completion or logging, which planchat does not offer.
func TestTheServerPassesTheConformanceScenariosThatApply(t *testing.T) {
	t.Parallel()
	// The suite can't send a token, so a proxy adds it.
	proxy := httptest.NewUnstartedServer(nil)
	site := "http://" + proxy.Listener.Addr().String()
	app := apptest.Start(t, apptest.NoWorker, func(s *apptest.Settings) { s.Auth.ExternalURL = site })
	ada := app.User("ada")
	client := ada.RegisterClient(nil)
	token := client.Redeem(ada.Consent(client.Query(url.Values{"resource": {site + "/public/mcp"}}), "allow").Get("code"), nil).Access
	upstream, _ := url.Parse(app.URL)
	proxy.Config.Handler = &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(upstream)
		r.Out.Host = r.In.Host
		r.Out.Header.Set("Authorization", "Bearer "+token)
	}}
	proxy.Start()
	t.Cleanup(proxy.Close)

	for _, scenario := range []string{"server-initialize", "ping", "tools-list", "server-sse-multiple-streams", "dns-rebinding-protection"} {
		t.Run(scenario, func(t *testing.T) {
			if report := conformance(t, "server", "--url", site+"/public/mcp", "--scenario", scenario); !allPassed.MatchString(report) {
				t.Error(report)
			}
		})
	}
}
