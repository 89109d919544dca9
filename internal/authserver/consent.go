package authserver

import (
	"context"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/google/uuid"

	"planchat/internal/account"
	"planchat/internal/database"
	"planchat/internal/problem"
	"planchat/internal/ratelimit"
)

const consentsPerUser = 100

var (
	s256Challenge = regexp.MustCompile(`^[A-Za-z0-9_-]{43}$`)

	errBadQuery    = invalid("invalid_request", "The client's request can't be read, or repeats a parameter.")
	errBadRedirect = invalid("redirect_unknown", "The client wants the answer at an address that it has not registered.")
)

// Consent is what a user is asked.
type Consent struct {
	ClientName string `json:"client_name" doc:"As the client calls itself."`
	ClientHost string `json:"client_host" doc:"The site that publishes the client's metadata document, or empty if it registered itself."`
	Destination
	Fault *ConsentFault `json:"fault,omitempty" doc:"Set if the request can only be turned down, which tells the client why."`
}

// ConsentFault is what is wrong with a known client's request.
type ConsentFault struct {
	Code    string `json:"code" example:"invalid_target"`
	Message string `json:"message"`
}

// authorization is a request whose client and redirect URI are sound, so that it can be answered.
type authorization struct {
	query       url.Values
	client      client
	redirectURI string
	fault       *problem.Error
}

// Consent reads the query with which a client has sent a user to [AuthorizePath].
func (s *Server) Consent(ctx context.Context, userID uuid.UUID, query string) (Consent, error) {
	a, err := s.readAuthorization(ctx, userID, query)
	if err != nil {
		return Consent{}, err
	}
	consent := Consent{ClientName: a.client.Name, Destination: destinationOf(a.redirectURI)}
	if a.client.FetchedAt != nil {
		consent.ClientHost = destinationOf(a.client.ID).Host
	}
	if a.fault != nil {
		consent.Fault = &ConsentFault{a.fault.Code, a.fault.Message}
	}
	return consent, nil
}

// Decide returns the URL that takes the user's decision to the client.
func (s *Server) Decide(ctx context.Context, userID uuid.UUID, query string, allow bool) (string, error) {
	a, err := s.readAuthorization(ctx, userID, query)
	if err != nil {
		return "", err
	}
	answer := url.Values{"error": {"access_denied"}, "error_description": {"The user did not allow it."}}
	if a.fault != nil {
		answer = url.Values{"error": {a.fault.Code}, "error_description": {a.fault.Message}}
	} else if allow {
		code, err := s.grant(ctx, userID, a)
		if err != nil {
			return "", err
		}
		answer = url.Values{"code": {code}}
	}
	if answer.Set("iss", s.Issuer); a.query.Has("state") {
		answer.Set("state", a.query.Get("state"))
	}
	if strings.Contains(a.redirectURI, "?") {
		return a.redirectURI + "&" + answer.Encode(), nil
	}
	return a.redirectURI + "?" + answer.Encode(), nil
}

func (s *Server) readAuthorization(ctx context.Context, userID uuid.UUID, query string) (a authorization, err error) {
	if a.query, err = url.ParseQuery(query); err != nil || repeats(a.query) {
		return a, errBadQuery
	}
	if a.client, err = s.clientFor(ctx, userID, a.query.Get("client_id")); err != nil {
		return a, err
	}
	if a.redirectURI = a.query.Get("redirect_uri"); a.redirectURI == "" && len(a.client.RedirectURIs) == 1 {
		a.redirectURI = a.client.RedirectURIs[0]
	}
	switch {
	case !a.client.redirectsTo(a.redirectURI):
		return a, errBadRedirect
	case a.query.Get("response_type") != "code":
		a.fault = invalid("unsupported_response_type", "response_type must be code.")
	case a.query.Get("code_challenge_method") != "S256" || !s256Challenge.MatchString(a.query.Get("code_challenge")):
		a.fault = invalid("invalid_request", "A code_challenge with the method S256 is required.")
	default:
		a.fault, _ = problem.As(s.checkResources(a.query["resource"]))
	}
	return a, nil
}

// repeats reports a parameter that two readers could take differently. Only resource may have several values.
func repeats(parameters url.Values) bool {
	for name, values := range parameters {
		if len(values) > 1 && name != "resource" {
			return true
		}
	}
	return false
}

func (s *Server) grant(ctx context.Context, userID uuid.UUID, a authorization) (code string, err error) {
	if err := ratelimit.Take(ctx, s.db, ratelimit.Limit{Key: "consent of " + userID.String(), Attempts: consentsPerUser, Window: time.Hour}); err != nil {
		return "", err
	}
	err = s.db.InTx(ctx, func(tx *database.Tx) error {
		// With the account's lock, disabling it can't miss the new grant.
		user, err := account.Lock(ctx, tx, userID)
		if err != nil {
			return err
		}
		if user.Status == account.StatusDisabled {
			return account.ErrDisabled
		}
		id := uuid.New()
		tx.Last(`
			INSERT INTO oauth_grants (id, user_id, client_id, client_name, redirect_uri, resource, code_challenge, expires_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, now() + $8::interval)`,
			id, userID, a.client.ID, a.client.Name, a.redirectURI, s.Resource(), a.query.Get("code_challenge"), codeLifetime)
		code = addSecret(tx, id, codeKind, codeLifetime)
		return nil
	})
	return code, err
}
