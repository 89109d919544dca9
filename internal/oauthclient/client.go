package oauthclient

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"planchat/internal/problem"
)

// The ways in which a client proves who it is.
const (
	authNone  = "none"
	authBasic = "client_secret_basic"
	authPost  = "client_secret_post"
)

// Client is who planchat is at one authorization server.
type Client struct {
	Issuer      string `json:"issuer"`
	RedirectURI string `json:"redirect_uri"`
	ID          string `json:"id"`
	Secret      string `json:"secret,omitempty"`
	AuthMethod  string `json:"auth_method"`
	// Registered says that planchat got it by itself, and can get another.
	Registered bool `json:"registered,omitempty"`
	// Expires is zero for never.
	Expires time.Time `json:"expires,omitzero"`
}

// Description is what planchat says of itself, in a registration and in its client ID metadata document.
type Description struct {
	ClientID        string   `json:"client_id,omitempty"`
	Name            string   `json:"client_name"`
	RedirectURIs    []string `json:"redirect_uris"`
	GrantTypes      []string `json:"grant_types"`
	ResponseTypes   []string `json:"response_types"`
	AuthMethod      string   `json:"token_endpoint_auth_method"`
	ApplicationType string   `json:"application_type"`
}

// Describe returns the description of a public client.
func Describe(name, redirectURI string) Description {
	description := Description{
		Name: name, RedirectURIs: []string{redirectURI}, AuthMethod: authNone, ApplicationType: "web",
		GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
	}
	// OpenID providers let only native clients return to plain http on this machine.
	if address, err := url.Parse(redirectURI); err == nil && slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, address.Hostname()) {
		description.ApplicationType = "native"
	}
	return description
}

// Known returns a client that needs no registration: one that was typed in, or the URL of a metadata document.
func (s Server) Known(id, secret, redirectURI string) Client {
	client := Client{Issuer: s.Issuer, RedirectURI: redirectURI, ID: id, Secret: secret, AuthMethod: authNone}
	if secret != "" {
		client.AuthMethod = s.secretMethod()
	}
	return client
}

// secretMethod prefers the form, since servers differ on how Basic is encoded. Basic is the standard's default.
func (s Server) secretMethod() string {
	if slices.Contains(s.TokenEndpointAuthMethodsSupported, authPost) {
		return authPost
	}
	return authBasic
}

// Register gets a new client (RFC 7591).
func (n Network) Register(ctx context.Context, server Server, description Description) (Client, error) {
	if server.RegistrationEndpoint == "" {
		return Client{}, ErrClientNeeded
	}
	if offered := server.TokenEndpointAuthMethodsSupported; len(offered) > 0 && !slices.Contains(offered, authNone) {
		description.AuthMethod = server.secretMethod()
	}
	if offered := server.GrantTypesSupported; len(offered) > 0 && !slices.Contains(offered, "refresh_token") {
		description.GrantTypes = []string{"authorization_code"}
	}
	request, _ := json.Marshal(description) // It is all text.
	got, err := n.send(ctx, http.MethodPost, server.RegistrationEndpoint, http.Header{"Content-Type": {"application/json"}}, string(request))
	if err != nil {
		return Client{}, err
	}
	var registered oauthex.ClientRegistrationResponse
	switch {
	case got.status >= http.StatusInternalServerError || got.status == http.StatusTooManyRequests:
		return Client{}, errUnreachable
	case got.status/100 != 2 || !got.decodes(&registered) || registered.ClientID == "" || len(registered.ClientID) > maxURLBytes:
		return Client{}, problem.New(problem.Invalid, ErrClientNeeded.Code,
			"The authorization server did not register planchat (HTTP status %d). Register a client there, and enter its client ID.", got.status)
	}
	client := server.Known(registered.ClientID, registered.ClientSecret, description.RedirectURIs[0])
	client.Registered, client.AuthMethod = true, cmp.Or(registered.TokenEndpointAuthMethod, client.AuthMethod)
	if expires := registered.ClientSecretExpiresAt; expires.After(time.Now()) && expires.Year() < 9999 {
		client.Expires = expires
	}
	return client, nil
}
