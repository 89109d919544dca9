package config

import (
	"net/mail"
	"strings"
)

// The sign-up policies.
const (
	SignupClosed       = "closed"
	SignupByInvitation = "invitation"
	SignupByDomain     = "domain"
	SignupOpen         = "open"
)

// Signup is who may create an account. Its domains are in lower case.
type Signup struct {
	Policy   string   `toml:"policy"`
	Domains  []string `toml:"domains"`
	Approval bool     `toml:"approval"`
}

// The ways to protect an SMTP connection.
const (
	SMTPStartTLS = "starttls"
	SMTPTLS      = "tls"
	SMTPPlain    = "none"
)

// Mail is how mail is sent: by SMTP, or else through Postmark's API, or else not at all.
type Mail struct {
	From           string `toml:"from"`
	SMTPAddress    string `toml:"smtp_address"`
	SMTPUser       string `toml:"smtp_user"`
	SMTPSecurity   string `toml:"smtp_security"`
	PostmarkURL    string `toml:"postmark_url"`
	PostmarkStream string `toml:"postmark_stream"`
}

// SendsMail reports whether mail is set up.
func (c Config) SendsMail() bool { return c.Mail.SMTPAddress != "" || c.Secrets.PostmarkToken != "" }

func (r *report) checkSignup(signup *Signup) {
	r.required("signup.policy", signup.Policy)
	r.oneOf("signup.policy", signup.Policy, SignupClosed, SignupByInvitation, SignupByDomain, SignupOpen)
	if signup.Policy == SignupByDomain && len(signup.Domains) == 0 {
		r.fail("signup.policy", "needs signup.domains, which lists the domains to admit")
	}
	if signup.Policy == SignupOpen && len(signup.Domains) > 0 {
		r.fail("signup.domains", `would limit nothing: set signup.policy to "domain"`)
	}
	for i, domain := range signup.Domains {
		signup.Domains[i] = strings.ToLower(strings.TrimSpace(domain))
		if strings.Contains(domain, "*") || !isAddress("a@"+signup.Domains[i]) {
			r.fail("signup.domains", `must list domains such as "example.com", and %q is none`, domain)
		}
	}
}

func (r *report) checkAdminEmails(emails []string) {
	for i, email := range emails {
		emails[i] = strings.ToLower(strings.TrimSpace(email))
		if !isAddress(emails[i]) || strings.Contains(strings.TrimPrefix(emails[i], "*@"), "*") {
			r.fail("auth.admin_emails", `must list addresses such as "ada@example.com" or "*@example.com", and %q is none`, email)
		}
	}
}

func isAddress(text string) bool {
	parsed, err := mail.ParseAddress(text)
	return err == nil && parsed.Address == text
}

func (r *report) checkMail(m *Mail, secrets *Secrets) {
	secrets.PostmarkToken = strings.TrimSpace(secrets.PostmarkToken)
	r.required("mail.smtp_security", m.SMTPSecurity)
	r.oneOf("mail.smtp_security", m.SMTPSecurity, SMTPStartTLS, SMTPTLS, SMTPPlain)
	r.httpURL("mail.postmark_url", &m.PostmarkURL)
	if m.SMTPAddress != "" {
		r.hostAndPort("mail.smtp_address", m.SMTPAddress, "smtp.example.com:587")
	}
	if m.SMTPUser != "" && secrets.SMTPPassword == "" {
		r.fail("mail.smtp_user", "needs secrets.smtp_password")
	}
	if m.SMTPUser == "" && secrets.SMTPPassword != "" {
		r.fail("secrets.smtp_password", "needs mail.smtp_user")
	}
	if m.SMTPAddress == "" && secrets.PostmarkToken == "" {
		if m.From != "" {
			r.fail("mail.from", "needs mail.smtp_address or secrets.postmark_token")
		}
	} else if _, err := mail.ParseAddress(m.From); err != nil {
		r.fail("mail.from", `must name the sender, such as "planchat <chat@example.com>"`)
	}
}
