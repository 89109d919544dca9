package oauthclient

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/oauth2"

	"planchat/internal/problem"
)

const (
	maxTokenBytes = 16 << 10
	maxLifetime   = 365 * 24 * time.Hour
)

// ErrDenied means that the user, or the authorization server, said no.
var ErrDenied = problem.New(problem.Forbidden, "oauth_denied", "The connection was cancelled, or the authorization server did not allow it.")

// Authority is all that it takes to ask one authorization server for one resource's tokens.
type Authority struct {
	Client             Client `json:"client"`
	Resource           string `json:"resource"`
	TokenEndpoint      string `json:"token_endpoint"`
	RevocationEndpoint string `json:"revocation_endpoint,omitempty"`
}

// Request is an authorization that has been asked for. It is secret.
type Request struct {
	Authority
	Scopes   []string `json:"scopes"`
	Verifier string   `json:"verifier"`
	// SendsIssuer says that the server has promised to name itself in its answer (RFC 9207).
	SendsIssuer bool   `json:"sends_issuer,omitempty"`
	Code        string `json:"code,omitempty"`
}

// Grant is what an authorization has yielded. It is secret.
type Grant struct {
	Authority
	AccessToken  string `json:"access_token"`
	RefreshToken string `json:"refresh_token,omitempty"`
	// Lifetime is that of the access token when it came, or 0 if unknown.
	Lifetime time.Duration `json:"-"`
}

// Authorize returns a request, and the page that puts it to the user.
func (s Server) Authorize(client Client, scopes []string, state string) (request Request, page string) {
	request = Request{
		Authority: Authority{client, s.Resource, s.TokenEndpoint, s.RevocationEndpoint},
		Scopes:    scopes, Verifier: oauth2.GenerateVerifier(), SendsIssuer: s.AuthorizationResponseIssParameterSupported,
	}
	settings := oauth2.Config{ClientID: client.ID, RedirectURL: client.RedirectURI, Scopes: scopes, Endpoint: oauth2.Endpoint{AuthURL: s.AuthorizationEndpoint}}
	return request, settings.AuthCodeURL(state, oauth2.S256ChallengeOption(request.Verifier), oauth2.SetAuthURLParam("resource", s.Resource))
}

// Answered takes the code from the query that the browser came back with.
func (r *Request) Answered(query url.Values) error {
	switch code := query.Get("code"); {
	case (r.SendsIssuer || query.Has("iss")) && query.Get("iss") != r.Client.Issuer:
		// All servers share one callback, so one could have sent the browser on to another, to be given that one's code.
		return invalid("the answer came from another authorization server than the one that was asked")
	case query.Get("error") == "access_denied":
		return ErrDenied
	case query.Has("error") || code == "" || len(code) > maxTokenBytes:
		return invalid("its authorization server gave no code (%.100q)", query.Get("error"))
	default:
		r.Code = code
		return nil
	}
}

// Redeem turns an answered request into tokens.
func (n Network) Redeem(ctx context.Context, request Request) (Grant, error) {
	return n.tokens(ctx, Grant{Authority: request.Authority}, url.Values{
		"grant_type": {"authorization_code"}, "code": {request.Code}, "code_verifier": {request.Verifier}, "redirect_uri": {request.Client.RedirectURI},
	})
}

// Refresh gets a new access token. x/oauth2 can't: it would leave out the resource.
func (n Network) Refresh(ctx context.Context, grant Grant) (Grant, error) {
	if grant.RefreshToken == "" {
		return grant, ErrRefused
	}
	return n.tokens(ctx, grant, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {grant.RefreshToken}})
}

// Revoke asks the server to end a grant, if it takes such requests (RFC 7009).
func (n Network) Revoke(ctx context.Context, grant Grant) {
	if grant.RevocationEndpoint != "" {
		// A failure has been logged, and planchat forgets the tokens either way.
		_, _ = n.post(ctx, grant.Client, grant.RevocationEndpoint, url.Values{"token": {cmp.Or(grant.RefreshToken, grant.AccessToken)}})
	}
}

func (n Network) tokens(ctx context.Context, grant Grant, form url.Values) (Grant, error) {
	form.Set("resource", grant.Resource)
	got, err := n.post(ctx, grant.Client, grant.TokenEndpoint, form)
	if err != nil {
		return grant, err
	}
	var said struct {
		AccessToken  string      `json:"access_token"`
		RefreshToken string      `json:"refresh_token"`
		ExpiresIn    json.Number `json:"expires_in"`
		Error        string      `json:"error"`
	}
	got.decodes(&said) // A member of the wrong type must not lose a token that has been rotated.
	switch {
	case got.status >= http.StatusInternalServerError || got.status == http.StatusTooManyRequests ||
		said.Error == "temporarily_unavailable" || said.Error == "server_error":
		return grant, errUnreachable
	case said.Error == "invalid_client" || said.Error == "unauthorized_client":
		return grant, ErrClientRefused
	case said.Error != "": // GitHub sends its refusals with 200.
		slog.InfoContext(ctx, "An authorization server refused a token", "issuer", grant.Client.Issuer, "error", said.Error[:min(len(said.Error), 40)])
		return grant, ErrRefused
	case got.status != http.StatusOK || said.AccessToken == "" || len(said.AccessToken) > maxTokenBytes || len(said.RefreshToken) > maxTokenBytes ||
		!httpguts.ValidHeaderFieldValue(said.AccessToken):
		return grant, invalid("its authorization server sent no usable token (HTTP status %d)", got.status)
	}
	seconds, _ := said.ExpiresIn.Float64() // Left out, it is 0.
	grant.Lifetime = time.Duration(min(max(seconds, 0), maxLifetime.Seconds()) * float64(time.Second))
	grant.AccessToken, grant.RefreshToken = said.AccessToken, cmp.Or(said.RefreshToken, grant.RefreshToken)
	return grant, nil
}

func (n Network) post(ctx context.Context, client Client, endpoint string, form url.Values) (answer, error) {
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	if client.AuthMethod == authBasic {
		pair := strings.Join([]string{url.QueryEscape(client.ID), url.QueryEscape(client.Secret)}, ":")
		header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(pair)))
	} else if form.Set("client_id", client.ID); client.AuthMethod == authPost {
		form.Set("client_secret", client.Secret)
	}
	return n.send(ctx, http.MethodPost, endpoint, header, form.Encode())
}
