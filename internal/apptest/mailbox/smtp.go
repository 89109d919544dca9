package mailbox

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"log"
	"mime"
	"mime/multipart"
	"net"
	"net/http/httptest"
	"net/mail"
	"strings"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"planchat/internal/config"
)

// SMTPPassword is the only one that the SMTP server accepts.
const SMTPPassword = "smtp secret"

const smtpUser = "chat"

// ServeSMTP starts a server that insists on its password. It returns the settings for it, and who signed its certificate.
func (b *Mailbox) ServeSMTP(security string) (config.Mail, *x509.CertPool) {
	b.t.Helper()
	certified := httptest.NewTLSServer(nil) // Only for its certificate, which is valid for 127.0.0.1.
	certified.Close()
	roots := x509.NewCertPool()
	roots.AddCert(certified.Certificate())
	encryption := &tls.Config{Certificates: certified.TLS.Certificates}

	listener, err := new(net.ListenConfig).Listen(b.t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		b.t.Fatal(err)
	}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &smtpSession{box: b}, nil }))
	server.EnableSMTPUTF8, server.ErrorLog = true, log.New(io.Discard, "", 0)
	switch security {
	case config.SMTPPlain:
		server.AllowInsecureAuth = true
	case config.SMTPStartTLS:
		server.TLSConfig = encryption
	case config.SMTPTLS:
		listener = tls.NewListener(listener, encryption)
	}
	go server.Serve(listener) //nolint:errcheck // It ends with the test.
	b.t.Cleanup(func() { _ = server.Close() })
	return config.Mail{From: Sender, SMTPAddress: listener.Addr().String(), SMTPUser: smtpUser, SMTPSecurity: security}, roots
}

type smtpSession struct {
	box       *Mailbox
	signedIn  bool
	recipient string
}

func (s *smtpSession) AuthMechanisms() []string { return []string{sasl.Plain} }
func (s *smtpSession) Reset()                   { s.recipient = "" }
func (s *smtpSession) Logout() error            { return nil }

func (s *smtpSession) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if s.signedIn = user == smtpUser && password == SMTPPassword; !s.signedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *smtpSession) Mail(string, *smtp.MailOptions) error {
	if !s.signedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *smtpSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	if s.recipient != "" {
		s.box.t.Errorf("a mail to %s also went to %s", s.recipient, to)
	}
	s.recipient = to
	return nil
}

// Data quotes the link when it refuses, as spam filters do.
func (s *smtpSession) Data(data io.Reader) error {
	received, err := decode(data)
	if err != nil {
		s.box.t.Errorf("read a mail: %v", err)
		return err
	}
	received.To = s.recipient
	if status := s.box.receive(received); status != 0 {
		return &smtp.SMTPError{Code: status, Message: "Not taking " + received.Link() + " for " + received.To}
	}
	return nil
}

func decode(data io.Reader) (Mail, error) {
	message, err := mail.ReadMessage(data)
	if err != nil {
		return Mail{}, err
	}
	from, fromErr := mail.ParseAddress(message.Header.Get("From"))
	_, dateErr := message.Header.Date()
	subject, subjectErr := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	mediaType, parameters, typeErr := mime.ParseMediaType(message.Header.Get("Content-Type"))
	if err := errors.Join(fromErr, dateErr, subjectErr, typeErr); err != nil {
		return Mail{}, err
	}
	if mediaType != "multipart/alternative" || message.Header.Get("Message-Id") == "" {
		return Mail{}, fmt.Errorf("it is not multipart/alternative with a Message-ID: %v", message.Header)
	}
	parts := multipart.NewReader(message.Body, parameters["boundary"])
	text, textErr := readPart(parts, "text/plain; charset=UTF-8")
	html, htmlErr := readPart(parts, "text/html; charset=UTF-8")
	return Mail{From: from.Name + " <" + from.Address + ">", Subject: subject, Text: text, HTML: html}, errors.Join(textErr, htmlErr)
}

func readPart(parts *multipart.Reader, wantType string) (string, error) {
	part, err := parts.NextPart()
	if err != nil {
		return "", err
	}
	if got := part.Header.Get("Content-Type"); got != wantType {
		return "", fmt.Errorf("a part is %s, want %s", got, wantType)
	}
	content, err := io.ReadAll(part)
	return strings.ReplaceAll(string(content), "\r\n", "\n"), err
}
