package mcpmock

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/risk"
)

// Tool is a tool of the mock.
type Tool struct {
	Name        string
	Description string
	// Schema is JSON. Left out, any object fits.
	Schema string
	// Risk becomes the annotations. Left out, there are none. A purchase also needs its mark in Meta.
	Risk       risk.Level
	Idempotent bool
	Meta       mcp.Meta
	// Run's error becomes a result with isError, unless it is a *jsonrpc.Error. Left out, the tool answers "NAME done".
	Run func(context.Context, Request) (*mcp.CallToolResult, error)
}

// Request is a call whose arguments fit the schema, with its defaults filled in.
type Request struct {
	*mcp.CallToolRequest
	Args map[string]any
}

// Add offers a tool, in place of any with the same name, and tells the clients.
func (s *Server) Add(tool Tool) {
	described := &mcp.Tool{
		Name: tool.Name, Description: tool.Description, Meta: tool.Meta,
		InputSchema: json.RawMessage(cmp.Or(tool.Schema, `{"type":"object"}`)),
	}
	if tool.Risk != "" {
		described.Annotations = &mcp.ToolAnnotations{
			ReadOnlyHint: tool.Risk == risk.ReadOnly, DestructiveHint: new(tool.Risk == risk.Destructive), IdempotentHint: tool.Idempotent,
		}
	}
	mcp.AddTool(s.sdk, described, func(ctx context.Context, req *mcp.CallToolRequest, args map[string]any) (*mcp.CallToolResult, any, error) {
		if tool.Run == nil {
			return Text("%s done", tool.Name), nil, nil
		}
		result, err := tool.Run(ctx, Request{req, args})
		return result, nil, err
	})
}

// Remove withdraws a tool, and tells the clients.
func (s *Server) Remove(name string) { s.sdk.RemoveTools(name) }

// Text is a result of one text.
func Text(format string, args ...any) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprintf(format, args...)}}}
}

// Progress tells a client that asked for it how far the call is.
func (r Request) Progress(ctx context.Context, done, total float64, message string) {
	if token := r.Params.GetProgressToken(); token != nil {
		// A client that has left needs no progress.
		_ = r.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: done, Total: total, Message: message})
	}
}

// Asking returns a tool's function that puts questions, all in one round, and gives their answers to then.
// It works on every revision, and insists on an answer to each question and on getting its state back.
func Asking(
	questions func(Request) map[string]*mcp.ElicitParams,
	then func(Request, map[string]*mcp.ElicitResult) *mcp.CallToolResult,
) func(context.Context, Request) (*mcp.CallToolResult, error) {
	return func(_ context.Context, req Request) (*mcp.CallToolResult, error) {
		asked, state := questions(req), "asked by "+req.Params.Name
		if req.Params.InputResponses == nil && req.Params.RequestState == "" {
			if capabilities := req.ClientCapabilities(); capabilities == nil || capabilities.Elicitation == nil {
				return nil, fmt.Errorf("%s needs a client that takes questions", req.Params.Name)
			}
			requests := mcp.InputRequestMap{}
			for id, question := range asked {
				requests[id] = question
			}
			return &mcp.CallToolResult{InputRequests: requests, RequestState: state}, nil
		}
		answers := map[string]*mcp.ElicitResult{}
		for id := range asked {
			answer, answered := req.Params.InputResponses[id].(*mcp.ElicitResult)
			if !answered || req.Params.RequestState != state {
				return nil, fmt.Errorf("the answer to %q, or the state, did not come back", id)
			}
			answers[id] = answer
		}
		return then(req, answers), nil
	}
}

// AddView offers an MCP App's document, to clients that have said that they can show one. csp declares its origins.
func (s *Server) AddView(uri, html string, csp map[string]any) {
	const mediaType = "text/html;profile=mcp-app"
	s.sdk.AddResource(&mcp.Resource{URI: uri, Name: uri, MIMEType: mediaType}, func(_ context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		if capabilities := req.ClientCapabilities(); capabilities == nil || capabilities.Extensions["io.modelcontextprotocol/ui"] == nil {
			return nil, fmt.Errorf("%s needs a client that shows MCP Apps", uri)
		}
		meta := mcp.Meta{"ui": map[string]any{"csp": csp}}
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: uri, MIMEType: mediaType, Text: html, Meta: meta}}}, nil
	})
}
