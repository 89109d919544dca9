package api

import (
	"context"

	"planchat/internal/account"
	"planchat/internal/authserver"
	"planchat/internal/paging"
	"planchat/internal/risk"
)

// ClientSettings say where MCP clients connect, and what they may do.
type ClientSettings struct {
	ClientSettingsChange
	PublicURL    *string `json:"public_url" doc:"All tools, by OAuth. Null where there is no real sign-in."`
	ChatURL      string  `json:"chat_url" doc:"The chat's own tools, by API token."`
	ConnectorURL string  `json:"connector_url" doc:"The tools of your services, by API token."`
}

// ClientSettingsChange is what a user can set.
type ClientSettingsChange struct {
	Purchases bool `json:"purchases" doc:"MCP clients, and the turns that they begin, may ask you for a purchase."`
}

// ConsentRequest is a client's request, as it reached the consent page.
type ConsentRequest struct {
	Query string `json:"query" maxLength:"16000" doc:"The query of /oauth/authorize, without the question mark."`
}

// ConsentDecision answers a client's request.
type ConsentDecision struct {
	ConsentRequest
	Decision string `json:"decision" enum:"allow,deny"`
}

// ConsentRedirect is where to send the browser.
type ConsentRedirect struct {
	URL string `json:"url"`
}

func (s *Server) registerClients() {
	register(s, operation{
		ID: "client_list", Method: get, Path: "/mcp-clients", Summary: "List the MCP clients that you have connected by OAuth",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true,
	}, func(ctx context.Context, caller account.Caller, page *paging.Request) (*body[paging.List[authserver.ConnectedClient]], error) {
		return answer(s.OAuth.Clients(ctx, caller.ID, *page))
	})

	register(s, operation{
		ID: "client_disconnect", Method: remove, Path: "/mcp-clients/{id}", Summary: "Revoke an MCP client's tokens, and end its calls that have not run",
		Access: signedIn, Risk: risk.Destructive,
	}, func(ctx context.Context, caller account.Caller, in *ByID) (*nothing, error) {
		return nil, s.OAuth.Disconnect(ctx, caller.ID, in.ID)
	})

	register(s, operation{
		ID: "client_get_settings", Method: get, Path: "/mcp-settings", Summary: "Read where MCP clients connect, and whether they may purchase",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true,
	}, func(ctx context.Context, caller account.Caller, _ *nothing) (_ *body[ClientSettings], err error) {
		settings := ClientSettings{ChatURL: s.Config.Auth.ExternalURL + chatMCPPath, ConnectorURL: s.Config.Auth.ExternalURL + connectorMCPPath}
		if !s.Config.Auth.DevOnlyNoAuth {
			settings.PublicURL = new(s.OAuth.Resource())
		}
		settings.Purchases, err = s.Tools.Policies.ClientPurchases(ctx, caller.ID)
		return answer(settings, err)
	})

	register(s, operation{
		ID: "client_set_settings", Method: put, Path: "/mcp-settings", Summary: "Turn purchases from MCP clients on or off",
		Access: signedIn, Risk: risk.Mutating,
	}, func(ctx context.Context, caller account.Caller, in *body[ClientSettingsChange]) (*nothing, error) {
		return nil, s.Tools.Policies.SetClientPurchases(ctx, caller.ID, in.Body.Purchases)
	})
}

func (s *Server) registerConsent() {
	register(s, operation{
		ID: "consent_read", Method: post, Path: "/consent/read", Summary: "Read which MCP client asks to connect",
		Access: signedIn, Risk: risk.ReadOnly,
	}, func(ctx context.Context, caller account.Caller, in *body[ConsentRequest]) (*body[authserver.Consent], error) {
		if s.Config.Auth.DevOnlyNoAuth {
			return nil, errNoPublicMCP
		}
		return answer(s.OAuth.Consent(ctx, caller.ID, in.Body.Query))
	})

	register(s, operation{
		ID: "consent_decide", Method: post, Path: "/consent", Summary: "Allow or deny an MCP client to connect",
		Access: signedIn, Risk: risk.Mutating,
	}, func(ctx context.Context, caller account.Caller, in *body[ConsentDecision]) (*body[ConsentRedirect], error) {
		if s.Config.Auth.DevOnlyNoAuth {
			return nil, errNoPublicMCP
		}
		url, err := s.OAuth.Decide(ctx, caller.ID, in.Body.Query, in.Body.Decision == "allow")
		return answer(ConsentRedirect{url}, err)
	})
}
