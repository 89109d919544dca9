package mail

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"strconv"

	gomail "github.com/wneessen/go-mail"

	"planchat/internal/config"
)

type smtpServer struct {
	config.Mail
	password string
	// roots are the system's, except in tests.
	roots *x509.CertPool
}

func (s smtpServer) deliver(ctx context.Context, m message) error {
	msg := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	if err := errors.Join(msg.From(s.From), msg.To(m.To)); err != nil {
		return fmt.Errorf("%w: %w", ErrRejected, err)
	}
	msg.Subject(m.Subject)
	msg.SetGenHeader("Auto-Submitted", "auto-generated") // No out-of-office notes in return.
	msg.SetBodyString(gomail.TypeTextPlain, m.Text)
	msg.AddAlternativeString(gomail.TypeTextHTML, m.HTML)

	client, err := s.client()
	if err != nil {
		return fmt.Errorf("prepare SMTP: %w", err)
	}
	err = client.DialAndSendWithContext(ctx, msg)
	if msg.IsDelivered() {
		return nil // Even if the server then hung up, which would otherwise cause a second copy.
	}
	// A refused sender or password is the operator's to mend, and worth waiting for.
	if refusal, ok := errors.AsType[*gomail.SendError](err); ok && refusal.ErrorCode() >= 500 &&
		(refusal.Reason == gomail.ErrSMTPRcptTo || refusal.Reason == gomail.ErrSMTPDataClose) {
		return fmt.Errorf("%w: %w", ErrRejected, err)
	}
	return fmt.Errorf("send by SMTP: %w", err)
}

func (s smtpServer) check(ctx context.Context) error {
	client, err := s.client()
	if err == nil {
		err = client.DialWithContext(ctx)
	}
	if err != nil {
		return fmt.Errorf("sign in by SMTP: %w", err)
	}
	_ = client.Close() // It has signed in.
	return nil
}

func (s smtpServer) client() (*gomail.Client, error) {
	host, portText, _ := net.SplitHostPort(s.SMTPAddress) // The config has checked both.
	port, _ := strconv.Atoi(portText)
	options := []gomail.Option{
		gomail.WithPort(port), gomail.WithTimeout(sendTimeout),
		gomail.WithTLSConfig(&tls.Config{ServerName: host, RootCAs: s.roots, MinVersion: tls.VersionTLS12}),
	}
	auth := gomail.SMTPAuthAutoDiscover
	switch s.SMTPSecurity {
	case config.SMTPTLS:
		options = append(options, gomail.WithSSL())
	case config.SMTPPlain:
		options, auth = append(options, gomail.WithTLSPolicy(gomail.NoTLS)), gomail.SMTPAuthPlainNoEnc
	default:
		options = append(options, gomail.WithTLSPolicy(gomail.TLSMandatory))
	}
	if s.SMTPUser != "" {
		options = append(options, gomail.WithSMTPAuth(auth), gomail.WithUsername(s.SMTPUser), gomail.WithPassword(s.password))
	}
	return gomail.NewClient(host, options...)
}
