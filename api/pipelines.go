package api

import (
	"context"
	"net/http"

	"planchat/internal/account"
	"planchat/internal/paging"
	"planchat/internal/pipeline"
	"planchat/internal/risk"
)

type pipelineQuery struct {
	paging.Request
	Query string `query:"q" maxLength:"200" doc:"Only those whose name contains this."`
}

func (s *Server) registerPipelines() {
	type one = body[pipeline.Pipeline]

	register(s, operation{
		ID: "pipeline_list", Method: get, Path: "/pipelines", Summary: "List your transform agents, the last changed first",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true, ForAgents: true,
	}, func(ctx context.Context, caller account.Caller, in *pipelineQuery) (*body[paging.List[pipeline.Pipeline]], error) {
		return answer(s.Pipelines.List(ctx, caller.ID, in.Query, in.Request))
	})

	register(s, operation{
		ID: "pipeline_create", Method: post, Path: "/pipelines", Summary: "Define a transform agent: steps to run on a spreadsheet", Status: http.StatusCreated,
		Access: signedIn, Risk: risk.Mutating, WhileImpersonating: true, ForAgents: true,
	}, func(ctx context.Context, caller account.Caller, in *body[pipeline.Definition]) (*one, error) {
		return answer(s.Pipelines.Create(ctx, caller.ID, in.Body))
	})

	register(s, operation{
		ID: "pipeline_get", Method: get, Path: "/pipelines/{id}", Summary: "Read a transform agent",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true, ForAgents: true,
	}, func(ctx context.Context, caller account.Caller, in *ByID) (*one, error) {
		return answer(s.Pipelines.Get(ctx, caller.ID, in.ID))
	})

	// Not for agents, since it can take a review gate away.
	register(s, operation{
		ID: "pipeline_replace", Method: put, Path: "/pipelines/{id}", Summary: "Change a transform agent",
		Description: "Runs that have begun keep the steps that they began with.",
		Access:      signedIn, Risk: risk.Mutating, WhileImpersonating: true,
	}, func(ctx context.Context, caller account.Caller, in *withBody[pipeline.Definition]) (*one, error) {
		return answer(s.Pipelines.Replace(ctx, caller.ID, in.ID, in.Body))
	})

	register(s, operation{
		ID: "pipeline_delete", Method: remove, Path: "/pipelines/{id}", Summary: "Delete a transform agent, and keep its runs",
		Access: signedIn, Risk: risk.Destructive, WhileImpersonating: true,
	}, func(ctx context.Context, caller account.Caller, in *ByID) (*nothing, error) {
		return nil, s.Pipelines.Delete(ctx, caller.ID, in.ID)
	})
}
