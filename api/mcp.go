package api

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/go-chi/chi/v5"

	"planchat/internal/account"
	"planchat/internal/authserver"
	"planchat/internal/mcpserver"
	"planchat/internal/problem"
	"planchat/internal/tool"
)

// The MCP endpoints that take an API token.
const (
	chatMCPPath      = "/mcp"
	connectorMCPPath = "/connector/mcp"
)

var (
	errNoMCPToken = problem.New(problem.Unauthenticated, account.ErrUnauthenticated.Code,
		"Send an API token as Authorization: Bearer. To sign in with OAuth instead, use %s.", authserver.ResourcePath)
	errNoPublicMCP = problem.New(problem.NotFound, errNoRoute.Code, "With DEV_ONLY_NO_AUTH there is no OAuth. Use %s or %s.", chatMCPPath, connectorMCPPath)
)

// mountMCP adds the MCP endpoints, and the authorization server where there is real sign-in. None of them takes a cookie.
func (s *Server) mountMCP(router chi.Router) {
	endpoints := &mcpserver.Server{
		Calls: s.Calls, Tools: s.Tools, Files: s.Files, Draining: s.Draining,
		Name: s.Config.Web.Name, Version: s.Version, URL: s.Config.Auth.ExternalURL,
	}
	var chat, services []tool.Definition
	for _, operation := range s.agentOperations {
		chat = append(chat, operation.announced())
	}
	for _, builtin := range s.Tools.ServiceTools() {
		services = append(services, builtin.Definition)
	}
	mount := func(path string, handler http.Handler) {
		router.Handle(path, s.refuseOtherOrigins(handler))
		router.Handle(path+"/", s.refuseOtherOrigins(handler)) // As people paste it.
	}
	mount(chatMCPPath, s.byAPIToken(endpoints.Endpoint(chat...)))
	mount(connectorMCPPath, s.byAPIToken(endpoints.Endpoint(services...)))
	if s.Config.Auth.DevOnlyNoAuth {
		mount(authserver.ResourcePath, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { writeProblem(w, r, errNoPublicMCP) }))
		return
	}
	mount(authserver.ResourcePath, s.byOAuth(endpoints.Endpoint(slices.Concat(chat, services)...)))
	s.mountOAuth(router)
}

// refuseOtherOrigins is stricter than the check on all routes, which admits any page whose name has been pointed at this server.
func (s *Server) refuseOtherOrigins(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if origin := r.Header.Get("Origin"); origin != "" && origin != s.Config.Auth.ExternalURL {
			writeProblem(w, r, errCrossOrigin)
			return
		}
		next.ServeHTTP(w, r)
	}
}

func (s *Server) byAPIToken(serve mcpserver.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if client, err := s.tokenClient(r); err != nil {
			writeProblem(w, r, err)
		} else {
			serve(w, r, client)
		}
	}
}

// tokenClient takes a token of either scope.
func (s *Server) tokenClient(r *http.Request) (mcpserver.Client, error) {
	secret, hasToken := bearerToken(r)
	if !hasToken && s.Config.Auth.DevOnlyNoAuth {
		caller, err := s.authenticate(r)
		return mcpserver.Client{ID: caller.ID, Name: "MCP", User: caller.User}, err
	} else if !hasToken {
		return mcpserver.Client{}, errNoMCPToken
	}
	caller, err := s.Accounts.ByToken(r.Context(), secret)
	if err != nil {
		return mcpserver.Client{}, err
	}
	token, err := s.Accounts.TokenBySecret(r.Context(), secret)
	return mcpserver.Client{ID: token.ID, Name: token.Name, User: caller.User}, err
}

func (s *Server) byOAuth(serve mcpserver.Handler) http.HandlerFunc {
	challenge := fmt.Sprintf("Bearer resource_metadata=%q, scope=%q", s.OAuth.Issuer+resourceMetadataPath, authserver.Scope)
	return func(w http.ResponseWriter, r *http.Request) {
		token, hasToken := bearerToken(r)
		bearer, err := s.OAuth.ByAccessToken(r.Context(), token)
		client := mcpserver.Client{ID: bearer.GrantID, Name: bearer.ClientName}
		if err == nil {
			client.User, err = s.Accounts.Active(r.Context(), bearer.UserID)
		}
		if err == nil {
			serve(w, r, client)
			return
		}
		p := asProblem(r.Context(), r.URL.Path, err)
		if p.Status == http.StatusUnauthorized && hasToken {
			p.headers.Set("WWW-Authenticate", challenge+`, error="invalid_token"`)
		} else if p.Status == http.StatusUnauthorized {
			p.headers.Set("WWW-Authenticate", challenge)
		}
		p.write(w)
	}
}
