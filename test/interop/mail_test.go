//go:build interop

package interop

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/config"
	"planchat/test/harness"
)

func TestAnInvitationIsReadBackFromMailpit(t *testing.T) {
	t.Parallel()
	smtp, web, dir := harness.FreeAddress(t), harness.FreeAddress(t), t.TempDir()
	passwords := filepath.Join(dir, "passwords")
	if err := os.WriteFile(passwords, []byte("chat:secret\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	app := apptest.Start(t, func(s *apptest.Settings) {
		s.Mail = config.Mail{From: "Bürochat <chat@example.com>", SMTPAddress: smtp, SMTPUser: "chat", SMTPSecurity: config.SMTPPlain}
		s.Secrets.SMTPPassword = "secret"
	})
	app.Admin("root").With("Accept-Language", "de").Must(http.MethodPost, "/admin/invitations", apiclient.JSON{"email": "ada@example.com"}, nil)

	// It starts late, as after an outage. By default it asks its makers for a newer version.
	harness.Start(t, "mailpit", "--smtp", smtp, "--listen", web, "--database", filepath.Join(dir, "mail.db"), "--disable-version-check",
		"--smtp-auth-file", passwords, "--smtp-auth-allow-insecure", "--smtp-strict-rfc-headers", "--smtp-disable-rdns")
	apptest.Eventually(t, "Mailpit listens", func() bool { return harness.Listens(t, web) })
	type person struct{ Name, Address string }
	var mail struct {
		From                person
		To                  []person
		Subject, Text, HTML string
	}
	mailpit := apiclient.New(t, "http://"+web, "")
	apptest.Eventually(t, "the mail has arrived", func() bool {
		latest := mailpit.Do(http.MethodGet, "/message/latest", nil)
		return latest.Status == http.StatusOK && json.Unmarshal(latest.Body, &mail) == nil
	})

	apptest.Equal(t, "the people", append(mail.To, mail.From), []person{{"", "ada@example.com"}, {"Bürochat", "chat@example.com"}})
	apptest.Equal(t, "the subject", mail.Subject, "root lädt dich zu planchat ein")
	link := regexp.MustCompile(`http://\S+`).FindString(mail.Text)
	apptest.Contains(t, "the HTML", mail.HTML, `href="`+link+`"`)
	app.Visitor().Must(http.MethodPost, "/signup/finish", apiclient.JSON{"token": apptest.TokenOf(link), "password": apptest.Password}, nil)
}
