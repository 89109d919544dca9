// Package oauthmock is an authorization server for tests and the demo, and the guard of one MCP server.
//
// It matches redirects exactly, insists on PKCE and on the resource in every request, takes a code once,
// and rotates refresh tokens: one that comes twice ends its whole grant.
package oauthmock

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// Options adjust a [Server].
type Options struct {
	// Issuer is where the server is served, and Resource the MCP server that it guards.
	Issuer, Resource string
	// Scopes are those that every request needs. ToolScopes are needed beyond them, by tool.
	Scopes     []string
	ToolScopes map[string]string
	// ClientID and ClientSecret are a client that was registered by hand, for any redirect. With one, nobody else can register.
	ClientID, ClientSecret string
	// Documents, if set, fetches client ID metadata documents.
	Documents func(clientID string) []byte
	// Metadata replaces members of the server's metadata.
	Metadata map[string]any
}

// Counts are how often the server has done things.
type Counts struct{ Registrations, Refreshes, Revocations int }

type client struct {
	secret    string
	redirects []string
}

// grant is what a user has allowed.
type grant struct {
	account string
	request url.Values
	ended   bool
}

// Server is the authorization server. Serve it at its issuer's host.
type Server struct {
	options Options

	mu      sync.Mutex // guards the rest
	clients map[string]client
	// Each holds a grant by a value that stands for it. spent are refresh tokens that have been used.
	codes, accessTokens, refreshTokens, spent map[string]*grant
	counts                                    Counts
	callers                                   []string
}

// New returns a server that listens nowhere yet.
func New(options Options) *Server {
	s := &Server{
		options: options, clients: map[string]client{},
		codes: map[string]*grant{}, accessTokens: map[string]*grant{}, refreshTokens: map[string]*grant{}, spent: map[string]*grant{},
	}
	if options.ClientID != "" {
		s.clients[options.ClientID] = client{secret: options.ClientSecret}
	}
	return s
}

// Mount adds the authorization server's routes.
func (s *Server) Mount(routes *http.ServeMux) {
	path := pathOf(s.options.Issuer)
	routes.HandleFunc("GET /.well-known/oauth-authorization-server"+path, s.describe)
	routes.HandleFunc("POST "+path+"/register", s.register)
	routes.HandleFunc(path+"/authorize", s.authorize)
	routes.HandleFunc("POST "+path+"/token", s.token)
	routes.HandleFunc("POST "+path+"/revoke", s.revoke)
}

// Guard adds an MCP server behind its tokens, and the metadata that says so.
func (s *Server) Guard(routes *http.ServeMux, mcp http.Handler) {
	path := pathOf(s.options.Resource)
	metadataPath := "/.well-known/oauth-protected-resource" + path
	routes.HandleFunc("GET "+metadataPath, func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, map[string]any{"resource": s.options.Resource, "authorization_servers": []string{s.options.Issuer}, "scopes_supported": s.options.Scopes})
	})
	routes.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(io.LimitReader(r.Body, 4<<20)) // The MCP server says what is wrong with it.
		r.Body = io.NopCloser(bytes.NewReader(body))
		status, challenge := s.admit(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), body)
		if status == http.StatusOK {
			mcp.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer %s, resource_metadata=%q`, challenge, strings.TrimSuffix(s.options.Resource, path)+metadataPath))
		w.WriteHeader(status)
	})
}

func (s *Server) admit(token string, body []byte) (status int, challenge string) {
	var message struct {
		Method string
		Params struct{ Name string }
	}
	_ = json.Unmarshal(body, &message) // Not every request has a body.
	s.mu.Lock()
	defer s.mu.Unlock()
	granted := s.accessTokens[token]
	if granted == nil || granted.ended {
		return http.StatusUnauthorized, `error="invalid_token"`
	}
	for _, scope := range append(slices.Clone(s.options.Scopes), s.options.ToolScopes[message.Params.Name]) {
		if scope != "" && !slices.Contains(strings.Fields(granted.request.Get("scope")), scope) {
			return http.StatusForbidden, fmt.Sprintf(`error="insufficient_scope", scope=%q`, scope)
		}
	}
	if message.Method == "tools/call" {
		s.callers = append(s.callers[max(len(s.callers)-1000, 0):], granted.account)
	}
	return http.StatusOK, ""
}

// Callers returns the account behind each tool call so far.
func (s *Server) Callers() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.callers)
}

// Counts returns how often the server has done things.
func (s *Server) Counts() Counts {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.counts
}

// Secrets returns all that a client must keep to itself.
func (s *Server) Secrets() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var secrets []string
	for _, grants := range []map[string]*grant{s.codes, s.accessTokens, s.refreshTokens, s.spent} {
		secrets = slices.AppendSeq(secrets, maps.Keys(grants))
	}
	return secrets
}

// ExpireTokens ends the access tokens.
func (s *Server) ExpireTokens() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.accessTokens)
}

// Forget loses all tokens and clients, as a server without a database does when it restarts.
func (s *Server) Forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.accessTokens)
	clear(s.refreshTokens)
	clear(s.clients)
}

func pathOf(address string) string {
	parsed, _ := url.Parse(address) // A test's own address.
	return parsed.Path
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // It fails only if the client has left.
}
