package api

import (
	"context"

	"planchat/internal/account"
	"planchat/internal/risk"
	"planchat/internal/toolcall"
)

func (s *Server) registerCalls() {
	register(s, operation{
		ID: "call_get", Method: get, Path: "/tool-calls/{id}", Summary: "Read a tool call's arguments and result",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true, ForAgents: true,
	}, func(ctx context.Context, caller account.Caller, in *ByID) (*body[toolcall.ToolCallDetails], error) {
		return answer(s.Calls.Get(ctx, caller.ID, in.ID))
	})
}
