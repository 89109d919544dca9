package mail

import (
	"bytes"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"testing"

	"planchat/internal/apptest/mailbox"
	"planchat/internal/config"
)

const (
	secret = "ONETIMESECRET"
	ada    = "ada@example.com"
)

var reset = Letter{Kind: PasswordReset, Language: "de", To: ada, Name: "Ada", Link: "https://chat.example.com/auth/password#token=" + secret}

func bySMTP(box *mailbox.Mailbox, security string, changes ...func(*smtpServer)) *Mailer {
	settings, roots := box.ServeSMTP(security)
	server := smtpServer{Mail: settings, password: mailbox.SMTPPassword, roots: roots}
	for _, change := range changes {
		change(&server)
	}
	return &Mailer{siteName: "planchat", deliver: server.deliver}
}

func byPostmark(box *mailbox.Mailbox, changes ...func(*config.Config)) *Mailer {
	cfg := config.Default()
	cfg.Mail, cfg.Secrets.PostmarkToken = box.ServePostmark(), mailbox.PostmarkToken
	for _, change := range changes {
		change(&cfg)
	}
	return NewMailer(cfg)
}

func TestEveryRouteDeliversTheSameMail(t *testing.T) {
	box, letter := mailbox.New(t), reset
	letter.To = "jörg+chat@example.com"
	written, err := letter.write("planchat")
	if err != nil {
		t.Fatal(err)
	}
	want := mailbox.Mail{From: mailbox.Sender, To: letter.To, Subject: "Setze dein Passwort zurück", Text: written.Text, HTML: written.HTML}
	for route, mailer := range map[string]*Mailer{
		"plain": bySMTP(box, config.SMTPPlain), "STARTTLS": bySMTP(box, config.SMTPStartTLS), "TLS": bySMTP(box, config.SMTPTLS),
		"Postmark": byPostmark(box),
	} {
		if err := mailer.Send(t.Context(), letter); err != nil {
			t.Errorf("%s: %v", route, err)
		} else if got := box.Next(letter.To); got != want {
			t.Errorf("%s delivered %+v, want %+v", route, got, want)
		}
	}
}

func TestOnlyARefusalOfTheMailItselfIsFinal(t *testing.T) {
	box := mailbox.New(t)
	for _, tc := range []struct {
		name   string
		mailer *Mailer
		status int
		final  bool
	}{
		{"greylisting", bySMTP(box, config.SMTPPlain), 451, false},
		{"a spam filter", bySMTP(box, config.SMTPPlain), 554, true},
		{"a wrong password", bySMTP(box, config.SMTPStartTLS, func(s *smtpServer) { s.password = "old" }), 0, false},
		{"an unknown certificate", bySMTP(box, config.SMTPStartTLS, func(s *smtpServer) { s.roots = nil }), 0, false},
		{"no STARTTLS on offer", bySMTP(box, config.SMTPPlain, func(s *smtpServer) { s.SMTPSecurity = config.SMTPStartTLS }), 0, false},
		{"Postmark's rate limit", byPostmark(box), 429, false},
		{"Postmark being down", byPostmark(box), 503, false},
		{"an inactive recipient", byPostmark(box), 422, true},
		{"a wrong token", byPostmark(box, func(c *config.Config) { c.Secrets.PostmarkToken = "old" }), 0, false},
		{"an unconfirmed sender", byPostmark(box, func(c *config.Config) { c.Mail.From = "new@example.com" }), 0, false},
	} {
		if tc.status != 0 {
			box.RefuseNext(ada, tc.status)
		}
		err := tc.mailer.Send(t.Context(), reset)
		if err == nil || errors.Is(err, ErrRejected) != tc.final || strings.Contains(err.Error(), secret) || box.Unread(ada) > 0 {
			t.Errorf("%s: error = %v, want one without the link, and final = %t", tc.name, err, tc.final)
		}
	}
}

func TestWithNoMailSetUpTheLinkIsLogged(t *testing.T) {
	var log bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	if err := NewMailer(config.Default()).Send(t.Context(), reset); err != nil || !strings.Contains(log.String(), reset.Link) {
		t.Errorf("error = %v and log = %q, want the link", err, &log)
	}
}

func TestEveryLetterIsWholeInEveryLanguage(t *testing.T) {
	for language, book := range phrasebooks {
		if got, want := slices.Sorted(maps.Keys(book.letters)), slices.Sorted(maps.Keys(english.letters)); !slices.Equal(got, want) {
			t.Errorf("%s has %v, want %v", language, got, want)
		}
		for kind := range book.letters {
			letter := reset
			letter.Kind, letter.Language = kind, language
			written, err := letter.write("planchat")
			if err != nil || strings.ContainsAny(written.Subject+written.Text, "{}") || !strings.Contains(written.Text, "\n"+letter.Link+"\n") {
				t.Errorf("%s in %s = %q, %v", kind, language, written.Text, err)
			}
			for _, want := range []string{`lang="` + language + `"`, `href="` + letter.Link + `"`, "max-width:600px", book.once} {
				if !strings.Contains(written.HTML, want) {
					t.Errorf("%s in %s lacks %s", kind, language, want)
				}
			}
		}
	}
}

func TestNamesStayText(t *testing.T) {
	box := mailbox.New(t)
	letter := Letter{Kind: TeamInvitation, To: ada, Inviter: "{team}\r\nBcc: ben@example.com", Team: "<b>R&D</b>", Link: "https://chat.example.com/"}
	if err := bySMTP(box, config.SMTPPlain).Send(t.Context(), letter); err != nil {
		t.Fatal(err)
	}
	got := box.Next(ada)
	if want := "{team} Bcc: ben@example.com invited you to the team <b>R&D</b>"; got.Subject != want {
		t.Errorf("subject = %q, want %q", got.Subject, want)
	}
	if strings.Contains(got.HTML, "<b>") || !strings.Contains(got.HTML, "&lt;b&gt;R&amp;D") {
		t.Errorf("the team's name is not escaped in %s", got.HTML)
	}
}

func TestANameIsNotDecodedAsAPartOfTheSubjectsHeader(t *testing.T) {
	box := mailbox.New(t)
	letter := Letter{Kind: Invitation, To: ada, Inviter: "=?utf-8?q?Ben=0D=0A?=", Link: "https://chat.example.com/"}
	if err := bySMTP(box, config.SMTPPlain).Send(t.Context(), letter); err != nil {
		t.Fatal(err)
	}
	if got, want := box.Next(ada).Subject, "= ?utf-8?q?Ben=0D=0A?= invited you to planchat"; got != want {
		t.Errorf("subject = %q, want %q", got, want)
	}
}

func TestTheLanguageIsTheFirstThatWeWrite(t *testing.T) {
	for wanted, want := range map[string]string{"de": "de", "fr,de-AT;q=0.8,en;q=0.5": "de", "en-GB,de;q=0.9": "en", "ja": "en", "": "en", ";;": "en"} {
		if got := Language(wanted); got != want {
			t.Errorf("Language(%q) = %s, want %s", wanted, got, want)
		}
	}
}
