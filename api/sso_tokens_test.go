package api_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/secret"
	"planchat/internal/sso"
	"planchat/internal/testidp"
)

// answerWith makes the OpenID provider give one answer to everything.
func (s *ssoSite) answerWith(status int, body string) {
	s.fault.Store(new(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})))
}

// anotherProcess is the service as one more process has it.
func (s *ssoSite) anotherProcess() *sso.Service {
	box, _ := secret.NewBox(s.Settings.Secrets.ConnectorEncryptionKey)
	service, err := sso.New(s.DB, s.Accounts, box, s.Settings.Config, s.Settings.Options.SSO)
	if err != nil {
		s.t.Fatal(err)
	}
	return service
}

func TestTheRoleAndTheGroupsFollowTheProvider(t *testing.T) {
	t.Parallel()
	site := startWithProviders(t)
	site.Exec(`INSERT INTO teams (id, name, group_name) VALUES (gen_random_uuid(), 'Research', 'research')`)
	ada, privileged := site.Visitor(), verified("ada@example.com")
	privileged["urn:zitadel:iam:org:project:roles"] = object{"chat-admin": object{"1": "example.com"}}
	privileged["groups"] = []string{"research", "other"}
	standing := func() [2]any {
		return [2]any{profileOf(ada)["admin"], apptest.Value[bool](site.App, `SELECT EXISTS (SELECT FROM team_members WHERE via_group)`)}
	}

	site.idp.SetUser("ada", privileged)
	site.openID(ada, "ada")
	apptest.Equal(t, "admin and member", standing(), [2]any{true, true})

	site.idp.SetUser("ada", verified("ada@example.com"))
	site.recheck()
	apptest.Eventually(t, "both are taken back with no new sign-in", func() bool { return standing() == [2]any{false, false} })

	t.Log("an admin who was appointed here stays one")
	site.Exec(`UPDATE users SET admin = true, password_hash = 'set'`)
	site.idp.SetUser("ada", privileged)
	site.openID(ada, "ada")
	ada.Must(http.MethodDelete, identityPath(ada), nil, nil)
	apptest.Equal(t, "after unlinking", standing(), [2]any{true, false})
}

func TestARefusedRefreshTokenSuspendsUntilTheNextSignInThere(t *testing.T) {
	t.Parallel()
	site := startWithProviders(t)
	ada := site.SignedIn("ada")
	var token struct{ Secret string }
	ada.Must(http.MethodPost, "/tokens", object{"name": "script"}, &token)
	script := apiclient.New(t, site.URL, token.Secret)

	for name, refuse := range map[string]func(){
		"as the standard has it": func() { site.idp.Revoke("ada") },
		"as Zitadel has it": func() {
			site.answerWith(400, `{"error": "invalid_request", "error_description": "Errors.OIDCSession.RefreshTokenInvalid"}`)
		},
	} {
		t.Log(name)
		site.openID(ada, "ada")
		script.Must(http.MethodGet, "/me", nil, nil)
		site.recheck()
		site.recheck() // Only the rotated token works by now.
		events := ada.Events()

		refuse()
		site.Exec(`UPDATE identities SET check_at = now()`)
		events.WaitClosed()
		site.fault.Store(nil)
		ada.Refused(401, "unauthenticated", http.MethodGet, "/me", nil)
		script.Refused(403, "account_suspended", http.MethodGet, "/me", nil)
		ada.Refused(403, "account_suspended", http.MethodPost, "/session", credentials("ada@example.com", apptest.Password))
		elsewhere := testidp.Account{ID: 1, Login: "ada", Email: "ada@example.com", Verified: true}
		apptest.Equal(t, "at GitHub", site.social(ada, "github", elsewhere), refusedWith("account_suspended"))
	}
}

func TestAProviderThatIsDownFailsOnlyItsOwnSignIns(t *testing.T) {
	t.Parallel()
	site := startWithProviders(t)
	site.answerWith(503, "")
	replica, ada := site.Replica(), site.SignedIn("ada")
	apptest.Equal(t, "while it is down", ada.Navigate(replica.URL+"/auth/login/oidc?next=/chats", nil),
		replica.URL+refusedWith("identity_provider_failed&next=%2Fchats"))
	site.fault.Store(nil)
	apptest.Equal(t, "once it is back", site.land(ada, site.logIn(ada, ada.Navigate(replica.URL+"/auth/login/oidc", nil), "ada")), "/")

	t.Log("no failure but a refusal of the token itself suspends")
	user, _ := site.Accounts.ByEmail(t.Context(), "ada@example.com")
	service := site.anotherProcess()
	for status, body := range map[int]string{
		500: `{"error": "invalid_grant"}`, 401: `{"error": "invalid_client"}`, 400: `{"error": "invalid_request"}`, 429: "", 200: "<html>",
	} {
		site.Exec(`UPDATE identities SET access_expires_at = now()`)
		_, err := service.AccessToken(t.Context(), user.ID)
		apptest.Equal(t, "a refresh", err, nil)
		site.Exec(`UPDATE identities SET access_expires_at = now()`)
		site.answerWith(status, body)
		_, err = service.AccessToken(t.Context(), user.ID)
		site.fault.Store(nil)
		apptest.Equal(t, fmt.Sprint("failed for now at ", status), err != nil && !errors.Is(err, sso.ErrSignInNeeded), true)
	}
	apptest.Equal(t, "status", profileOf(ada)["status"], "active")
}

func TestManyCallersInTwoProcessesCauseOneRefresh(t *testing.T) {
	t.Parallel()
	site := startWithProviders(t)
	site.openID(site.Visitor(), "ada")
	site.User("ben")
	ada, _ := site.Accounts.ByEmail(t.Context(), "ada@example.com")
	ben, _ := site.Accounts.ByEmail(t.Context(), "ben@example.com")
	processes := []*sso.Service{site.anotherProcess(), site.anotherProcess()}

	old, err := processes[0].AccessToken(t.Context(), ada.ID)
	apptest.Equal(t, "the token of the sign-in", err, nil)
	apptest.Equal(t, "tokens stored in the clear", apptest.Value[int](site.App,
		`SELECT position('refresh-' IN refresh_token) + position($1 IN access_token) FROM identities`, []byte(old)), 0)
	_, err = processes[0].AccessToken(t.Context(), ben.ID)
	apptest.Equal(t, "a user with no identity", errors.Is(err, sso.ErrSignInNeeded), true)

	site.Exec(`UPDATE identities SET access_expires_at = now()`)
	tokens := make([]string, 12)
	var calls sync.WaitGroup
	for i := range tokens {
		calls.Go(func() {
			var err error
			tokens[i], err = processes[i%2].AccessToken(t.Context(), ada.ID)
			apptest.Equal(t, "a caller's error", err, nil)
		})
	}
	calls.Wait()
	refreshes, _ := site.idp.Counts()
	apptest.Equal(t, "refreshes, distinct tokens, and whether it is new", []any{refreshes, len(slices.Compact(tokens)), tokens[0] != old}, []any{1, 1, true})
}
