// Package mcpmock is an MCP server for tests and the demo. It runs on the real SDK, and so is as strict about
// headers, sessions and capabilities. It also refuses arguments that don't fit a tool's schema.
package mcpmock

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The revision that has no sessions, and the last one that has.
const (
	NewRevision = "2026-07-28"
	OldRevision = "2025-11-25"
)

// Revisions are all that the SDK speaks.
var Revisions = []string{NewRevision, OldRevision, "2025-06-18", "2025-03-26", "2024-11-05"}

// Options adjust a [Server]. The zero value is an open server on the newest revision, with the standard tools.
type Options struct {
	// Revision is the only one that the server speaks.
	Revision string
	// Token, if set, must come with every request.
	Token string
	// JSON answers with plain JSON and not with streams.
	JSON bool
	// Empty leaves out the standard tools.
	Empty bool
	// Forget keeps no record of calls, for a server that runs long.
	Forget bool
}

// Call is a call that arrived. One that goes on after a question arrives again, with Answers.
type Call struct {
	Tool      string
	Arguments json.RawMessage
	Answers   mcp.InputResponseMap
}

// Server is an [http.Handler] that speaks Streamable HTTP at any path.
type Server struct {
	// URL is set by [Start].
	URL string

	options Options
	sdk     *mcp.Server
	handler http.Handler

	// mu guards the rest.
	mu    sync.Mutex
	calls []Call
	holds map[string]*Hold
}

// New returns a server that listens nowhere yet.
func New(options Options) *Server {
	if options.Revision == "" {
		options.Revision = NewRevision
	}
	s := &Server{options: options, holds: map[string]*Hold{}}
	s.sdk = mcp.NewServer(&mcp.Implementation{Name: "mock", Version: "1"}, &mcp.ServerOptions{
		SupportedProtocolVersions: []string{options.Revision},
		Capabilities:              &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: true}},
		PageSize:                  100,
	})
	s.sdk.AddReceivingMiddleware(s.record)
	stateless := options.Revision >= NewRevision
	s.handler = mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s.sdk },
		&mcp.StreamableHTTPOptions{Stateless: stateless, PropagateRequestCancellation: stateless, JSONResponse: options.JSON})
	if !options.Empty {
		s.addStandardTools()
	}
	return s
}

// Start serves on a loopback port until the test ends.
func Start(t interface{ Cleanup(func()) }, options Options) *Server {
	s := New(options)
	listener := httptest.NewUnstartedServer(s)
	listener.Start()
	s.URL = listener.URL + "/mcp"
	t.Cleanup(func() {
		s.releaseAll()
		_ = listener.Config.Close() // Unlike the listener's Close, it does not wait for open streams.
	})
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.options.Token != "" && r.Header.Get("Authorization") != "Bearer "+s.options.Token {
		w.Header().Set("WWW-Authenticate", `Bearer error="invalid_token"`)
		http.Error(w, "invalid token: "+r.Header.Get("Authorization"), http.StatusUnauthorized)
		return
	}
	s.handler.ServeHTTP(w, r)
}

// SDK is the server underneath, for stdio, middleware and handlers that need all of the protocol.
func (s *Server) SDK() *mcp.Server { return s.sdk }

// Calls returns the calls of one tool so far, or with "" those of all.
func (s *Server) Calls(tool string) []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.calls), func(call Call) bool { return tool != "" && call.Tool != tool })
}

// Hold keeps the calls of a tool open.
type Hold struct {
	// Arrived yields each call once it is recorded and held.
	Arrived <-chan Call
	// Release lets the held calls, and all later ones, go on.
	Release func()

	arrived  chan<- Call
	released <-chan struct{}
}

// Hold stops each call of a tool on arrival, until it is released or the client cancels it.
func (s *Server) Hold(tool string) *Hold {
	arrived, released := make(chan Call, 1024), make(chan struct{})
	hold := &Hold{Arrived: arrived, Release: sync.OnceFunc(func() { close(released) }), arrived: arrived, released: released}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.holds[tool] = hold
	return hold
}

func (s *Server) releaseAll() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, hold := range s.holds {
		hold.Release()
	}
}

func (s *Server) record(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		params, isCall := req.GetParams().(*mcp.CallToolParamsRaw)
		if !isCall {
			return next(ctx, method, req)
		}
		call := Call{Tool: params.Name, Arguments: params.Arguments, Answers: params.InputResponses}
		s.mu.Lock()
		if !s.options.Forget {
			s.calls = append(s.calls, call)
		}
		hold := s.holds[call.Tool]
		s.mu.Unlock()
		if hold != nil {
			select {
			case hold.arrived <- call:
			default: // Nobody is counting.
			}
			select {
			case <-hold.released:
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}
		return next(ctx, method, req)
	}
}
