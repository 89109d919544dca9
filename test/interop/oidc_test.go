//go:build interop

package interop

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/test/harness"
)

// The sign-in itself runs in the browser too: web/e2e/oidc-provider.interop.ts.
func TestAnIndependentProviderRotatesTheRefreshTokenAndSuspendsByRefusingIt(t *testing.T) {
	t.Parallel()
	address := harness.FreeAddress(t)
	issuer := "http://" + address
	app := apptest.Start(t, apptest.NoWorker, func(s *apptest.Settings) {
		s.Auth.Issuer, s.Auth.ClientID, s.Secrets.OIDCClientSecret = issuer, "planchat", "s3cret +/:%"
		s.Auth.AdmitEveryone, s.Auth.AuthorizeParameters = true, map[string]string{"prompt": "consent"}
		s.Options.SSO.Sweep = 20 * time.Millisecond
	})
	harness.Start(t, "node", "oidc-provider.mjs", "--listen", address, "--site", app.URL).Await("Listening at")

	ada := app.Visitor()
	page := ada.Navigate(ada.Navigate(app.URL+"/auth/login/oidc?next=/chats", nil), nil)
	for _, form := range []url.Values{{"prompt": {"login"}, "login": {"ada"}}, {"prompt": {"consent"}}} {
		page = ada.Navigate(ada.Navigate(page, form), nil)
	}
	apptest.Equal(t, "the page after signing in", strings.TrimPrefix(ada.Navigate(page, nil), app.URL), "/chats")
	events := ada.Events()

	// The provider ends the whole grant if it is sent a token that it has replaced.
	for range 3 {
		app.Exec(`UPDATE identities SET check_at = now()`)
		apptest.Eventually(t, "the token is renewed", func() bool {
			return apptest.Value[bool](app, `SELECT check_at > now() + interval '30 minutes' FROM identities`)
		})
	}
	apptest.Equal(t, "the user", apiclient.Get[apiclient.JSON](ada, "/me")["email"], "ada@example.com")

	ada.Navigate(issuer+"/lock/ada", url.Values{})
	app.Exec(`UPDATE identities SET check_at = now()`)
	events.WaitClosed()
	ada.Refused(401, "unauthenticated", http.MethodGet, "/me", nil)
	apptest.Equal(t, "status", apptest.Value[string](app, `SELECT status FROM users`), "suspended")
}
