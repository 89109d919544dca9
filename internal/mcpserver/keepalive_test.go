package mcpserver

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestASlowCallIsKeptAlive(t *testing.T) {
	for revision, meta := range map[string]string{
		"2025-11-25":      `{}`,
		statelessRevision: `{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`,
	} {
		synctest.Test(t, func(t *testing.T) {
			server := mcp.NewServer(&mcp.Implementation{Name: "test"}, nil)
			server.AddTool(&mcp.Tool{Name: "slow", InputSchema: map[string]any{"type": "object"}}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				time.Sleep(70 * time.Second) // The clock is simulated.
				return failure("At last."), nil
			})
			request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/mcp",
				strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"slow","_meta":`+meta+`}}`))
			request.Header = http.Header{
				"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
				"Mcp-Protocol-Version": {revision}, "Mcp-Method": {"tools/call"}, "Mcp-Name": {"slow"},
			}
			response := httptest.NewRecorder()
			new(Server).transport(server)(response, request, Client{})
			got, contentType := response.Body.String(), response.Result().Header.Get("Content-Type")
			if !strings.HasPrefix(got, strings.Repeat(": ping\n\n", 3)) || !strings.Contains(got, "At last.") || contentType != "text/event-stream" {
				t.Errorf("%s: got %q as %s, want three pings and the result", revision, got, contentType)
			}
		})
	}
}

func TestOnlyAStreamThatHasBegunIsKeptAlive(t *testing.T) {
	for contentType, want := range map[string]string{
		"text/event-stream": "data: question\n\n: ping\n\n: ping\n\ndata: result\n\n",
		"application/json":  "data: question\n\ndata: result\n\n",
	} {
		synctest.Test(t, func(t *testing.T) {
			response := httptest.NewRecorder()
			w, stop := keepAlive(t.Context(), response)
			w.Header().Set("Content-Type", contentType)
			for _, event := range []string{"question", "result"} {
				time.Sleep(45 * time.Second) // The clock is simulated.
				fmt.Fprintf(w, "data: %s\n\n", event)
			}
			err := http.NewResponseController(w).Flush()
			stop()
			if got := response.Body.String(); got != want || err != nil {
				t.Errorf("%s: got %q and %v, want %q", contentType, got, err, want)
			}
		})
	}
}
