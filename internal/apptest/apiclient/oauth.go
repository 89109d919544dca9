package apiclient

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/oauth2"
)

// RedirectURI is where an [OAuthClient] says that it listens. Nothing ever connects to it.
const RedirectURI = "https://client.example/callback"

// OAuthClient is an MCP client as the authorization server sees it, for tests that take each step themselves.
type OAuthClient struct {
	ID     string `json:"client_id"`
	Secret string `json:"client_secret"`
	// Verifier is the PKCE secret of all its requests.
	Verifier string `json:"-"`

	server *Client
}

// Tokens are the answer of the token endpoint, be it a refusal.
type Tokens struct {
	Status  int
	Access  string `json:"access_token"`
	Refresh string `json:"refresh_token"`
	Error   string
}

// OAuthClient returns a client that needs no registration, since its id is a URL.
func (c *Client) OAuthClient(id string) OAuthClient {
	return OAuthClient{ID: id, Verifier: oauth2.GenerateVerifier(), server: New(c.T, c.URL, "")}
}

// RegisterClient registers a public client, with any changes to its metadata.
func (c *Client) RegisterClient(changes JSON) OAuthClient {
	c.T.Helper()
	client := c.OAuthClient("")
	metadata := merged([]JSON{{"client_name": "Claude", "redirect_uris": []string{RedirectURI}, "token_endpoint_auth_method": "none"}, changes})
	response := client.server.DoAtRoot(http.MethodPost, "/oauth/register", metadata)
	if response.Status != http.StatusCreated || json.Unmarshal(response.Body, &client) != nil {
		c.T.Fatalf("register a client = %d %s", response.Status, response.Body)
	}
	return client
}

// Query is that of a sound authorization request, with any changes. A nil value leaves a parameter out.
func (o OAuthClient) Query(changes url.Values) string {
	query := url.Values{
		"client_id": {o.ID}, "redirect_uri": {RedirectURI}, "response_type": {"code"}, "state": {"a b&c"}, "resource": {o.server.URL + "/public/mcp"},
		"code_challenge": {oauth2.S256ChallengeFromVerifier(o.Verifier)}, "code_challenge_method": {"S256"},
	}
	maps.Copy(query, changes)
	return query.Encode()
}

// Consent does what the consent page does, and returns the parameters with which it leads back to the client.
func (c *Client) Consent(query, decision string) url.Values {
	c.T.Helper()
	var redirect struct{ URL string }
	c.Must(http.MethodPost, "/consent", JSON{"query": query, "decision": decision}, &redirect)
	address, err := url.Parse(redirect.URL)
	if err != nil {
		c.T.Fatal(err)
	}
	return address.Query()
}

// Code has a user allow the client.
func (o OAuthClient) Code(user *Client) string {
	user.T.Helper()
	return user.Consent(o.Query(nil), "allow").Get("code")
}

// Connect goes from the consent to the first tokens.
func (o OAuthClient) Connect(user *Client) Tokens {
	user.T.Helper()
	tokens := o.Redeem(o.Code(user), nil)
	if tokens.Status != http.StatusOK {
		user.T.Fatalf("redeem a code = %+v", tokens)
	}
	return tokens
}

// Redeem sends a code to the token endpoint, with any changes to the form.
func (o OAuthClient) Redeem(code string, changes url.Values) Tokens {
	form := url.Values{"grant_type": {"authorization_code"}, "code": {code}, "code_verifier": {o.Verifier}, "redirect_uri": {RedirectURI}}
	maps.Copy(form, changes)
	return o.Post("/oauth/token", form)
}

// Refresh sends a refresh token to the token endpoint.
func (o OAuthClient) Refresh(token string) Tokens {
	return o.Post("/oauth/token", url.Values{"grant_type": {"refresh_token"}, "refresh_token": {token}})
}

// Post sends a form with the client's credentials.
func (o OAuthClient) Post(path string, form url.Values) (tokens Tokens) {
	o.server.T.Helper()
	form.Set("client_id", o.ID)
	form.Set("client_secret", o.Secret)
	response := o.server.With("Content-Type", "application/x-www-form-urlencoded").DoAtRoot(http.MethodPost, path, strings.NewReader(form.Encode()))
	if err := json.Unmarshal(response.Body, &tokens); err != nil {
		o.server.T.Fatalf("POST %s: %v in %s", path, err, response.Body)
	}
	tokens.Status = response.Status
	return tokens
}
