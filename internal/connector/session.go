package connector

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// lastOldRevision is the newest that begins with initialize, and asks its questions while the call stays open.
const lastOldRevision = "2025-11-25"

// session is one MCP connection: to a URL, or to a process of its own.
type session struct {
	*mcp.ClientSession
	// broken says that nothing more should be sent on it.
	broken atomic.Bool

	// The pool's mutex guards the rest.
	calls    map[string]*openCall
	listings int
	// users holds everyone who has made a call here.
	users map[uuid.UUID]bool
	// abandoned says that the server may still be working on a call that nobody waits for.
	abandoned bool
	retired   bool
	idleSince time.Time
	expiry    *time.Timer
}

// connect opens a session, within the time limit and whether or not anyone still waits for it.
func (s *service) connect() (*session, error) {
	ctx, cancel := context.WithTimeout(s.life, s.patience)
	defer cancel()
	opened, err := s.handshake(ctx, "")
	if err != nil && ctx.Err() == nil && s.app.MCP.Command != "" {
		// Some programs exit unless the first message is initialize.
		opened, err = s.handshake(ctx, lastOldRevision)
	}
	if err != nil {
		return nil, s.explain(ctx, err)
	}
	s.catalog.invalidate()
	go func() {
		_ = opened.Wait() // Whoever was using it has the error.
		s.catalog.invalidate()
		s.pool.discard(opened)
	}()
	return opened, nil
}

func (s *service) handshake(ctx context.Context, revision string) (*session, error) {
	opened := &session{calls: map[string]*openCall{}, users: map[uuid.UUID]bool{}}
	client := mcp.NewClient(&mcp.Implementation{Name: "planchat", Version: s.version}, &mcp.ClientOptions{
		Capabilities: &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{
			Form: &mcp.FormElicitationCapabilities{}, URL: &mcp.URLElicitationCapabilities{},
		}, Extensions: map[string]any{appsExtension: map[string]any{"mimeTypes": []string{appMediaType}}}},
		MultiRoundTrip:         &mcp.MultiRoundTripOptions{Disabled: true},
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { s.catalog.invalidate() },
		ProgressNotificationHandler: func(_ context.Context, req *mcp.ProgressNotificationClientRequest) {
			token, _ := req.Params.ProgressToken.(string)
			if call := s.pool.callWith(opened, token); call != nil {
				call.report(req.Params)
			}
		},
		ElicitationHandler: func(ctx context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			call := s.pool.asker(opened)
			if call == nil {
				return nil, errWhoseQuestion
			}
			return call.ask(ctx, req.Params)
		},
	})
	client.AddSendingMiddleware(s.adjustRequests)
	client.AddReceivingMiddleware(requireParams)
	transport := s.route.transport(func(broke bool) {
		if broke {
			opened.broken.Store(true)
		}
		s.catalog.invalidate()
	})
	// The SDK overruns ctx by the seconds that it takes to tell a silent server that it has given up.
	done := make(chan error)
	s.pool.working.Go(func() {
		var err error
		opened.ClientSession, err = client.Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
		select {
		case done <- err:
		case <-ctx.Done():
			if err == nil {
				_ = opened.Close() // Nothing was sent on it.
			}
		}
	})
	select {
	case err := <-done:
		return opened, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *service) adjustRequests(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if method == "server/discover" {
			// Some older servers never answer it. That leaves time for initialize.
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, s.patience/2)
			defer cancel()
		}
		result, err := next(ctx, method, req)
		if list, isList := result.(*mcp.ListToolsResult); isList && list != nil {
			list.TTLMs = 0 // The SDK's own cache would outlive a restart of the server.
		}
		if read, isRead := result.(*mcp.ReadResourceResult); isRead && read != nil {
			read.TTLMs = 0 // Users can share a session, and so would share that cache.
		}
		if list, isList := result.(*mcp.ListPromptsResult); isList && list != nil {
			list.TTLMs = 0
		}
		return result, err
	}
}

// requireParams keeps the SDK from following a nil pointer, which would end the whole program.
func requireParams(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		switch req.GetParams() {
		case (*mcp.ElicitParams)(nil), (*mcp.ProgressNotificationParams)(nil), (*mcp.ElicitationCompleteParams)(nil):
			return nil, refusal("%s needs params", method)
		}
		return next(ctx, method, req)
	}
}

// delivery follows one request through the SDK to the route, in its context.
type delivery struct {
	// sent is set before the server can have seen any of the request. Only the refusal of its token clears it.
	sent  atomic.Bool
	abort context.CancelCauseFunc
}

type deliveryKey struct{}

func deliveryOf(ctx context.Context) *delivery {
	found, _ := ctx.Value(deliveryKey{}).(*delivery)
	return found
}

// deliver makes a request, which ends with ctx or the service, and reports whether the server can have seen it.
func (s *service) deliver(ctx context.Context, request func(context.Context) error) (sent bool, err error) {
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	requestCtx, abort := context.WithCancelCause(s.life)
	stop := context.AfterFunc(ctx, func() { abort(ctx.Err()) })
	tracked := &delivery{abort: abort}
	defer func() {
		stop()
		// An answer's stream ends just after the answer. Cancelling at once would cost its connection.
		time.AfterFunc(time.Second, func() { abort(nil) })
		if recover() != nil { // The SDK panics on some malformed answers.
			sent, err = true, errUnreadable
		}
	}()
	if err = request(context.WithValue(requestCtx, deliveryKey{}, tracked)); err != nil && requestCtx.Err() != nil {
		err = context.Cause(requestCtx)
	}
	return tracked.sent.Load(), err
}
