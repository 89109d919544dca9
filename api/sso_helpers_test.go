package api_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/config"
	"planchat/internal/sso"
	"planchat/internal/testidp"
)

// ssoSite is an installation that anyone may join, with all three providers.
type ssoSite struct {
	*apptest.App
	t       *testing.T
	idp     *testidp.Provider
	outside *testidp.Social
	// fault answers in the OpenID provider's place while it is set.
	fault atomic.Pointer[http.HandlerFunc]
}

func startWithProviders(t *testing.T, changes ...func(*apptest.Settings)) *ssoSite {
	t.Helper()
	site := &ssoSite{t: t, outside: &testidp.Social{}}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fault := site.fault.Load(); fault != nil {
			(*fault)(w, r)
		} else {
			site.idp.ServeHTTP(w, r)
		}
	}))
	issuer := "http://" + server.Listener.Addr().String()
	var err error
	if site.idp, err = testidp.New(issuer); err != nil {
		t.Fatal(err)
	}
	site.idp.SetUser("ada", verified("ada@example.com"))
	server.Start()
	t.Cleanup(server.Close)

	site.App = apptest.Start(t, func(s *apptest.Settings) {
		apptest.NoWorker(s)
		s.Signup.Policy = config.SignupOpen
		s.Auth.Issuer, s.Auth.RolesClaim, s.Auth.AdminRole = issuer, "urn:zitadel:iam:org:project:roles", "chat-admin"
		s.Auth.ClientID, s.Auth.GitHubClientID, s.Auth.DiscordClientID = testidp.ClientID, testidp.ClientID, testidp.ClientID
		s.Secrets.OIDCClientSecret, s.Secrets.GitHubClientSecret, s.Secrets.DiscordClientSecret = testidp.ClientSecret, testidp.ClientSecret, testidp.ClientSecret
		s.Options.SSO = sso.Options{Transport: site.outside, Sweep: 20 * time.Millisecond}
		for _, change := range changes {
			change(s)
		}
	})
	site.Settings.Auth.ExternalURL = site.URL // Replicas stand behind the same address.
	return site
}

func verified(email string) testidp.Claims {
	return testidp.Claims{"email": email, "email_verified": true}
}

// leave returns the provider's page that a sign-in leads to.
func (s *ssoSite) leave(browser *apiclient.Client, provider, next string) string {
	return browser.Navigate(s.URL+"/auth/login/"+provider+"?next="+url.QueryEscape(next), nil)
}

func (s *ssoSite) leaveToLink(browser *apiclient.Client, provider string) string {
	var page struct{ URL string }
	browser.Must(http.MethodPost, "/me/identities", object{"provider": provider}, &page)
	return page.URL
}

// logIn goes from the OpenID provider's page to the callback's URL, and does not open that.
func (s *ssoSite) logIn(browser *apiclient.Client, page, user string) string {
	return browser.Navigate(browser.Navigate(browser.Navigate(page, nil), url.Values{"user": {user}}), nil)
}

// agree is logIn for GitHub and Discord.
func (s *ssoSite) agree(page string, account testidp.Account) string {
	s.t.Helper()
	callback, err := s.outside.Authorize(page, account)
	if err != nil {
		s.t.Fatal(err)
	}
	return callback
}

// land opens a URL of the site, and returns the path that it leads to.
func (s *ssoSite) land(browser *apiclient.Client, address string) string {
	return strings.TrimPrefix(browser.Navigate(address, nil), s.URL)
}

// openID is a whole sign-in at the OpenID provider.
func (s *ssoSite) openID(browser *apiclient.Client, user string) string {
	return s.land(browser, s.logIn(browser, s.leave(browser, "oidc", ""), user))
}

// social is a whole sign-in at GitHub or Discord.
func (s *ssoSite) social(browser *apiclient.Client, provider string, account testidp.Account) string {
	return s.land(browser, s.agree(s.leave(browser, provider, ""), account))
}

// recheck makes the background check run, and waits until the provider has renewed the one stored token.
func (s *ssoSite) recheck() {
	s.Exec(`UPDATE identities SET check_at = now()`)
	apptest.Eventually(s.t, "the token is renewed", func() bool {
		return apptest.Value[bool](s.App, `SELECT check_at > now() + interval '30 minutes' FROM identities WHERE refresh_token IS NOT NULL`)
	})
}

func refusedWith(code string) string { return "/auth/login?error=" + code }

func profileOf(browser *apiclient.Client) object { return apiclient.Get[object](browser, "/me") }

func identitiesOf(browser *apiclient.Client) []object {
	return apiclient.Get[apiclient.List[object]](browser, "/me/identities").Items
}

// identityPath is that of the user's newest identity.
func identityPath(browser *apiclient.Client) string {
	return "/me/identities/" + identitiesOf(browser)[0]["id"].(string)
}

// withParameter returns a URL with one query parameter replaced.
func withParameter(address, name, value string) string {
	parsed, _ := url.Parse(address)
	query := parsed.Query()
	query.Set(name, value)
	parsed.RawQuery = query.Encode()
	return parsed.String()
}
