package api_test

import (
	"net/http"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/config"
)

// column returns one field of each item of a list.
func column(c *apiclient.Client, path, field string) (values []any) {
	for _, item := range apiclient.Get[apiclient.List[object]](c, path).Items {
		values = append(values, item[field])
	}
	return values
}

func TestAWaitingAccountCanDoNothingUntilItIsApproved(t *testing.T) {
	t.Parallel()
	app, box := apptest.StartWithMail(t, withSignup(config.Signup{Policy: config.SignupOpen, Approval: true}))
	admin := app.Admin("root")
	app.Visitor().Must(http.MethodPost, "/signup", addressed("ada@example.com"), nil)
	ada := joinBy(app, box.Next("ada@example.com"))
	apptest.Equal(t, "status", profileOf(ada)["status"], "waiting")
	for _, op := range operations(ada) {
		if op.Access != "anyone" && op.ID != "profile_get" && op.ID != "session_delete" {
			ada.Refused(403, "account_waiting", op.Method, op.Path, nil)
		}
	}
	apptest.Equal(t, "waiting", column(admin, "/admin/users?status=waiting", "email"), []any{"ada@example.com"})
	apptest.Equal(t, "found", column(admin, "/admin/users?q=+ROO", "email"), []any{"root@example.com"})
	app.AwaitMail()
	apptest.Equal(t, "mails while waiting", box.Unread("ada@example.com"), 0)

	admin.Must(http.MethodPatch, "/admin/users/"+idOf(ada), object{"status": "active"}, nil)
	apptest.Equal(t, "mail", box.Next("ada@example.com").Subject, "Welcome to planchat")
	ada.NewChat()
}

func TestAnInvitationAdmitsOneAddressWhileItStands(t *testing.T) {
	t.Parallel()
	app, box := apptest.StartWithMail(t, withSignup(config.Signup{Policy: config.SignupByInvitation, Approval: true}))
	root := app.Admin("root")
	root.Refused(409, "email_taken", http.MethodPost, "/admin/invitations", addressed("Root@example.com"))
	root.Must(http.MethodPost, "/admin/invitations", object{"email": "Ada@example.com", "admin": true}, nil)
	mail := box.Next("ada@example.com")
	apptest.Equal(t, "subject", mail.Subject, "root invited you to planchat")
	ada := joinBy(app, mail)
	me := profileOf(ada)
	apptest.Equal(t, "the account", []any{me["status"], me["admin"]}, []any{"active", true})
	apptest.Equal(t, "open invitations", column(root, "/admin/invitations", "email"), nil)

	var withdrawn struct{ ID string }
	root.Must(http.MethodPost, "/admin/invitations", addressed("ben@example.com"), &withdrawn)
	mail = box.Next("ben@example.com")
	root.Must(http.MethodDelete, "/admin/invitations/"+withdrawn.ID, nil, nil)
	app.Visitor().Refused(403, "link_invalid", http.MethodPost, "/signup/finish", linkWithPassword(mail, apptest.Password))

	root.Must(http.MethodPost, "/admin/invitations", addressed("late@example.com"), nil)
	mail = box.Next("late@example.com")
	app.Exec(`UPDATE invitations SET expires_at = now()`)
	app.Visitor().Refused(403, "not_admitted", http.MethodPost, "/signup/finish", linkWithPassword(mail, apptest.Password))

	ada.Must(http.MethodPost, "/admin/invitations", object{"email": "backdoor@example.com", "admin": true}, nil)
	mail = box.Next("backdoor@example.com")
	root.Must(http.MethodPatch, "/admin/users/"+idOf(ada), object{"admin": false}, nil)
	ada.Refused(403, "admins_only", http.MethodGet, "/admin/users", nil)
	app.Visitor().Refused(403, "link_invalid", http.MethodPost, "/signup/finish", linkWithPassword(mail, apptest.Password))
}

func TestDisablingEndsSessionsTokensStreamsAndWork(t *testing.T) {
	t.Parallel()
	app, box := apptest.StartWithMail(t)
	admin, ada := app.Admin("root"), app.SignedIn("ada")
	var token struct{ Secret string }
	ada.Must(http.MethodPost, "/tokens", object{"name": "script"}, &token)
	script := apiclient.New(t, app.Replica(apptest.NoWorker).URL, token.Secret)
	ada.Must(http.MethodPost, "/password-reset/link", addressed("ada@example.com"), nil)
	link := linkWithPassword(box.Next("ada@example.com"), "a second password")
	path, here, elsewhere, chat := "/admin/users/"+idOf(ada), ada.Events(), script.Events(), ada.NewChat()
	here.WaitText(chat.Send("[[say]] Half [[hold]] never").ReplyID, "Half")
	chat.Send("Queued")

	admin.Refused(409, "own_account", http.MethodPatch, "/admin/users/"+idOf(admin), object{"status": "disabled"})
	app.Exec(`CREATE TABLE sent AS TABLE outbox WITH NO DATA; CREATE RULE remember AS ON INSERT TO outbox DO ALSO INSERT INTO sent SELECT new.*`)
	admin.Must(http.MethodPatch, path, object{"status": "disabled"}, nil)
	here.WaitClosed()
	elsewhere.WaitClosed()
	stopping := apptest.Value[string](app, `SELECT format('stop-user/%s/%s', subject_id, id) FROM sent WHERE kind = 'user.stop'`)
	awaitWorkflow(t, app, stopping)
	app.RecordHistory("stop-user", stopping, "")
	apptest.Eventually(t, "both replies are stopped", func() bool {
		return apptest.Value[int](app, `SELECT count(*) FROM messages WHERE status = 'stopped'`) == 2
	})
	app.Visitor().Refused(403, "account_disabled", http.MethodPost, "/session", credentials("ada@example.com", apptest.Password))

	admin.Must(http.MethodPatch, path, object{"status": "active"}, nil)
	ada.Refused(401, "unauthenticated", http.MethodGet, "/me", nil)
	script.Refused(401, "unauthenticated", http.MethodGet, "/me", nil)
	ada.Refused(403, "link_invalid", http.MethodPost, "/password-reset", link)
	ada.Must(http.MethodPost, "/session", credentials("ada@example.com", apptest.Password), nil)
	apptest.Equal(t, "the chat", chat.Texts()[1], "Half")
}

func TestDisablingDisconnectsClientsAndEndsTheirApprovals(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	oauthClient := d.Visitor().RegisterClient(nil)
	tokens := oauthClient.Connect(d.SignedIn("ben"))
	ben := connectMCP(t, withBearer(d.URL+"/public/mcp", tokens.Access), "2025-11-25", nil)
	linkedID(t, ben.use("add_note", note("one")))

	root, path := d.Admin("root"), "/admin/users/"+apptest.Value[string](d.App, `SELECT id FROM users WHERE name = 'ben'`)
	root.Must(http.MethodPatch, path, object{"status": "disabled"}, nil)
	apptest.Eventually(t, "the call is stopped", func() bool { return apptest.Value[string](d.App, `SELECT status FROM tool_calls`) == "stopped" })
	root.Must(http.MethodPatch, path, object{"status": "active"}, nil)
	apptest.Equal(t, "the access token", statusWith(d.Visitor(), "/public/mcp", tokens.Access).Status, http.StatusUnauthorized)
	apptest.Equal(t, "the refresh token", oauthClient.Refresh(tokens.Refresh).Error, "invalid_grant")
}

func TestAnAdminsWordOutlastsTheRuleThatMadeAnAdmin(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t, apptest.NoWorker, func(s *apptest.Settings) { s.Auth.AdminEmails = []string{"ada@example.com"} })
	root, ada := app.Admin("root"), app.SignedIn("ada")
	apptest.Equal(t, "by rule", column(root, "/admin/users?q=ada", "admin_by_rule"), []any{true})
	root.Must(http.MethodPatch, "/admin/users/"+idOf(ada), object{"admin": true}, nil)

	ada = ada.At(app.Replica(func(s *apptest.Settings) { s.Auth.AdminEmails = nil }).URL)
	ada.Must(http.MethodPost, "/session", credentials("ada@example.com", apptest.Password), nil)
	apptest.Equal(t, "admin", profileOf(ada)["admin"], true)
}

func TestAnInvitationCountsOnlyWhileItsSenderIsAnActiveAdmin(t *testing.T) {
	t.Parallel()
	app, box := apptest.StartWithMail(t)
	root := app.Admin("root")
	// The identity provider causes both, with no other admin's doing.
	for name, change := range map[string]string{"demoted": "admin = false", "suspended": "suspended = true"} {
		address := name + "@private.example"
		app.Admin(name).Must(http.MethodPost, "/admin/invitations", object{"email": address, "admin": true}, nil)
		link := linkWithPassword(box.Next(address), apptest.Password)
		app.Exec(`UPDATE users SET `+change+` WHERE name = $1`, name)
		apptest.Equal(t, "open invitations", column(root, "/admin/invitations", "email"), nil)
		apptest.Equal(t, name, app.Visitor().Do(http.MethodPost, "/signup/finish", link).Code(), "not_admitted")
	}
}

func TestAnAdminWhomTheConfigNoLongerNamesIsNoneAfterARestart(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t, apptest.NoWorker, func(s *apptest.Settings) { s.Auth.AdminEmails = []string{"ada@example.com", "ben@example.com"} })
	root, ada, ben := app.Admin("root"), app.SignedIn("ada"), app.SignedIn("ben")
	restarted := app.Replica(func(s *apptest.Settings) { s.Auth.AdminEmails = []string{"ben@example.com"} }).URL
	isAdmin := func(user *apiclient.Client) any { return profileOf(user.At(restarted))["admin"] }
	apptest.Equal(t, "admins", []any{isAdmin(root), isAdmin(ada), isAdmin(ben)}, []any{true, false, true})
}
