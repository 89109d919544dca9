package api

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"

	"planchat/internal/account"
	"planchat/internal/connection"
	"planchat/internal/risk"
	"planchat/internal/sso"
)

const connectorsPage = "/settings/connectors"

type connectRequest struct {
	ByID
	Cookies string `header:"Cookie" hidden:"true"`
	Next    string `query:"next" maxLength:"2000" doc:"The path to end up at. Left out: the connector's page. A failure adds connect_error, with a problem's code."`
}

func (s *Server) registerConnections() {
	register(s, operation{
		ID: "connector_connect", Method: post, Path: "/connectors/{id}/connection", Summary: "Begin connecting with OAuth",
		Description: "The same browser must open the answer's URL, and come back with the answer's cookie and as the same user.",
		Access:      signedIn, Risk: risk.Mutating,
	}, func(ctx context.Context, caller account.Caller, in *connectRequest) (*linkAnswer, error) {
		cookie, next := s.browserCookie(http.Header{"Cookie": {in.Cookies}}), sso.LocalPath(cmp.Or(in.Next, connectorsPage+"/"+in.ID.String()))
		page, err := s.Connectors.Connect(ctx, connection.Browser{UserID: caller.ID, Secret: cookie.Value}, in.ID, next)
		return &linkAnswer{cookie, ProviderPage{page}}, err
	})

	register(s, operation{
		ID: "connector_disconnect", Method: remove, Path: "/connectors/{id}/connection", Summary: "End your connection, or the shared one",
		Access: signedIn, Risk: risk.Destructive,
	}, func(ctx context.Context, caller account.Caller, in *ByID) (*nothing, error) {
		return nil, s.Connectors.Disconnect(ctx, caller.ID, in.ID)
	})
}

// mountConnections adds the routes that other authorization servers know.
func (s *Server) mountConnections(router chi.Router) {
	router.With(noStore).Get(connection.CallbackPath, s.returnFromAuthorization)
	router.Get(connection.DocumentPath, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(s.Connectors.Connections.Document()) // It fails only if the client has left.
	})
}

// returnFromAuthorization answers only with a redirect, which carries a failure's code for the page to put in words.
func (s *Server) returnFromAuthorization(w http.ResponseWriter, r *http.Request) {
	browser := connection.Browser{Secret: s.browserCookie(r.Header).Value}
	if caller, err := s.authenticate(r); err == nil {
		browser.UserID = caller.ID
	}
	next, err := s.Connectors.Connections.Return(r.Context(), browser, r.URL.Query())
	next = cmp.Or(next, connectorsPage)
	if page, invalid := url.Parse(next); err != nil && invalid == nil {
		query := page.Query()
		query.Set("connect_error", asProblem(r.Context(), "connect with OAuth", err).Code)
		page.RawQuery = query.Encode()
		next = page.String()
	}
	redirect(w, next)
}
