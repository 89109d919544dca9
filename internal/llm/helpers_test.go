package llm_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"planchat/internal/llm"
)

const (
	apiKey = "sk-test-0123456789"
	stop   = `{"choices":[{"delta":{},"finish_reason":"stop"}]}`
)

var hello = llm.Request{Messages: []llm.Message{{Role: llm.RoleUser, Text: "Hello"}}}

func clientOf(t testing.TB, handler http.Handler) *llm.Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	transport := llm.NewTransport()
	t.Cleanup(transport.CloseIdleConnections)
	return &llm.Client{Transport: transport, Provider: "test", BaseURL: server.URL + "/v1", APIKey: apiKey, RetryDelay: time.Millisecond}
}

// answering sends the same bytes for every request.
func answering(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

// canned is a transport that needs no server, for tests that make many calls.
type canned func(*http.Request) io.Reader

func (c canned) RoundTrip(req *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(c(req))}, nil
}

func events(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

func delta(members string) string { return `{"choices":[{"delta":{` + members + `}}]}` }

func content(text string) string { return delta(`"content":` + toJSON(text)) }

func toJSON(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

// ask also checks that the deltas add up to the response.
func ask(t *testing.T, client *llm.Client, req llm.Request) (llm.Response, error) {
	t.Helper()
	joined := map[bool]*strings.Builder{false: {}, true: {}}
	response, err := client.Stream(t.Context(), "scripted", req, func(delta llm.Delta) {
		if delta.Text == "" {
			t.Errorf("got an empty delta")
		}
		joined[delta.Reasoning].WriteString(delta.Text)
	})
	if joined[false].String() != response.Text || joined[true].String() != response.Reasoning {
		t.Errorf("the deltas give %.200q and %.200q, but the response has %.200q and %.200q", joined[false], joined[true], response.Text, response.Reasoning)
	}
	return response, err
}

func wantFailure(t *testing.T, err error, code, words string, retryable bool) {
	t.Helper()
	failure, ok := errors.AsType[*llm.Error](err)
	if !ok || failure.Code != code || !strings.Contains(failure.Message, words) || failure.Retryable != retryable {
		t.Errorf("error = %#v, want code %s, the words %q and Retryable %v", err, code, words, retryable)
	}
}
