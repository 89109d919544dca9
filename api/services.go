package api

import (
	"cmp"
	"context"
	"slices"

	"planchat/internal/account"
	"planchat/internal/cleantext"
	"planchat/internal/connector"
	"planchat/internal/gate"
	"planchat/internal/paging"
	"planchat/internal/risk"
	"planchat/internal/tool"
)

// Service is an MCP server that the assistant can use for you.
type Service struct {
	ID          string            `json:"id" doc:"It never changes, while the name may."`
	Name        string            `json:"name"`
	Description string            `json:"description"`
	Kind        string            `json:"kind"`
	Unavailable *connector.Reason `json:"unavailable,omitempty" doc:"Why you can't use it now."`
}

// BuiltinTool is one of planchat's own tools.
type BuiltinTool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// ServiceTool is one of a service's tools.
type ServiceTool struct {
	Name        string      `json:"name"`
	Description string      `json:"description"`
	Risk        risk.Level  `json:"risk" enum:"read_only,mutating,destructive,purchase"`
	Policy      gate.Policy `json:"policy" enum:"default,ask,never"`
}

// PolicyRequest sets your policy for one tool.
type PolicyRequest struct {
	ServiceID string      `json:"service_id" maxLength:"200"`
	Tool      string      `json:"tool" minLength:"1" maxLength:"200"`
	Policy    gate.Policy `json:"policy" enum:"default,ask,never"`
}

type byServiceID struct {
	ID string `path:"id" maxLength:"200"`
}

type byAgentType struct {
	Agent string `query:"agent" enum:"assistant,pipeline" default:"assistant" doc:"pipeline is the agent that does the steps of a transform agent."`
}

// whole is a list that always comes as one page.
func whole[T, Item any](things []T, item func(T) Item) paging.List[Item] {
	list := paging.List[Item]{Items: make([]Item, len(things))}
	for i, thing := range things {
		list.Items[i] = item(thing)
	}
	return list
}

func (s *Server) registerServices() {
	register(s, operation{
		ID: "service_list", Method: get, Path: "/services", Summary: "List the services that the assistant can use for you",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true,
	}, func(ctx context.Context, caller account.Caller, _ *nothing) (*body[paging.List[Service]], error) {
		services, err := s.Tools.Directory.Services(ctx, caller.ID)
		return answer(whole(services, func(service tool.Service) Service {
			return Service{service.ID, service.Name, service.Description, service.Kind, connector.ReasonOf(service.Unavailable)}
		}), err)
	})

	register(s, operation{
		ID: "service_list_tools", Method: get, Path: "/services/{id}/tools", Summary: "List a service's tools, with your policies",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true,
	}, func(ctx context.Context, caller account.Caller, in *byServiceID) (*body[paging.List[ServiceTool]], error) {
		tools, err := s.Tools.Directory.Tools(ctx, caller.ID, in.ID)
		if err != nil {
			return nil, err
		}
		policies, err := s.Tools.Policies.Of(ctx, caller.ID, in.ID)
		return answer(whole(tools, func(t gate.Tool) ServiceTool {
			return ServiceTool{t.Name, t.Description, t.Risk, cmp.Or(policies[t.Name], gate.ByRisk)}
		}), err)
	})

	register(s, operation{
		ID: "service_list_builtins", Method: get, Path: "/builtin-tools", Summary: "List the built-in tools that can be switched off",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true,
	}, func(_ context.Context, _ account.Caller, in *byAgentType) (*body[paging.List[BuiltinTool]], error) {
		return answer(whole(s.Tools.Optional(in.Agent), func(d tool.Definition) BuiltinTool { return BuiltinTool{d.Name, d.Description} }), nil)
	})

	register(s, operation{
		ID: "policy_set", Method: put, Path: "/tool-policies", Summary: "Have a tool always ask, never run, or go by its risk",
		Access: signedIn, Risk: risk.Mutating,
	}, func(ctx context.Context, caller account.Caller, in *body[PolicyRequest]) (*nothing, error) {
		services, err := s.Tools.Directory.Services(ctx, caller.ID)
		if !slices.ContainsFunc(services, func(service tool.Service) bool { return service.ID == in.Body.ServiceID }) {
			return nil, cmp.Or[error](err, connector.ErrNoService)
		}
		return nil, s.Tools.Policies.Set(ctx, caller.ID, in.Body.ServiceID, cleantext.Clean(in.Body.Tool), in.Body.Policy)
	})
}
