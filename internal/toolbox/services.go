package toolbox

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"planchat/internal/cleantext"
	"planchat/internal/gate"
	"planchat/internal/problem"
	"planchat/internal/risk"
	"planchat/internal/tool"
)

// CallTool is the name of the tool that stands for all tools of services.
const CallTool = "call_tool"

// ServiceTools returns list_services, list_tools and call_tool.
func (b *Box) ServiceTools() []Builtin {
	return []Builtin{
		{Tool: gate.NewTool(tool.Definition{
			Name: "list_services", Description: "List the user's services, whose tools you can use.", Risk: risk.ReadOnly,
			Schema: json.RawMessage(`{"type":"object","properties":{}}`),
		}, b.listServices, nil)},
		{Subject: "service", Tool: gate.NewTool(tool.Definition{
			Name: "list_tools", Description: "List a service's tools, with the schemas of their arguments.", Risk: risk.ReadOnly,
			Schema: json.RawMessage(`{"type":"object","properties":{"service":{"type":"string"},` +
				`"query":{"type":"string","description":"Only tools with these words in their name or description."}},"required":["service"]}`),
		}, b.listTools, nil)},
		// The gate never runs this one: [Box.Find] puts the tool that it names in its place.
		{Subject: "reason", Tool: gate.NewTool(tool.Definition{
			Name: CallTool, Description: "Call a service's tool. Where that is risky, the user is asked first.", Risk: risk.Destructive,
			Schema: json.RawMessage(`{"type":"object","properties":{"service":{"type":"string"},"tool":{"type":"string"},` +
				`"arguments":{"type":"object","additionalProperties":true,"description":"As the tool's schema says."},` +
				`"reason":{"type":"string","description":"One sentence for the user, in their language: why you make this call."}},` +
				`"required":["service","tool","arguments","reason"]}`),
		}, nil, nil)},
	}
}

func (b *Box) listServices(ctx context.Context, call tool.Call) (tool.Result, error) {
	services, err := b.servicesOn(ctx, call.Caller)
	if len(services) == 0 {
		return tool.Result{Text: "The user has no services, or has switched them all off."}, err
	}
	return tool.Result{Text: tool.Lines(services, func(service tool.Service) any {
		unavailable := ""
		if service.Unavailable != nil {
			unavailable = service.Unavailable.Message
		}
		return struct {
			Name        string `json:"name"`
			Kind        string `json:"kind,omitempty"`
			Description string `json:"description,omitempty"`
			Unavailable string `json:"unavailable,omitempty"`
		}{service.Name, service.Kind, service.Description, unavailable}
	})}, err
}

type listedTool struct {
	Name        string          `json:"name"`
	Risk        risk.Level      `json:"risk"`
	Description string          `json:"description,omitempty"`
	Schema      json.RawMessage `json:"schema,omitempty"`
}

// listTools leaves out the schemas where they would not fit one result.
func (b *Box) listTools(ctx context.Context, call tool.Call) (tool.Result, error) {
	in, err := tool.Decode[struct{ Service, Query string }](call)
	if err != nil {
		return tool.Result{}, err
	}
	service, err := b.service(ctx, call.Caller, in.Service)
	if err != nil {
		return tool.Result{}, err
	}
	tools, err := b.toolsOn(ctx, call.Caller, service)
	if tools = matching(tools, in.Query); len(tools) == 0 {
		return tool.Result{Text: "No tool of this service matches and is switched on."}, err
	}
	text := tool.Lines(tools, func(t gate.Tool) any { return listedTool{t.Name, t.Risk, t.Description, t.Schema} })
	if len(text) > call.ResultLimit && len(tools) > 1 {
		text = fmt.Sprintf("%d tools. For a tool's schema, call list_tools again with its name as the query.\n", len(tools)) +
			tool.Lines(tools, func(t gate.Tool) any {
				return listedTool{t.Name, t.Risk, cleantext.Shorten(cleantext.Line(t.Description), 100), nil}
			})
	}
	return tool.Result{Text: text}, err
}

// matching returns the tool whose name is the query, or else those that have all its words.
func matching(tools []gate.Tool, query string) []gate.Tool {
	if i := slices.IndexFunc(tools, func(t gate.Tool) bool { return t.Name == query }); i >= 0 {
		return tools[i : i+1]
	}
	words := strings.Fields(strings.ToLower(query))
	return slices.DeleteFunc(tools, func(t gate.Tool) bool {
		text := strings.ToLower(t.Name + " " + t.Description)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	})
}

// Target is what a call_tool names.
type Target struct {
	Service, Tool string
	Arguments     json.RawMessage
}

// ReadTarget reads the arguments of a call_tool, and makes those for its tool canonical.
func ReadTarget(written json.RawMessage) (in Target, err error) {
	if json.Unmarshal(written, &in) != nil || in.Service == "" || in.Tool == "" {
		return in, tool.Invalid("call_tool needs the name of a service, the name of its tool, and that tool's arguments.")
	}
	if text := ""; json.Unmarshal(in.Arguments, &text) == nil {
		in.Arguments = json.RawMessage(text) // Many models write the inner object as a string.
	}
	in.Arguments, err = tool.Canonical(in.Arguments)
	return in, err
}

func (b *Box) findByCall(ctx context.Context, caller tool.Caller, written json.RawMessage) (gate.Tool, json.RawMessage, error) {
	in, err := ReadTarget(written)
	if err != nil {
		return gate.Tool{}, nil, err
	}
	service, err := b.service(ctx, caller, in.Service)
	if err != nil {
		return gate.Tool{}, nil, err
	}
	tools, err := b.reach(ctx, caller, service)
	if err != nil {
		return gate.Tool{}, nil, err
	}
	if i := slices.IndexFunc(tools, func(t gate.Tool) bool { return t.Name == in.Tool }); i >= 0 {
		return tools[i], in.Arguments, nil
	}
	return gate.Tool{}, nil, tool.Invalid("%s has no tool %s. list_tools shows those that it has.", service.Name, quoted(in.Tool))
}

func (b *Box) service(ctx context.Context, caller tool.Caller, name string) (tool.Service, error) {
	services, err := b.Directory.Services(ctx, caller.UserID)
	if err != nil {
		return tool.Service{}, err
	}
	if i := slices.IndexFunc(services, func(service tool.Service) bool { return strings.EqualFold(service.Name, name) }); i >= 0 {
		return services[i], nil
	}
	return tool.Service{}, tool.Invalid("There is no service %s. list_services shows those that there are.", quoted(name))
}

func (b *Box) servicesOn(ctx context.Context, caller tool.Caller) ([]tool.Service, error) {
	services, err := b.Directory.Services(ctx, caller.UserID)
	return slices.DeleteFunc(slices.Clone(services), func(service tool.Service) bool { return !caller.Choice.ServiceOn(service.ID) }), err
}

// reach returns all of a service's tools. One that is switched off is not even contacted.
func (b *Box) reach(ctx context.Context, caller tool.Caller, service tool.Service) ([]gate.Tool, error) {
	if !caller.Choice.ServiceOn(service.ID) {
		return nil, problem.New(problem.Forbidden, "off", "The user has switched %s off for this message.", service.Name)
	}
	return b.Directory.Tools(ctx, caller.UserID, service.ID)
}

// toolsOn leaves out the tools that the gate would always refuse.
func (b *Box) toolsOn(ctx context.Context, caller tool.Caller, service tool.Service) ([]gate.Tool, error) {
	tools, err := b.reach(ctx, caller, service)
	if err != nil {
		return nil, err
	}
	policies, err := b.Policies.Of(ctx, caller.UserID, service.ID)
	return slices.DeleteFunc(slices.Clone(tools), func(t gate.Tool) bool { return !caller.Choice.On(t.Definition) || policies[t.Name] == gate.Never }), err
}
