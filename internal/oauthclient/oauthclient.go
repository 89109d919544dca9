// Package oauthclient is the client's side of MCP's OAuth. It keeps nothing: each step returns what the next one needs.
//
// The SDK's own client holds a flow in one goroutine, and its discovery refuses the private addresses that an operator can allow.
// Errors are problems, and never quote an answer, which may hold a secret.
package oauthclient

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"planchat/internal/problem"
)

const (
	// RequestTimeout bounds each request, its answer included.
	RequestTimeout = 15 * time.Second
	maxAnswerBytes = 1 << 20
	maxRedirects   = 5
	maxURLBytes    = 4 << 10
)

// The problems that callers tell apart.
var (
	ErrNotOffered   = problem.New(problem.Invalid, "oauth_not_offered", "The server names no authorization server, so it does not seem to use OAuth.")
	ErrClientNeeded = problem.New(problem.Invalid, "oauth_client_needed", "The authorization server does not register clients by itself. Register one there, and enter its client ID.")
	// ErrRefused means that a code or a refresh token is dead.
	ErrRefused       = problem.New(problem.Upstream, "oauth_refused", "The authorization server refused to give out a token.")
	ErrClientRefused = problem.New(problem.Upstream, "oauth_client_refused", "The authorization server refused planchat's client ID or secret.")

	errUnreachable = problem.New(problem.Upstream, "oauth_unreachable", "The server or its authorization server can't be reached, or has failed.")
)

func invalid(format string, args ...any) error {
	return problem.New(problem.Upstream, "oauth_invalid", "The server's OAuth can't be used: "+format+".", args...)
}

// Network is the way to a server and to all that it names.
type Network struct {
	Transport http.RoundTripper
	// Check refuses an address that must not be used, by planchat or by the browser.
	Check func(context.Context, *url.URL) error
}

// checked parses an address that a server has named.
func (n Network) checked(ctx context.Context, what, address string) (*url.URL, error) {
	parsed, err := url.Parse(address)
	if err != nil || len(address) > maxURLBytes || parsed.Scheme != "https" && parsed.Scheme != "http" || parsed.Hostname() == "" || parsed.User != nil {
		return nil, invalid("its %s is not a plain http or https address", what)
	}
	return parsed, n.Check(ctx, parsed)
}

// answer is a response whose body has been read.
type answer struct {
	status int
	header http.Header
	body   []byte
}

func (a answer) decodes(into any) bool { return json.Unmarshal(a.body, into) == nil }

// send follows the redirects of a GET, which carries nothing secret. Any other request stays where it was sent.
func (n Network) send(ctx context.Context, method, address string, header http.Header, body string) (answer, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(body))
	if err != nil {
		return answer{}, invalid("one of its addresses is not valid")
	}
	request.Header = http.Header{"Accept": {"application/json"}, "User-Agent": {"planchat"}}
	for name, values := range header {
		request.Header[name] = values
	}
	client := http.Client{Transport: n.Transport, Timeout: RequestTimeout, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		// The probe has no credentials, and may go from /mcp to /mcp/.
		probing := header.Get("Mcp-Method") != "" && next.Method == method && next.URL.Host == request.URL.Host
		if method != http.MethodGet && !probing || len(via) > maxRedirects {
			return http.ErrUseLastResponse
		}
		return n.Check(ctx, next.URL)
	}}
	response, err := client.Do(request)
	if err != nil {
		return answer{}, unreachable(ctx, request.URL, err)
	}
	defer response.Body.Close()
	got := answer{status: response.StatusCode, header: response.Header}
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		return got, nil // It need never end.
	}
	if got.body, err = io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes+1)); err != nil {
		return got, unreachable(ctx, request.URL, err)
	}
	if len(got.body) > maxAnswerBytes {
		return got, invalid("one of its answers is larger than %d MB", maxAnswerBytes>>20)
	}
	return got, nil
}

// unreachable logs the host alone, since a path or a query can hold a key.
func unreachable(ctx context.Context, address *url.URL, err error) error {
	if refusal, refused := problem.As(err); refused {
		return refusal
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	slog.WarnContext(ctx, "An OAuth request failed", "host", address.Host, "error", err)
	return errUnreachable
}
