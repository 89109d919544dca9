package api

import (
	"context"
	"net/http"

	"planchat/internal/account"
	"planchat/internal/paging"
	"planchat/internal/risk"
)

// TokenRequest asks for an API token.
type TokenRequest struct {
	Name  string        `json:"name" maxLength:"100"`
	Scope account.Scope `json:"scope,omitempty" enum:"api,mcp" default:"api" doc:"An mcp token works only on the MCP endpoints."`
}

// NewToken is a token with its secret, which is shown this once.
type NewToken struct {
	account.Token
	Secret string `json:"secret"`
}

func (s *Server) registerTokens() {
	register(s, operation{
		ID: "token_list", Method: get, Path: "/tokens", Summary: "List your API tokens",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true,
	}, func(ctx context.Context, caller account.Caller, page *paging.Request) (*body[paging.List[account.Token]], error) {
		return answer(s.Accounts.Tokens(ctx, caller.ID, *page))
	})

	register(s, operation{
		ID: "token_create", Method: post, Path: "/tokens", Summary: "Create an API token", Status: http.StatusCreated,
		Access: signedIn, Risk: risk.Mutating,
	}, func(ctx context.Context, caller account.Caller, in *body[TokenRequest]) (*body[NewToken], error) {
		token, secret, err := s.Accounts.CreateToken(ctx, caller.ID, in.Body.Name, in.Body.Scope)
		return answer(NewToken{token, secret}, err)
	})

	register(s, operation{
		ID: "token_delete", Method: remove, Path: "/tokens/{id}", Summary: "Revoke an API token",
		Access: signedIn, Risk: risk.Destructive,
	}, func(ctx context.Context, caller account.Caller, in *ByID) (*nothing, error) {
		if err := s.Accounts.DeleteToken(ctx, caller.ID, in.ID); err != nil {
			return nil, err
		}
		return nil, s.Calls.DropClient(ctx, caller.ID, in.ID)
	})
}
