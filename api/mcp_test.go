package api_test

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/apptest"
	"planchat/internal/mcpmock"
)

func TestEachMCPEndpointOffersItsOwnTools(t *testing.T) {
	t.Parallel()
	d := openDesk(t, apptest.NoWorker)
	var declared []string
	for _, op := range operations(d.ada) {
		if op.ForAgents {
			declared = append(declared, op.ID)
		}
	}
	slices.Sort(declared)
	services := []string{"call_tool", "list_services", "list_tools"}
	names := func(c mcpClient) []string { return slices.Sorted(maps.Keys(c.tools())) }
	access := d.ada.RegisterClient(nil).Connect(d.ada).Access

	for _, revision := range []string{statelessRevision, olderRevision, "2025-06-18", "2025-03-26", "2024-11-05"} {
		apptest.Equal(t, "/mcp", names(d.client("/mcp", revision, nil)), declared)
		apptest.Equal(t, "/connector/mcp", names(d.client("/connector/mcp/", revision, nil)), services)
		public := connectMCP(t, withBearer(d.URL+"/public/mcp", access), revision, nil)
		apptest.Equal(t, "/public/mcp", names(public), slices.Sorted(slices.Values(append(services, declared...))))
	}

	client := d.client("/mcp", statelessRevision, nil)
	tools := client.tools()
	hints := func(name string) []bool {
		a := tools[name].Annotations
		return []bool{a.ReadOnlyHint, *a.DestructiveHint, a.IdempotentHint, *a.OpenWorldHint}
	}
	apptest.Equal(t, "a read's hints", hints("conversation_list"), []bool{true, false, true, false})
	apptest.Equal(t, "a deletion's hints", hints("conversation_delete"), []bool{false, true, false, false})
	apptest.Equal(t, "a message's hints", hints("assistant_ask"), []bool{false, false, false, true})
	for name, tool := range tools {
		if schema, _ := json.Marshal(tool.InputSchema); strings.Contains(string(schema), "$ref") || len(tool.Description) < 10 {
			t.Errorf("%s is hard for a model to use: %q, %s", name, tool.Description, schema)
		}
	}
	for name, want := range map[string]string{"message_list": "conversations", "worker_stop": "workers", "call_get": "tool calls"} {
		schema, _ := json.Marshal(tools[name].InputSchema)
		apptest.Contains(t, "whose id "+name+" takes", string(schema), "The id of one of the "+want+".")
	}
	listed, _ := client.ListTools(t.Context(), nil)
	apptest.Equal(t, "the cache's scope", listed.CacheScope, "private")
	_, err := client.CallTool(t.Context(), notesCall("echo", object{"text": "hi"}))
	apptest.Equal(t, "/mcp refuses a tool of the other endpoint", err != nil, true)
}

func TestEachCredentialWorksOnlyWhereItBelongs(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t, apptest.NoWorker)
	ada := app.User("ada")
	for _, tc := range []struct {
		name, token string
		// want is for /mcp, /connector/mcp, /public/mcp and the API.
		want []int
	}{
		{"none", "", []int{401, 401, 401, 401}},
		{"a made-up token", "planchat_nope", []int{401, 401, 401, 401}},
		{"an api token", strings.TrimPrefix(ada.Header.Get("Authorization"), "Bearer "), []int{200, 200, 401, 200}},
		{"an mcp token", mcpToken(ada), []int{200, 200, 401, 403}},
		{"an access token", ada.RegisterClient(nil).Connect(ada).Access, []int{401, 401, 200, 401}},
		{"a refresh token", ada.RegisterClient(nil).Connect(ada).Refresh, []int{401, 401, 401, 401}},
	} {
		var got []int
		for _, path := range []string{"/mcp", "/connector/mcp", "/public/mcp"} {
			got = append(got, statusWith(ada, path, tc.token).Status)
		}
		got = append(got, app.Visitor().With("Authorization", "Bearer "+tc.token).Do(http.MethodGet, "/approvals", nil).Status)
		apptest.Equal(t, tc.name, got, tc.want)
	}

	list := object{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
	post := func(header, value string) int {
		return ada.With("Accept", "application/json, text/event-stream").With(header, value).DoAtRoot(http.MethodPost, "/mcp", list).Status
	}
	apptest.Equal(t, "with a cookie", app.SignedIn("ben").DoAtRoot(http.MethodPost, "/mcp", list).Status, 401)
	apptest.Equal(t, "from another site's page", post("Origin", "https://other.example"), 403)
	apptest.Equal(t, "through a proxy on the same host", post("Host", "chat.example.com"), 200)
}

func TestWithNoAuthThereIsNoOAuth(t *testing.T) {
	t.Parallel()
	visitor := apptest.Start(t, apptest.NoWorker, func(s *apptest.Settings) { s.Auth.DevOnlyNoAuth = true }).Visitor()
	apptest.Equal(t, "/mcp", statusWith(visitor, "/mcp", "").Status, 200)
	for _, path := range []string{"/public/mcp", "/oauth/register", "/oauth/token"} {
		apptest.Equal(t, path, statusWith(visitor, path, "").Status, 404)
	}
	apptest.Equal(t, "the metadata", visitor.DoAtRoot(http.MethodGet, "/.well-known/oauth-authorization-server", nil).Status, 404)
	visitor.Refused(404, "not_found", http.MethodPost, "/consent", object{"query": "", "decision": "allow"})
}

func TestOperationsRunAsTheClientsUser(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	user := new(dialogs).will("accept", "accept")
	client := d.client("/mcp", statelessRevision, user.options())
	bens := d.User("ben").NewChat()

	renamed := client.read("conversation_update", object{"id": d.chat.ID, "title": "Fish & chips?"})
	apptest.Equal(t, "the title", []any{renamed["title"], d.chat.Get().Title}, []any{"Fish & chips?", "Fish & chips?"})
	apptest.Equal(t, "found by a query", len(client.read("conversation_list", object{"q": "h & c", "limit": 5})["items"].([]any)), 1)
	apptest.Equal(t, "whose profile", client.read("profile_get", nil)["email"], "ada@example.com")

	wantFailure(t, "another's conversation", client.call("conversation_get", object{"id": bens.ID}), "no such conversation")
	wantFailure(t, "a path in an id", client.call("conversation_get", object{"id": "../tokens"}), "not valid")
	wantFailure(t, "a missing argument", client.call("conversation_get", nil), "missing property 'id'")
	wantFailure(t, "a limit too high", client.call("conversation_list", object{"limit": 201}), "/limit")
	wantFailure(t, "an unknown argument", client.call("assistant_ask", object{"text": "Hi", "Tools": object{}}), "Tools")
	apptest.Equal(t, "a deletion", client.call("conversation_delete", object{"id": d.chat.ID}), outcome{Text: "Done."})
	apptest.Equal(t, "dialogs", len(user.messages()), 2)
	apptest.Equal(t, "the audit log", audited(d.App, "conversation_delete"), []string{"mcp_client allowed risk done"})
}

func TestClientsSeeServicesAsAgentsDo(t *testing.T) {
	t.Parallel()
	onBothRevisions(t, func(t *testing.T, revision string) {
		d := openDesk(t, apptest.Service("secret", hangingUp(t)), func(s *apptest.Settings) { s.Apps[1].Emails = []string{"ben@example.com"} })
		progress := make(chan string, 100)
		client := d.client("/connector/mcp", revision, &mcp.ClientOptions{
			ProgressNotificationHandler: func(_ context.Context, req *mcp.ProgressNotificationClientRequest) { progress <- req.Params.Message },
		})
		d.setPolicy("fail", "never")

		services := client.call("list_services", nil).Text
		apptest.Contains(t, "the services", services, `"notes"`, `"chat"`)
		apptest.Equal(t, "another's service is listed", strings.Contains(services, "secret"), false)
		apptest.Equal(t, "a tool set to never is listed", strings.Contains(client.call("list_tools", object{"service": "Notes"}).Text, `"fail"`), false)
		wantFailure(t, "a tool set to never", client.use("fail", nil), "Refused", "never")
		for range 2 {
			apptest.Equal(t, "a read, which a client may repeat", client.use("echo", object{"text": "hi"}), outcome{Text: "echo: hi"})
		}
		apptest.Equal(t, "reads sent", len(d.sent("echo")), 2)
		apptest.Equal(t, "a long result is whole", client.use("large", object{"bytes": 300_000}).Text == mcpmock.Lines(300_000), true)
		apptest.Equal(t, "a huge result is cut", strings.HasSuffix(client.use("large", object{"bytes": 3 << 20}).Text, "[Cut at byte 2097152 of 3145728.]"), true)
		apptest.Equal(t, "an image", client.send(notesCall("image", nil)).Content[1].(*mcp.ImageContent).Data, mcpmock.PNG())

		long := notesCall("progress", object{"steps": 1, "pause_ms": 60_000})
		long.SetProgressToken("mine")
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		go func() { _, _ = client.CallTool(ctx, long) }()
		apptest.Equal(t, "progress", apptest.Await(t, "progress", progress), "Step 1")
	})
}

func TestOnlyAnOlderClientThatCanAskNeedsASession(t *testing.T) {
	t.Parallel()
	d := openDesk(t, apptest.NoWorker)
	apptest.Equal(t, "a stateless client's session", d.client("/mcp", statelessRevision, new(dialogs).options()).ID(), "")
	apptest.Equal(t, "the session of one that can't ask", d.client("/mcp", olderRevision, nil).ID(), "")

	session := d.client("/mcp", olderRevision, new(dialogs).options()).ID()
	taken := d.User("ben").With("Mcp-Session-Id", session).With("Accept", "application/json, text/event-stream").
		DoAtRoot(http.MethodPost, "/mcp", object{"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
	apptest.Equal(t, "another user in that session", taken.Status, 403)

	d.Exec(`UPDATE rate_limits SET attempts = 200`)
	apptest.Equal(t, "the session after too many", d.client("/mcp", olderRevision, new(dialogs).options()).ID(), "")
}
