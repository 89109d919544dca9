package sso

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"

	"planchat/internal/account"
	"planchat/internal/cleantext"
	"planchat/internal/database"
	"planchat/internal/problem"
	"planchat/internal/ratelimit"
)

// VisitLifetime is how long a user may take at the provider.
const VisitLifetime = 30 * time.Minute

const (
	// visitsPerNetwork bounds the rows that one address can cause in a visit's lifetime.
	visitsPerNetwork = 3000
	maxPathBytes     = 8 << 10
	maxSubjectBytes  = 255
)

var (
	errBadState  = problem.New(problem.Forbidden, "sign_in_expired", "This sign-in has expired, was already completed, or began in another browser.")
	errCancelled = problem.New(problem.Forbidden, "sign_in_denied", "The sign-in was cancelled, or the identity provider did not allow it.")
)

// Browser is who goes to a provider and comes back.
type Browser struct {
	account.Client
	// Secret is random, and kept in a cookie. Only the browser that began a visit can end it.
	Secret string
	// Language is its Accept-Language.
	Language string
	// UserID is who is signed in there, or zero.
	UserID uuid.UUID
}

// Visit is a trip to a provider.
type Visit struct {
	// LinkTo is the user who is adding an identity. It is nil for a sign-in.
	LinkTo *uuid.UUID
	// Next is the path to go to afterwards.
	Next string
}

// visitSecrets are derived from the state and the browser's cookie, so the database holds nothing that redeems a code.
type visitSecrets struct{ verifier, nonce string }

func secretsOf(state string, browser Browser) visitSecrets {
	derive := func(purpose string) string {
		mac := hmac.New(sha256.New, []byte(browser.Secret))
		mac.Write([]byte(purpose + " " + state))
		return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
	}
	return visitSecrets{derive("verifier"), derive("nonce")}
}

func hash(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// LocalPath returns next if it is a page of this site worth returning to, and else "/".
func LocalPath(next string) string {
	parsed, err := url.Parse(next)
	isText := utf8.ValidString(next) && !strings.ContainsFunc(next, unicode.IsControl)
	if err != nil || !isText || len(next) > maxPathBytes || !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") {
		return "/"
	}
	// Browsers read a backslash as a slash, and two slashes as the start of a host.
	if strings.Contains(parsed.Path, `\`) || strings.Contains(parsed.Path, "//") || strings.HasPrefix(strings.ToLower(path.Clean(parsed.Path)), "/auth/") {
		return "/"
	}
	return next
}

// Begin returns the provider's page to send the browser to.
func (s *Service) Begin(ctx context.Context, providerID string, browser Browser, visit Visit) (string, error) {
	p, err := s.provider(providerID)
	if err != nil {
		return "", err
	}
	limit := ratelimit.Limit{Key: "visit a provider from " + ratelimit.Network(browser.Address), Attempts: visitsPerNetwork, Window: VisitLifetime}
	if err := ratelimit.Take(ctx, s.db, limit); err != nil {
		return "", err
	}
	state := rand.Text()
	page, err := p.authorizeURL(ctx, state, secretsOf(state, browser))
	if err != nil {
		return "", failed(ctx, p.id, err)
	}
	_, err = s.db.Exec(ctx, `
		INSERT INTO provider_visits (state_hash, browser_hash, provider, user_id, next, expires_at) VALUES ($1, $2, $3, $4, $5, now() + $6::interval)`,
		hash(state), hash(browser.Secret), p.id, visit.LinkTo, LocalPath(visit.Next), VisitLifetime)
	if err != nil {
		return "", fmt.Errorf("store a sign-in's state: %w", err)
	}
	return page, nil
}

// Finish takes the query that the provider sent the browser back with. A visit that links an identity starts no session.
// The visit is returned also with an error, unless it is unknown.
func (s *Service) Finish(ctx context.Context, providerID string, browser Browser, query url.Values) (visit Visit, session account.Session, err error) {
	p, err := s.provider(providerID)
	if err != nil {
		return visit, session, err
	}
	state := query.Get("state")
	visit, err = database.One[Visit](ctx, s.db, errBadState, `
		DELETE FROM provider_visits WHERE state_hash = $1 AND browser_hash = $2 AND provider = $3 AND expires_at > now()
			AND (user_id IS NULL OR user_id = $4)
		RETURNING user_id, next`, hash(state), hash(browser.Secret), p.id, browser.UserID)
	if err != nil {
		return visit, session, err
	}
	who, err := p.whoCameBack(ctx, query, secretsOf(state, browser))
	switch {
	case err != nil:
	case visit.LinkTo != nil:
		err = s.db.InTx(ctx, func(tx *database.Tx) error { return s.link(ctx, tx, p, *visit.LinkTo, who) })
	default:
		session, err = s.signIn(ctx, p, who, browser)
	}
	return visit, session, err
}

func (p provider) whoCameBack(ctx context.Context, query url.Values, secrets visitSecrets) (person, error) {
	switch code := query.Get("error"); code {
	case "":
	case "access_denied":
		return person{}, errCancelled
	default:
		return person{}, failed(ctx, p.id, fmt.Errorf("%.100q: %.300q", code, query.Get("error_description")))
	}
	who, err := p.identify(ctx, query.Get("code"), secrets)
	if err == nil && (who.subject == "" || len(who.subject) > maxSubjectBytes || cleantext.Clean(who.subject) != who.subject) {
		err = errors.New("the user has no usable id")
	}
	if err != nil {
		return person{}, failed(ctx, p.id, err)
	}
	return who, nil
}
