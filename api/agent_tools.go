package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-chi/chi/v5"

	"planchat/internal/gate"
	"planchat/internal/problem"
	"planchat/internal/tool"
	"planchat/internal/toolbox"
)

// agentOperation is an operation as a tool. Its arguments are its parameters and the members of its body, side by side.
type agentOperation struct {
	operation
	routed *huma.Operation
	schema json.RawMessage
}

type toolCallKey struct{}

// toolCallOf returns the call that a request stands for, if the gate has sent it.
func toolCallOf(ctx context.Context) (tool.Call, bool) {
	call, byAgent := ctx.Value(toolCallKey{}).(tool.Call)
	return call, byAgent
}

// offerToAgents makes a tool of an operation that has just been mounted.
func (s *Server) offerToAgents(op operation) {
	if op.Access != signedIn || op.Responses != nil {
		panic("operation " + op.ID + " can't be for agents: it must be for every user, and answer with JSON")
	}
	document := s.operations.OpenAPI()
	item := document.Paths[op.Path]
	routed := map[string]*huma.Operation{get: item.Get, post: item.Post, put: item.Put, patch: item.Patch, remove: item.Delete}[op.Method]
	s.agentOperations = append(s.agentOperations, agentOperation{op, routed, argumentSchema(routed, document.Components.Schemas)})
}

// ChatTools returns the operations that are for agents, as the tools of [toolbox.Chat]. Call it after [Server.Handler].
func (s *Server) ChatTools() []gate.Tool {
	tools := make([]gate.Tool, len(s.agentOperations))
	for i, op := range s.agentOperations {
		definition := op.announced()
		definition.Idempotent = definition.Idempotent || op.StartsTurn // The same call is, though another with the same arguments is not.
		tools[i] = gate.NewTool(definition,
			func(ctx context.Context, call tool.Call) (tool.Result, error) { return s.perform(ctx, op, call) },
			func(context.Context, tool.Call) (tool.Facts, error) {
				return tool.Facts{StartsTurn: op.StartsTurn}, nil
			})
	}
	return tools
}

func (op agentOperation) announced() tool.Definition {
	return tool.Definition{
		Service: toolbox.Chat, Name: op.ID, Description: strings.TrimSpace(op.Summary + ". " + op.Description),
		Schema: op.schema, Risk: op.Risk, Idempotent: op.Method == put, OpenWorld: op.StartsTurn,
	}
}

// perform sends a call through the operation's own route, so that it has the same checks and defaults.
func (s *Server) perform(ctx context.Context, op agentOperation, call tool.Call) (tool.Result, error) {
	ctx = context.WithValue(context.WithValue(ctx, toolCallKey{}, call), chi.RouteCtxKey, nil)
	request, err := op.request(ctx, call)
	if err != nil {
		return tool.Result{}, fmt.Errorf("%w: %w", tool.ErrNotSent, err)
	}
	response := recorder{header: http.Header{}}
	s.operations.Adapter().ServeHTTP(&response, request)
	if response.status < http.StatusBadRequest {
		return tool.Result{Text: cmp.Or(strings.TrimSpace(response.String()), "Done.")}, nil
	}
	p := Problem{Detail: http.StatusText(response.status)}
	_ = json.Unmarshal(response.Bytes(), &p) // The status stands in for what is no problem.
	if response.status >= http.StatusInternalServerError {
		return tool.Result{}, problem.New(problem.Upstream, p.Code, "%s", p.Detail)
	}
	return tool.Result{IsError: true, Text: p.Detail}, nil
}

func (op agentOperation) request(ctx context.Context, call tool.Call) (*http.Request, error) {
	arguments, err := tool.Decode[map[string]json.RawMessage](call)
	if err != nil {
		return nil, err
	}
	path, query := op.Path, url.Values{}
	for _, parameter := range parametersOf(op.routed) {
		value, given := arguments[parameter.Name]
		delete(arguments, parameter.Name)
		if parameter.In == "path" {
			path = strings.Replace(path, "{"+parameter.Name+"}", url.PathEscape(asParameter(value)), 1)
		} else if given {
			query.Set(parameter.Name, asParameter(value))
		}
	}
	var content []byte
	if op.routed.RequestBody != nil {
		content = tool.Encode(arguments)
	}
	request, err := http.NewRequestWithContext(ctx, op.Method, path+"?"+query.Encode(), bytes.NewReader(content))
	if err == nil {
		request.Header.Set("Content-Type", "application/json")
	}
	return request, err
}

// asParameter writes a value as a URL has it: text bare, and a list with commas.
func asParameter(value json.RawMessage) string {
	var text string
	var items []json.RawMessage
	switch {
	case json.Unmarshal(value, &text) == nil:
		return text
	case json.Unmarshal(value, &items) == nil:
		texts := make([]string, len(items))
		for i, item := range items {
			texts[i] = asParameter(item)
		}
		return strings.Join(texts, ",")
	default:
		return string(value)
	}
}

// recorder keeps a response that goes to no network.
type recorder struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }
