package api

import (
	"context"

	"planchat/internal/account"
	"planchat/internal/paging"
	"planchat/internal/risk"
	"planchat/internal/tool"
	"planchat/internal/toolcall"
)

func (s *Server) registerApprovals() {
	register(s, operation{
		ID: "approval_list", Method: get, Path: "/approvals", Summary: "List the calls that wait for your approval, the newest first",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true,
	}, func(ctx context.Context, caller account.Caller, in *paging.Request) (*body[paging.List[toolcall.Approval]], error) {
		return answer(s.Calls.Approvals(ctx, caller.ID, *in))
	})

	register(s, operation{
		ID: "approval_decide", Method: post, Path: "/approvals/{id}", Summary: "Allow or deny a call",
		Description: "Only the first decision counts. A later one gets 409 already_decided.",
		Access:      signedIn, Risk: risk.Destructive,
	}, func(ctx context.Context, caller account.Caller, in *withBody[toolcall.Verdict]) (*nothing, error) {
		return nil, s.Calls.Judge(ctx, caller.ID, in.ID, in.Body)
	})

	register(s, operation{
		ID: "question_list", Method: get, Path: "/questions", Summary: "List the questions that wait for your answer, the newest first",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true,
	}, func(ctx context.Context, caller account.Caller, in *paging.Request) (*body[paging.List[toolcall.Question]], error) {
		return answer(s.Calls.Questions(ctx, caller.ID, *in))
	})

	register(s, operation{
		ID: "question_answer", Method: post, Path: "/questions/{id}", Summary: "Answer or decline a question",
		Access: signedIn, Risk: risk.Mutating,
	}, func(ctx context.Context, caller account.Caller, in *withBody[tool.Answer]) (*nothing, error) {
		return nil, s.Calls.Answer(ctx, caller.ID, in.ID, in.Body)
	})
}
