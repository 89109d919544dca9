package mcpserver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"log/slog"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/cleantext"
	"planchat/internal/llm"
	"planchat/internal/problem"
	"planchat/internal/ratelimit"
	"planchat/internal/tool"
	"planchat/internal/toolbox"
	"planchat/internal/toolcall"
)

const (
	callsPerMinute = 600
	// resultLimit is what the journal holds of a result, and where list_tools leaves out the schemas.
	resultLimit = 64_000
)

// exchange is one tools/call request.
type exchange struct {
	*Server
	req     *mcp.CallToolRequest
	client  Client
	request toolcall.ClientRequest
	// reported is the last progress that the client was sent.
	reported float64
}

func (s *Server) serve(ctx context.Context, req *mcp.CallToolRequest, definition tool.Definition) *mcp.CallToolResult {
	from := senderOf(req)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(from.waiting, cancel)() //nolint:contextcheck // A result that nobody can receive must wait for the repeat.
	defer context.AfterFunc(s.Draining, cancel)()

	result, err := (&exchange{Server: s, req: req, client: from.Client}).toEnd(ctx, definition)
	known, explained := problem.As(err)
	switch {
	case err == nil:
		return result
	case explained:
		return failure("Error: " + known.Message)
	case ctx.Err() == nil:
		slog.ErrorContext(ctx, "an MCP call failed", "tool", definition.Name, "error", err)
	}
	return failure("The server could not wait for the result. Repeat the very same call to get it: it will not run twice.")
}

// toEnd follows a call until it has a result, or waits for something that this request can't bring about.
func (e *exchange) toEnd(ctx context.Context, definition tool.Definition) (*mcp.CallToolResult, error) {
	limit := ratelimit.Limit{Key: "MCP calls of " + e.client.User.ID.String(), Attempts: callsPerMinute, Window: time.Minute}
	if err := cmp.Or(ratelimit.Take(ctx, e.Calls.DB, limit), e.read(definition)); err != nil {
		return nil, err
	}
	for given := answerIn(e.req.Params); ; {
		call, err := e.advance(ctx, given)
		if err != nil {
			return nil, err
		}
		if call.Status != toolcall.Waiting {
			return e.collect(ctx, call.ID)
		}
		question := e.elicitation(call)
		if question == nil || given != nil && given.Action == tool.Cancel {
			return e.link(call), nil
		}
		ticket, err := e.Calls.Ticket(ctx, awaiting(call).ID)
		if err != nil {
			return nil, err
		}
		if e.req.ProtocolVersion() >= statelessRevision {
			return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{questionName: question}, RequestState: ticket}, nil
		}
		// The SDK could do this for an older client, but only once in a call.
		response, _ := e.req.Session.Elicit(ctx, question) // A dialog that fails counts as closed.
		given = answerOf(ticket, response)
	}
}

// read journals an operation as a call_tool of the service chat, which is how agents reach it too.
func (e *exchange) read(definition tool.Definition) error {
	arguments, err := tool.Canonical(e.req.Params.Arguments)
	if err != nil {
		return err
	}
	name := definition.Name
	if !definition.BuiltIn() {
		name, arguments = toolbox.CallTool, tool.Encode(map[string]any{"service": definition.Service.Name, "tool": name, "arguments": arguments})
	}
	e.request = toolcall.ClientRequest{
		Caller:     tool.Caller{UserID: e.client.User.ID, Origin: tool.FromClient, ClientID: e.client.ID, ResultLimit: resultLimit},
		Request:    e.Tools.Label(llm.ToolCall{Name: name, Arguments: string(arguments)}, ""),
		ClientName: e.client.Name, Key: keyOf(name, arguments),
	}
	return nil
}

// keyOf leaves out the reason, which a model words anew when it repeats a call.
func keyOf(name string, arguments json.RawMessage) string {
	what := []any{name, arguments}
	if name == toolbox.CallTool {
		if target, err := toolbox.ReadTarget(arguments); err == nil {
			what = []any{strings.ToLower(target.Service), target.Tool, target.Arguments}
		}
	}
	sum := sha256.Sum256(tool.Encode(what))
	return hex.EncodeToString(sum[:])
}

// advance hands the journal the request or the user's answer, and returns the call once it has ended or waits for the user.
func (e *exchange) advance(ctx context.Context, given *answer) (call toolcall.Brief, err error) {
	var id uuid.UUID
	if given == nil {
		id, err = e.Calls.Join(ctx, e.request)
	} else {
		id, err = e.Calls.Redeem(ctx, e.request, cleantext.Clean(given.ticket), given.Answer)
	}
	if err != nil {
		return call, err
	}
	return e.Calls.Follow(ctx, e.client.User.ID, id, func(progress *tool.Progress) { e.report(ctx, progress) })
}

func (e *exchange) report(ctx context.Context, progress *tool.Progress) {
	token := e.req.Params.GetProgressToken()
	if token == nil || progress == nil || progress.Done <= e.reported {
		return
	}
	e.reported = progress.Done
	_ = e.req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ // The call goes on without it.
		ProgressToken: token, Progress: progress.Done, Total: progress.Total, Message: progress.Message,
	})
}

func awaiting(call toolcall.Brief) *toolcall.Awaiting {
	switch {
	case call.Approval != nil:
		return &call.Approval.Awaiting
	case call.Question != nil:
		return &call.Question.Awaiting
	default:
		return nil
	}
}
