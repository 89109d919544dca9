package api_test

import (
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
)

const (
	statelessRevision = "2026-07-28"
	olderRevision     = "2025-11-25"
)

// onBothRevisions runs a test for the stateless revision and for the one before it.
func onBothRevisions(t *testing.T, test func(t *testing.T, revision string)) {
	t.Helper()
	for _, revision := range []string{statelessRevision, olderRevision} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			test(t, revision)
		})
	}
}

// dialogs is the user in front of an MCP client.
type dialogs struct {
	mu      sync.Mutex // guards all
	answers []*mcp.ElicitResult
	shown   []*mcp.ElicitParams
}

// will queues the user's next choices. With none left, they close the dialog.
func (d *dialogs) will(actions ...string) *dialogs {
	for _, action := range actions {
		d.willGive(&mcp.ElicitResult{Action: action})
	}
	return d
}

func (d *dialogs) willGive(answer *mcp.ElicitResult) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.answers = append(d.answers, answer)
}

func (d *dialogs) messages() (messages []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, dialog := range d.shown {
		messages = append(messages, dialog.Message)
	}
	return messages
}

func (d *dialogs) options() *mcp.ClientOptions {
	return &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.shown = append(d.shown, req.Params); len(d.answers) == 0 {
			return &mcp.ElicitResult{Action: "cancel"}, nil
		}
		answer := d.answers[0]
		d.answers = d.answers[1:]
		return answer, nil
	}}
}

// mcpClient is the Go SDK's client, connected.
type mcpClient struct {
	*mcp.ClientSession
	t *testing.T
}

func connectMCP(t *testing.T, transport *mcp.StreamableClientTransport, revision string, options *mcp.ClientOptions) mcpClient {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, options).
		Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatalf("connect to %s: %v", transport.Endpoint, err)
	}
	t.Cleanup(func() { _ = session.Close() })
	apptest.Equal(t, "the revision", session.InitializeResult().ProtocolVersion, revision)
	return mcpClient{session, t}
}

func withBearer(endpoint, token string) *mcp.StreamableClientTransport {
	client := &http.Client{Transport: &oauth2.Transport{Source: oauth2.StaticTokenSource(&oauth2.Token{AccessToken: token})}}
	return &mcp.StreamableClientTransport{Endpoint: endpoint, HTTPClient: client}
}

func mcpToken(user *apiclient.Client) string {
	var token struct{ Secret string }
	user.Must(http.MethodPost, "/tokens", object{"name": "Editor", "scope": "mcp"}, &token)
	return token.Secret
}

// client connects a new client of ada's to an endpoint. With no options, it can't ask her anything.
func (d *desk) client(path, revision string, options *mcp.ClientOptions) mcpClient {
	d.t.Helper()
	return connectMCP(d.t, withBearer(d.URL+path, mcpToken(d.ada)), revision, options)
}

// outcome is a result as a model reads it.
type outcome struct {
	Text    string
	IsError bool
}

func outcomeOf(result *mcp.CallToolResult) (o outcome) {
	for _, content := range result.Content {
		if text, isText := content.(*mcp.TextContent); isText {
			o.Text += text.Text
		}
	}
	o.IsError = result.IsError
	return o
}

func (c mcpClient) send(params *mcp.CallToolParams) *mcp.CallToolResult {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), apiclient.Patience)
	defer cancel()
	result, err := c.CallTool(ctx, params)
	if err != nil {
		c.t.Errorf("call %s: %v", params.Name, err)
		return &mcp.CallToolResult{}
	}
	return result
}

func (c mcpClient) call(name string, arguments object) outcome {
	c.t.Helper()
	return outcomeOf(c.send(&mcp.CallToolParams{Name: name, Arguments: arguments}))
}

func notesCall(tool string, arguments object) *mcp.CallToolParams {
	return &mcp.CallToolParams{Name: "call_tool", Arguments: object{"service": "notes", "tool": tool, "arguments": arguments, "reason": "As asked."}}
}

func (c mcpClient) use(tool string, arguments object) outcome {
	c.t.Helper()
	return outcomeOf(c.send(notesCall(tool, arguments)))
}

// read calls an operation that has to succeed.
func (c mcpClient) read(name string, arguments object) (value object) {
	c.t.Helper()
	result := c.call(name, arguments)
	if result.IsError || json.Unmarshal([]byte(result.Text), &value) != nil {
		c.t.Fatalf("%s = %+v", name, result)
	}
	return value
}

func (c mcpClient) tools() map[string]*mcp.Tool {
	c.t.Helper()
	listed, err := c.ListTools(c.t.Context(), nil)
	if err != nil {
		c.t.Fatal(err)
	}
	tools := map[string]*mcp.Tool{}
	for _, tool := range listed.Tools {
		tools[tool.Name] = tool
	}
	return tools
}

var inboxLink = regexp.MustCompile(`http://\S+/inbox/(\S+)`)

// linkedID returns the approval or question that a result sends the user to.
func linkedID(t *testing.T, result outcome) string {
	t.Helper()
	link := inboxLink.FindStringSubmatch(result.Text)
	if link == nil || !result.IsError {
		t.Fatalf("the result = %+v, want an error with a link", result)
	}
	return link[1]
}

func wantFailure(t *testing.T, what string, result outcome, pieces ...string) {
	t.Helper()
	apptest.Equal(t, what+" is an error", result.IsError, true)
	apptest.Contains(t, what, result.Text, pieces...)
}

// audited lists a tool's calls as origin, decision, cause and outcome, the oldest first.
func audited(app *apptest.App, tool string) []string {
	return apptest.Value[[]string](app, `
		SELECT ARRAY(SELECT concat_ws(' ', origin, decision, nullif(cause, ''), outcome) FROM audit_log WHERE tool = $1 ORDER BY created_at)`, tool)
}

// statusWith is how an MCP endpoint answers a request with a token, or with none.
func statusWith(server *apiclient.Client, path, token string) apiclient.Response {
	return apiclient.New(server.T, server.URL, token).With("Accept", "application/json, text/event-stream").
		DoAtRoot(http.MethodPost, path, object{"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
}
