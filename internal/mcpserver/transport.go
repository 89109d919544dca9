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
	// maxMessageBytes is the SDK's own limit.
	maxMessageBytes = 4 << 20

	callMethod = "tools/call"
)

// sender is the client behind an HTTP request.
type sender struct {
	Client
	// waiting ends when the client no longer waits for the result.
	waiting context.Context //nolint:containedctx // The SDK runs a call under its session's context, not its request's.
	stream  *keptAlive
}

type senderKey struct{}

// transport keeps a session only for a client that needs one: on an older revision, there is no other way to ask its user.
// All other clients can go from one replica to the next, and don't notice a restart.
func (s *Server) transport(server *mcp.Server) Handler {
	server.AddReceivingMiddleware(keepCallsAlive)
	var open openRequests
	handler := func(options mcp.StreamableHTTPOptions) http.Handler {
		// Behind a proxy on the same host, every request comes over loopback with a public name. The token is what protects.
		options.DisableLocalhostProtection = true
		return withTokenInfo(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &options))
	}
	stateless := handler(mcp.StreamableHTTPOptions{Stateless: true})
	stateful := handler(mcp.StreamableHTTPOptions{SessionTimeout: sessionIdleTime})

	return func(w http.ResponseWriter, r *http.Request, client Client) {
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		if r.Header.Get("Mcp-Method") == "subscriptions/listen" { // It has no end of its own, while a call says that the server stops.
			defer context.AfterFunc(s.Draining, cancel)()
		}
		stream, stop := keepAlive(ctx, w)
		defer stop()
		waiting, giveUp := context.WithCancel(ctx)
		defer giveUp()
		r = r.Clone(context.WithValue(ctx, senderKey{}, sender{client, waiting, stream}))
		r.Header.Set("Authorization", "Bearer checked") // The SDK wants one, also where there is no sign-in.
		w.Header().Set("X-Accel-Buffering", "no")       // nginx would hold a question back.

		// The server never speaks unasked, so a GET gets the stateless handler's 405.
		older := r.Method != http.MethodGet && r.Header.Get("Mcp-Protocol-Version") < statelessRevision
		serve := stateless
		if older && r.Header.Get("Mcp-Session-Id") != "" {
			serve = stateful
		} else if older {
			switch m := peek(r); {
			case m.Method == "initialize" && m.Params.Capabilities.Elicitation != nil && s.maySession(ctx, client):
				serve = stateful
			case m.Method == callMethod:
				defer open.add(requestKey{client.ID, string(m.ID)}, giveUp)()
			case m.Method == "notifications/cancelled":
				open.giveUp(requestKey{client.ID, string(m.Params.RequestID)})
			}
		}
		serve.ServeHTTP(stream, r)
	}
}

// keepCallsAlive comes after the SDK has chosen an event stream, and set its headers.
func keepCallsAlive(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if method == callMethod {
			senderOf(req).stream.begin()
		}
		return next(ctx, method, req)
	}
}

// withTokenInfo hands the sender to the SDK, which ties a session to its client and passes it on with each call.
func withTokenInfo(next http.Handler) http.Handler {
	return auth.RequireBearerToken(func(ctx context.Context, _ string, _ *http.Request) (*auth.TokenInfo, error) {
		from, _ := ctx.Value(senderKey{}).(sender)
		return &auth.TokenInfo{UserID: from.ID.String(), Extra: map[string]any{"sender": from}}, nil
	}, &auth.RequireBearerTokenOptions{AllowMissingExpiration: true})(next)
}

func senderOf(req mcp.Request) sender { return req.GetExtra().TokenInfo.Extra["sender"].(sender) }

// message is what the transport goes by in a request that has no session.
type message struct {
	ID     json.RawMessage
	Method string
	Params struct {
		Capabilities struct{ Elicitation *struct{} }
		RequestID    json.RawMessage
	}
}

// peek leaves the body for the SDK, which meets the same errors and reports them.
func peek(r *http.Request) (m message) {
	start, _ := io.ReadAll(io.LimitReader(r.Body, maxMessageBytes))
	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(start), r.Body))
	_ = json.Unmarshal(start, &m)
	return m
}

func (s *Server) maySession(ctx context.Context, client Client) bool {
	limit := ratelimit.Limit{Key: "MCP sessions of " + client.User.ID.String(), Attempts: maxSessions, Window: sessionIdleTime}
	return ratelimit.Take(ctx, s.Calls.DB, limit) == nil
}
