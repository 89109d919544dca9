package apptest

import (
	"testing"

	"planchat/internal/apptest/mailbox"
	"planchat/internal/config"
)

// StartWithMail is [Start] with an SMTP server, whose mail it also returns.
func StartWithMail(t testing.TB, changes ...func(*Settings)) (*App, *mailbox.Mailbox) {
	t.Helper()
	box := mailbox.New(t)
	bySMTP := func(s *Settings) {
		s.Mail, _ = box.ServeSMTP(config.SMTPPlain)
		s.Secrets.SMTPPassword = mailbox.SMTPPassword
	}
	return Start(t, append([]func(*Settings){bySMTP}, changes...)...), box
}

// AwaitMail waits until all queued mail is sent or dropped, so that what has not arrived never will.
func (a *App) AwaitMail() {
	a.t.Helper()
	Eventually(a.t, "no mail is queued", func() bool { return Value[int](a, `SELECT count(*) FROM mails`) == 0 })
}
