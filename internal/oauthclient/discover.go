package oauthclient

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

const (
	maxScopes     = 100
	maxScopeBytes = 200
	// probe needs no session to be turned away, and opens none.
	probe = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
)

// Server is what discovery has found out about an MCP server.
type Server struct {
	oauthex.AuthServerMeta
	// Resource is what tokens are asked for (RFC 8707).
	Resource string
	// Scopes are those to ask for at first.
	Scopes []string
}

// Challenge is what a server says when it turns a request away.
type Challenge struct {
	MetadataURL string
	Scopes      []string
	// WantsScopes says that the token is good, but not for this.
	WantsScopes bool
}

// ReadChallenge reads WWW-Authenticate. One that is malformed says nothing.
func ReadChallenge(header http.Header) Challenge {
	challenges, _ := oauthex.ParseWWWAuthenticate(header.Values("WWW-Authenticate"))
	for _, challenge := range challenges {
		if said := challenge.Params; challenge.Scheme == "bearer" {
			return Challenge{said["resource_metadata"], Union(strings.Fields(said["scope"])), said["error"] == "insufficient_scope"}
		}
	}
	return Challenge{}
}

// Union joins lists of scopes in their order, and leaves out what no scope can be.
func Union(lists ...[]string) []string {
	scopes := []string{}
	for _, scope := range slices.Concat(lists...) {
		malformed := scope == "" || len(scope) > maxScopeBytes || strings.ContainsFunc(scope, func(r rune) bool { return r <= ' ' || r > '~' })
		if !malformed && len(scopes) < maxScopes && !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

// Discover finds an MCP server's authorization server (RFC 9728 and 8414), and checks every address of it that will be used.
func (n Network) Discover(ctx context.Context, mcpURL string) (Server, error) {
	address, err := n.checked(ctx, "address", mcpURL)
	if err != nil {
		return Server{}, err
	}
	refusal, err := n.send(ctx, http.MethodPost, mcpURL, http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Mcp-Method": {"tools/list"},
	}, probe)
	if err != nil {
		return Server{}, err
	}
	challenge := ReadChallenge(refusal.header)
	resource, err := n.resourceMetadata(ctx, address, challenge.MetadataURL)
	if err != nil {
		return Server{}, err
	}
	server := Server{Resource: resource.Resource, Scopes: challenge.Scopes}
	if len(server.Scopes) == 0 {
		server.Scopes = Union(resource.ScopesSupported)
	}
	if len(resource.AuthorizationServers) > 0 {
		server.AuthServerMeta, err = n.serverMetadata(ctx, resource.AuthorizationServers[0], false)
	} else { // In the revision 2025-03-26, a server is its own authorization server.
		server.Resource = origin(address) + address.EscapedPath()
		server.AuthServerMeta, err = n.serverMetadata(ctx, origin(address), true)
	}
	if err != nil {
		return server, err
	}
	if slices.Contains(server.ScopesSupported, "offline_access") {
		server.Scopes = Union(server.Scopes, []string{"offline_access"})
	}
	return server, n.checkEndpoints(ctx, &server)
}

// resourceMetadata returns nothing if the server has none.
func (n Network) resourceMetadata(ctx context.Context, address *url.URL, named string) (found oauthex.ProtectedResourceMetadata, err error) {
	const wellKnown = "/.well-known/oauth-protected-resource"
	places := []string{origin(address) + wellKnown + strings.TrimSuffix(address.EscapedPath(), "/"), origin(address) + wellKnown}
	if named != "" {
		if _, err := n.checked(ctx, "resource_metadata", named); err != nil {
			return found, err
		}
		places = slices.Insert(places, 0, named)
	}
	found, err = first(ctx, n, places, func(m oauthex.ProtectedResourceMetadata) bool { return m.Resource != "" })
	if found.Resource != "" && !covers(found.Resource, address) {
		// Or else a server could have a token issued for another, and then be sent it.
		return found, invalid("its metadata is about another server, %.200q", found.Resource)
	}
	return found, err
}

// covers reports whether a resource is the address, or lies above it on the same origin.
func covers(resource string, address *url.URL) bool {
	parsed, err := url.Parse(resource)
	return err == nil && parsed.Fragment == "" && origin(parsed) == origin(address) &&
		strings.HasPrefix(address.EscapedPath()+"/", strings.TrimSuffix(parsed.EscapedPath(), "/")+"/")
}

// serverMetadata reads an issuer's own description. guessed says that nothing has named the issuer, which may then have a path.
func (n Network) serverMetadata(ctx context.Context, issuer string, guessed bool) (found oauthex.AuthServerMeta, err error) {
	address, err := n.checked(ctx, "authorization server", issuer)
	if err != nil {
		return found, err
	}
	root, path := origin(address), strings.TrimSuffix(address.EscapedPath(), "/")
	found, err = first(ctx, n, []string{
		root + "/.well-known/oauth-authorization-server" + path,
		root + "/.well-known/openid-configuration" + path,
		root + path + "/.well-known/openid-configuration",
	}, func(m oauthex.AuthServerMeta) bool { return m.Issuer != "" })
	switch {
	case err != nil:
	case found.Issuer == "" && guessed:
		err = ErrNotOffered
	case found.Issuer == "":
		err = invalid("its authorization server publishes no metadata")
	case strings.TrimSuffix(found.Issuer, "/") != strings.TrimSuffix(issuer, "/") && (!guessed || !strings.HasPrefix(found.Issuer, root+"/")):
		err = invalid("its authorization server calls itself %.200q, and not %.200q", found.Issuer, issuer)
	case !slices.Contains(found.CodeChallengeMethodsSupported, "S256"):
		err = invalid("its authorization server does not offer PKCE with S256")
	}
	return found, err
}

// first returns the first of some documents that exists, or nothing. Many sites answer any path with a page.
func first[T any](ctx context.Context, n Network, places []string, fits func(T) bool) (none T, err error) {
	for _, place := range slices.Compact(places) {
		got, err := n.send(ctx, http.MethodGet, place, nil, "")
		if err != nil {
			return none, err
		}
		if got.status >= http.StatusInternalServerError {
			return none, errUnreachable
		}
		var document T
		if got.status == http.StatusOK && got.decodes(&document) && fits(document) {
			return document, nil
		}
	}
	return none, nil
}

func (n Network) checkEndpoints(ctx context.Context, server *Server) error {
	for _, endpoint := range []struct {
		name, address string
		optional      bool
	}{
		{"authorization_endpoint", server.AuthorizationEndpoint, false},
		{"token_endpoint", server.TokenEndpoint, false},
		{"registration_endpoint", server.RegistrationEndpoint, true},
		{"revocation_endpoint", server.RevocationEndpoint, true},
	} {
		if endpoint.address == "" && endpoint.optional {
			continue
		}
		if _, err := n.checked(ctx, endpoint.name, endpoint.address); err != nil {
			return err
		}
	}
	return nil
}

func origin(address *url.URL) string {
	usualPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	return address.Scheme + "://" + strings.TrimSuffix(strings.ToLower(address.Host), usualPort)
}
