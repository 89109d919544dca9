package api

import (
	"context"
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/google/uuid"

	"planchat/internal/account"
	"planchat/internal/audit"
	"planchat/internal/problem"
	"planchat/internal/risk"
	"planchat/internal/tool"
)

var errImpersonating = problem.New(problem.Forbidden, "impersonating", "Only the user can do this, not an admin who acts as them.")

func (s *Server) registerImpersonation() {
	register(s, operation{
		ID: "impersonation_start", Method: post, Path: "/admin/users/{id}/impersonation", Summary: "Act as a user for a while",
		Description: "It holds for the session that asks, which can then call only operations with x-while-impersonating.",
		Access:      admins, Risk: risk.Mutating, ReadsConversations: true,
	}, func(ctx context.Context, caller account.Caller, in *ByID) (*body[account.Impersonation], error) {
		if err := needSession(caller); err != nil {
			return nil, err
		}
		return answer(s.Accounts.Impersonate(ctx, caller, in.ID))
	})

	register(s, operation{
		ID: "impersonation_end", Method: remove, Path: "/impersonation", Summary: "Be yourself again",
		Access: signedIn, Risk: risk.Mutating, WhileImpersonating: true,
	}, func(ctx context.Context, caller account.Caller, _ *nothing) (*nothing, error) {
		return nil, s.Accounts.EndImpersonation(ctx, caller)
	})
}

// limitImpersonation refuses an operation that is not declared for it, also to the assistant in a turn that an impersonator began.
// An admin's attempt is recorded here, and the assistant's is a tool call in the log already.
func (s *Server) limitImpersonation(r *http.Request, op operation, caller account.Caller) error {
	if op.WhileImpersonating {
		return nil
	}
	if call, _ := toolCallOf(r.Context()); call.Origin == tool.FromImpersonation {
		return errImpersonating
	}
	if caller.Impersonation == nil {
		return nil
	}
	entry := newEntry(op, caller)
	entry.TargetID, _ = uuid.Parse(chi.URLParam(r, "id")) // Most paths have none.
	entry.Outcome, entry.Cause = audit.Refused, errImpersonating.Code
	if err := audit.Record(r.Context(), s.Conversations.DB, entry); err != nil {
		return err
	}
	return errImpersonating
}
