package mail

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"planchat/internal/config"
)

const sendTimeout = 30 * time.Second

// ErrRejected means that a mail will never be accepted, so that trying again is of no use.
var ErrRejected = errors.New("the mail was rejected")

// message is a mail as it is sent.
type message struct{ To, Subject, Text, HTML string }

// Mailer writes letters and sends them.
type Mailer struct {
	// SiteURL is where the links in a mail lead.
	SiteURL  string
	siteName string
	// deliver and check are nil where no mail is set up.
	deliver func(context.Context, message) error
	check   func(context.Context) error
}

// NewMailer returns the mailer that cfg describes.
func NewMailer(cfg config.Config) *Mailer {
	m := &Mailer{SiteURL: cfg.Auth.ExternalURL, siteName: cfg.Web.Name}
	switch {
	case cfg.Mail.SMTPAddress != "":
		server := smtpServer{Mail: cfg.Mail, password: cfg.Secrets.SMTPPassword}
		m.deliver, m.check = server.deliver, server.check
	case cfg.Secrets.PostmarkToken != "":
		server := postmark{Mail: cfg.Mail, token: cfg.Secrets.PostmarkToken}
		m.deliver, m.check = server.deliver, server.check
	}
	return m
}

// ErrNotSetUp is what [Mailer.Check] finds where links are only logged.
var ErrNotSetUp = errors.New("no mail is set up")

// Check signs in at the mail server, and sends nothing.
func (m *Mailer) Check(ctx context.Context) error {
	if m.check == nil {
		return ErrNotSetUp
	}
	return m.check(ctx)
}

// Send tries once to send a letter. With no mail set up, it logs the link.
func (m *Mailer) Send(ctx context.Context, letter Letter) error {
	if m.deliver == nil {
		if letter.Secret() != "" {
			slog.WarnContext(ctx, "mail is not set up: pass this link on", "kind", letter.Kind, "to", letter.To, "link", letter.Link)
		}
		return nil
	}
	written, err := letter.write(m.siteName)
	if err != nil {
		return fmt.Errorf("write a mail: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	if err := m.deliver(ctx, written); err != nil {
		return withoutSecret{err, letter.Secret()}
	}
	return nil
}

// withoutSecret keeps a link out of the log: a spam filter's refusal may quote it.
type withoutSecret struct {
	error
	secret string
}

func (e withoutSecret) Unwrap() error { return e.error }

func (e withoutSecret) Error() string {
	if e.secret == "" {
		return e.error.Error()
	}
	return strings.ReplaceAll(e.error.Error(), e.secret, "…")
}
