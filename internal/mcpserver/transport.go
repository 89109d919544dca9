package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/ratelimit"
)

const (
	statelessRevision = "2026-07-28"
	sessionIdleTime   = 8 * time.Hour
	// maxSessions bounds those that one user's clients start in sessionIdleTime. Any more get links instead of dialogs.
	maxSessions = 200
	// maxGreetingBytes is how much of a request is read to see whether it starts a session.
	maxGreetingBytes = 64 << 10
)

type clientKey struct{}

// transport keeps a session only for a client that needs one: on an older revision, there is no other way to ask its user.
// All other clients can go from one replica to the next, and don't notice a restart.
func (s *Server) transport(server *mcp.Server) Handler {
	handler := func(options mcp.StreamableHTTPOptions) http.Handler {
		// Behind a proxy on the same host, every request comes over loopback with a public name. The token is what protects.
		options.DisableLocalhostProtection = true
		return withTokenInfo(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &options))
	}
	stateless := handler(mcp.StreamableHTTPOptions{Stateless: true})
	stateful := handler(mcp.StreamableHTTPOptions{SessionTimeout: sessionIdleTime})

	return func(w http.ResponseWriter, r *http.Request, client Client) {
		ctx, cancel := context.WithCancel(context.WithValue(r.Context(), clientKey{}, client))
		defer cancel()
		if r.Header.Get("Mcp-Method") == "subscriptions/listen" { // It has no end of its own, while a call says that the server stops.
			defer context.AfterFunc(s.Draining, cancel)()
		}
		r = r.Clone(ctx)
		r.Header.Set("Authorization", "Bearer checked") // The SDK wants one, also where there is no sign-in.
		w.Header().Set("X-Accel-Buffering", "no")       // nginx would hold a question back.

		// The server never speaks unasked, so a GET gets the stateless handler's 405.
		older := r.Method != http.MethodGet && r.Header.Get("Mcp-Protocol-Version") < statelessRevision
		if older && (r.Header.Get("Mcp-Session-Id") != "" || greetsWithElicitation(r) && s.maySession(ctx, client)) {
			w, stop := keepAlive(ctx, w)
			defer stop()
			stateful.ServeHTTP(w, r)
		} else {
			stateless.ServeHTTP(w, r)
		}
	}
}

// withTokenInfo hands the client to the SDK, which ties a session to it and passes it on with each call.
func withTokenInfo(next http.Handler) http.Handler {
	return auth.RequireBearerToken(func(ctx context.Context, _ string, _ *http.Request) (*auth.TokenInfo, error) {
		client, _ := ctx.Value(clientKey{}).(Client)
		return &auth.TokenInfo{UserID: client.ID.String(), Extra: map[string]any{"client": client, "request": ctx}}, nil
	}, &auth.RequireBearerTokenOptions{AllowMissingExpiration: true})(next)
}

// senderOf returns who made a call, and the context of the HTTP request that waits for its result.
func senderOf(req *mcp.CallToolRequest) (Client, context.Context) {
	extra := req.Extra.TokenInfo.Extra
	return extra["client"].(Client), extra["request"].(context.Context)
}

func greetsWithElicitation(r *http.Request) bool {
	start, _ := io.ReadAll(io.LimitReader(r.Body, maxGreetingBytes)) // The SDK meets the same error, and reports it.
	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(start), r.Body))
	var greeting struct {
		Method string
		Params struct {
			Capabilities struct{ Elicitation *struct{} }
		}
	}
	return json.Unmarshal(start, &greeting) == nil && greeting.Method == "initialize" && greeting.Params.Capabilities.Elicitation != nil
}

func (s *Server) maySession(ctx context.Context, client Client) bool {
	limit := ratelimit.Limit{Key: "MCP sessions of " + client.User.ID.String(), Attempts: maxSessions, Window: sessionIdleTime}
	return ratelimit.Take(ctx, s.Calls.DB, limit) == nil
}
