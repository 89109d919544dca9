package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/apptest/mailbox"
	"planchat/internal/config"
	"planchat/internal/testidp"
)

func withSignup(signup config.Signup) func(*apptest.Settings) {
	return func(s *apptest.Settings) { s.Signup = signup }
}

func addressed(email string) object { return object{"email": email} }

// linkIn is the body that presents a mail's link.
func linkIn(mail mailbox.Mail) object { return object{"token": apptest.TokenOf(mail.Link())} }

func linkWithPassword(mail mailbox.Mail, password string) object {
	return object{"token": apptest.TokenOf(mail.Link()), "password": password}
}

func joinBy(app *apptest.App, mail mailbox.Mail) *apiclient.Client {
	browser := app.Visitor()
	browser.Must(http.MethodPost, "/signup/finish", linkWithPassword(mail, apptest.Password), nil)
	return browser
}

func idOf(user *apiclient.Client) string { return apiclient.Get[struct{ ID string }](user, "/me").ID }

func TestSigningUpTakesTheMailedLink(t *testing.T) {
	t.Parallel()
	app, box := apptest.StartWithMail(t, withSignup(config.Signup{Policy: config.SignupOpen}))
	browser := app.Visitor().With("Accept-Language", "de-DE,en;q=0.5")
	browser.Refused(422, "email_invalid", http.MethodPost, "/signup", addressed("ada"))
	browser.Must(http.MethodPost, "/signup", addressed("\u202a Ada@Example.com\u200b "), nil)
	first := box.Next("ada@example.com")
	apptest.Equal(t, "subject", first.Subject, "Bestätige deine E-Mail-Adresse")
	apptest.Equal(t, "the link's page", strings.HasPrefix(first.Link(), app.URL+"/auth/join#token="), true)
	apptest.Equal(t, "accounts before the link is opened", apptest.Value[int](app, `SELECT count(*) FROM users`), 0)

	browser.Must(http.MethodPost, "/signup/resend", addressed("ada@example.com"), nil)
	second := box.Next("ada@example.com")
	var owner object
	browser.Must(http.MethodPost, "/link-check", linkIn(second), &owner)
	apptest.Equal(t, "the link's owner", owner, addressed("ada@example.com"))
	browser.Refused(422, "password_too_short", http.MethodPost, "/signup/finish", linkWithPassword(second, "short"))
	browser.Refused(403, "link_invalid", http.MethodPost, "/password-reset", linkWithPassword(second, apptest.Password))
	browser.Must(http.MethodPost, "/signup/finish", linkWithPassword(second, apptest.Password), nil)

	me := profileOf(browser)
	apptest.Equal(t, "the account", []any{me["email"], me["status"], me["admin"]}, []any{"ada@example.com", "active", false})
	apptest.Equal(t, "the next mail", box.Next("ada@example.com").Subject, "Willkommen bei planchat")
	for _, used := range []mailbox.Mail{first, second} {
		app.Visitor().Refused(403, "link_invalid", http.MethodPost, "/signup/finish", linkWithPassword(used, "another password"))
	}
}

func TestThePolicySaysWhoGetsALink(t *testing.T) {
	t.Parallel()
	addresses := []string{"invited@else.example", "colleague@example.com", "sub@lab.example.com", "lookalike@notexample.com"}
	for policy, want := range map[string][]int{
		config.SignupClosed: {0, 0, 0, 0}, config.SignupByInvitation: {1, 0, 0, 0}, config.SignupByDomain: {1, 1, 0, 0}, config.SignupOpen: {1, 1, 1, 1},
	} {
		t.Run(policy, func(t *testing.T) {
			t.Parallel()
			app, box := apptest.StartWithMail(t, withSignup(config.Signup{Policy: policy, Domains: []string{"example.com"}}))
			admin := app.Admin("root")
			if policy == config.SignupClosed {
				admin.Refused(409, "signup_closed", http.MethodPost, "/admin/invitations", addressed(addresses[0]))
			} else {
				admin.Must(http.MethodPost, "/admin/invitations", addressed(addresses[0]), nil)
				box.Next(addresses[0])
			}
			for _, address := range addresses {
				app.Visitor().Must(http.MethodPost, "/signup", addressed(address), nil)
			}
			app.AwaitMail()
			for i, address := range addresses {
				apptest.Equal(t, "mails to "+address, box.Unread(address), want[i])
			}
		})
	}
}

func TestNoAnswerTellsWhoHasAnAccount(t *testing.T) {
	t.Parallel()
	app, box := apptest.StartWithMail(t, withSignup(config.Signup{Policy: config.SignupByDomain, Domains: []string{"example.com"}}))
	app.SignedIn("known")
	app.SignedIn("disabled")
	app.Exec(`UPDATE users SET disabled = true WHERE email = 'disabled@example.com'`)
	addresses := []string{"known@example.com", "disabled@example.com", "unknown@example.com", "outsider@else.example"}
	answerTo := func(path string, body object) string {
		response := app.Visitor().Do(http.MethodPost, path, body)
		response.Header.Del("Date")
		response.Header.Del("X-Request-Id")
		return fmt.Sprint(response.Status, response.Header, string(response.Body))
	}
	for _, address := range addresses {
		for _, path := range []string{"/signup", "/signup/resend", "/password-reset/link"} {
			apptest.Equal(t, path+" for "+address, answerTo(path, addressed(address)), answerTo(path, addressed("other@else.example")))
		}
		apptest.Equal(t, "signing in as "+address, answerTo("/session", credentials(address, "a guess")), answerTo("/session", credentials("other@else.example", "a guess")))
	}

	app.AwaitMail()
	subjects := map[string]int{}
	for _, address := range addresses {
		for box.Unread(address) > 0 {
			subjects[address+": "+box.Next(address).Subject]++
		}
	}
	apptest.Equal(t, "what only the inboxes learn", subjects, map[string]int{
		"known@example.com: You already have an account": 2, "known@example.com: Reset your password": 1,
		"unknown@example.com: Confirm your email address": 2,
	})
}

func TestAnInboxCannotBeFlooded(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t, apptest.NoWorker)
	app.SignedIn("known")
	for _, address := range []string{"known@example.com", "unknown@example.com"} {
		for range 10 {
			app.Visitor().Must(http.MethodPost, "/password-reset/link", addressed(address), nil)
		}
		app.Visitor().Refused(429, "too_many_attempts", http.MethodPost, "/password-reset/link", addressed(strings.ToUpper(address)))
	}
}

func TestAResetLinkWorksOnceAndForADay(t *testing.T) {
	t.Parallel()
	app, box := apptest.StartWithMail(t)
	old := app.SignedIn("ada")
	ask := func() mailbox.Mail {
		app.Visitor().Must(http.MethodPost, "/password-reset/link", addressed("ADA@example.com"), nil)
		return box.Next("ada@example.com")
	}
	age := func(by string) { app.Exec(`UPDATE account_links SET expires_at = expires_at - $1::interval`, by) }
	refused := func(mail mailbox.Mail) {
		t.Helper()
		app.Visitor().Refused(403, "link_invalid", http.MethodPost, "/link-check", linkIn(mail))
		app.Visitor().Refused(403, "link_invalid", http.MethodPost, "/password-reset", linkWithPassword(mail, "a third password"))
	}

	expired := ask()
	age("24 hours")
	refused(expired)

	old.Must(http.MethodPatch, "/me", object{"language": "de"}, nil)
	used, spare := ask(), ask()
	apptest.Equal(t, "the subject, in the user's language", used.Subject, "Setze dein Passwort zurück")
	age("23 hours")
	app.Visitor().Must(http.MethodPost, "/password-reset", linkWithPassword(used, "a second password"), nil)
	refused(used)
	refused(spare)
	old.Refused(401, "unauthenticated", http.MethodGet, "/me", nil)
	app.Visitor().Must(http.MethodPost, "/session", credentials("ada@example.com", "a second password"), nil)
}

func TestAFirstPasswordIsSetByMail(t *testing.T) {
	t.Parallel()
	app, box := apptest.StartWithMail(t)
	ada := app.User("ada")
	ada.Refused(422, "wrong_password", http.MethodPut, "/me/password", object{"current_password": "", "new_password": apptest.Password})
	ada.Must(http.MethodPost, "/password-reset/link", addressed("ada@example.com"), nil)
	mail := box.Next("ada@example.com")
	apptest.Equal(t, "subject", mail.Subject, "Set a password")
	app.Visitor().Must(http.MethodPost, "/password-reset", linkWithPassword(mail, apptest.Password), nil)
	apptest.Equal(t, "has_password", profileOf(ada)["has_password"], true)
}

// startWithUnverifiedAda has Ada come back from an identity provider that has not verified her address.
func startWithUnverifiedAda(t *testing.T, change func(*apptest.Settings)) (*ssoSite, *mailbox.Mailbox) {
	box := mailbox.New(t)
	site := startWithProviders(t, change, func(s *apptest.Settings) {
		s.Mail, s.Secrets.PostmarkToken, s.Options.Worker = box.ServePostmark(), mailbox.PostmarkToken, true
		s.Auth.AdminEmails = []string{"ada@example.com"}
	})
	site.idp.SetUser("ada", testidp.Claims{"email": "ada@example.com", "email_verified": false})
	apptest.Equal(t, "the first sign-in", site.openID(site.Visitor(), "ada"), refusedWith("email_unverified"))
	apptest.Equal(t, "admins", apptest.Value[int](site.App, `SELECT count(*) FROM users WHERE admin`), 0)
	return site, box
}

func TestAnAddressFromTheOrganisationsProviderIsConfirmedByMail(t *testing.T) {
	t.Parallel()
	for _, change := range []func(*apptest.Settings){
		func(s *apptest.Settings) { s.Auth.AdmitEveryone = true },
		func(s *apptest.Settings) { s.Auth.Passwords = false },
	} {
		site, box := startWithUnverifiedAda(t, change)
		browser, first := site.Visitor(), box.Next("ada@example.com")
		browser.Must(http.MethodPost, "/signup/resend", addressed("ada@example.com"), nil)
		second := box.Next("ada@example.com")
		browser.Must(http.MethodPost, "/signup/verify", linkIn(second), nil)
		browser.Refused(403, "link_invalid", http.MethodPost, "/signup/verify", linkIn(second))
		apptest.Equal(t, "the next sign-in", site.openID(browser, "ada"), "/")
		browser.Refused(403, "link_invalid", http.MethodPost, "/signup/verify", linkIn(first))
		apptest.Equal(t, "a later one elsewhere", site.openID(site.Visitor(), "ada"), "/")
		apptest.Equal(t, "admin", profileOf(browser)["admin"], true)
	}
}

func TestConfirmingAnAddressAdmitsNoStrangerWhoClaimedItToo(t *testing.T) {
	t.Parallel()
	site, box := startWithUnverifiedAda(t, func(s *apptest.Settings) { s.Auth.AdmitEveryone = true })
	ada, stranger, first := site.Visitor(), site.Visitor(), box.Next("ada@example.com")
	site.idp.SetUser("mallory", testidp.Claims{"email": "ada@example.com", "email_verified": false})
	site.openID(stranger, "mallory")
	latest := box.Next("ada@example.com")
	apptest.Equal(t, "the first link's check", ada.Do(http.MethodPost, "/link-check", linkIn(first)).Status, http.StatusOK)

	ada.Must(http.MethodPost, "/signup/verify", linkIn(latest), nil)
	apptest.Equal(t, "the stranger", site.openID(stranger, "mallory"), refusedWith("email_unverified"))
	site.idp.SetUser("ben", testidp.Claims{"email": "ben@example.com", "email_verified": false})
	apptest.Equal(t, "another address in her browser", site.openID(ada, "ben"), refusedWith("email_unverified"))
	apptest.Equal(t, "the owner", site.openID(ada, "ada"), "/")
	apptest.Equal(t, "the stranger, afterwards", site.openID(stranger, "mallory"), refusedWith("email_unverified"))
}

func TestTheLimitOnMailDoesNotTellAClaimantWhoHasAnAccount(t *testing.T) {
	t.Parallel()
	site := startWithProviders(t)
	site.User("known")
	for _, address := range []string{"known@example.com", "unknown@example.com"} {
		for range 10 {
			site.Visitor().Must(http.MethodPost, "/signup/resend", addressed(address), nil)
		}
		site.idp.SetUser("mallory", testidp.Claims{"email": address})
		apptest.Equal(t, address, site.openID(site.Visitor(), "mallory"), refusedWith("email_unverified"))
	}
}

func TestAClaimAtAnOpenProviderIsReplacedByWhoeverReadsTheMail(t *testing.T) {
	t.Parallel()
	site, box := startWithUnverifiedAda(t, func(s *apptest.Settings) { s.Auth.AdmitEveryone = false })
	owner := joinBy(site.App, box.Next("ada@example.com"))
	apptest.Equal(t, "linked accounts", len(identitiesOf(owner)), 0)
	apptest.Equal(t, "the claimant's next sign-in", site.openID(site.Visitor(), "ada"), refusedWith("email_unverified"))
}
