package api

import (
	"context"

	"github.com/google/uuid"

	"planchat/internal/account"
	"planchat/internal/paging"
	"planchat/internal/risk"
	"planchat/internal/toolcall"
)

type auditQuery struct {
	paging.Request
	UserID uuid.UUID `query:"user_id" format:"uuid" doc:"Only this user's calls."`
}

func (s *Server) registerCalls() {
	register(s, operation{
		ID: "call_get", Method: get, Path: "/tool-calls/{id}", Summary: "Read a tool call's arguments and result",
		Access: signedIn, Risk: risk.ReadOnly, ForAgents: true,
	}, func(ctx context.Context, caller account.Caller, in *ByID) (*body[toolcall.ToolCallDetails], error) {
		return answer(s.Calls.Get(ctx, caller.ID, in.ID))
	})

	register(s, operation{
		ID: "audit_list", Method: get, Path: "/audit-log", Summary: "List everyone's tool calls, the newest first",
		Access: admins, Risk: risk.ReadOnly,
	}, func(ctx context.Context, _ account.Caller, in *auditQuery) (*body[paging.List[toolcall.AuditEntry]], error) {
		return answer(s.Calls.Audit(ctx, in.UserID, in.Request))
	})
}
