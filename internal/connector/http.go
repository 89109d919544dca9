package connector

import (
	"bytes"
	"context"
	"errors"
	"io"
	"mime"
	"net"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	maxRedirects = 3
	// newsTimeout is how long the stream of a server's news may take to begin. Behind a proxy that buffers, it never does.
	newsTimeout = 3 * time.Second
)

// endpoint is the route to a server on Streamable HTTP.
type endpoint struct {
	url         string
	credentials credentials
	hide        *hider
	userAgent   string
	network     http.RoundTripper
	// own is the network, if no other endpoint uses it.
	own *http.Transport
}

// newTransport is for the addresses that the operator gives.
func newTransport() *http.Transport {
	return &http.Transport{
		Proxy:                  http.ProxyFromEnvironment,
		DialContext:            (&net.Dialer{Timeout: connectTimeout}).DialContext,
		ForceAttemptHTTP2:      true,
		MaxIdleConnsPerHost:    64,
		IdleConnTimeout:        90 * time.Second,
		TLSHandshakeTimeout:    connectTimeout,
		MaxResponseHeaderBytes: 256 << 10,
		HTTP2:                  &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
	}
}

func (e *endpoint) close() {
	if e.own != nil {
		e.own.CloseIdleConnections()
	}
}

func (e *endpoint) transport(interrupted func(broke bool)) mcp.Transport {
	c := &courier{endpoint: e, interrupted: interrupted}
	return &mcp.StreamableClientTransport{
		Endpoint:   e.url,
		HTTPClient: &http.Client{Transport: c, CheckRedirect: c.checkRedirect},
		// Above our own cap, which fails one call where the SDK's would fail the session.
		MaxEventSize: maxAnswerBytes + 1<<20,
	}
}

// courier carries one session's requests. It turns bad answers into errors of the one request,
// where the SDK would end the session, and with it other people's calls.
type courier struct {
	*endpoint
	interrupted func(broke bool)
	// moved is where the handshake was redirected to.
	moved atomic.Pointer[url.URL]
	// listening says that the session's GET stream has been asked for before.
	listening atomic.Bool
}

// checkRedirect follows such redirects as /mcp to /mcp/. The token never leaves its origin.
func (c *courier) checkRedirect(req *http.Request, via []*http.Request) error {
	if first := via[0]; len(via) > maxRedirects || req.Method != first.Method || req.URL.Scheme != first.URL.Scheme || req.URL.Host != first.URL.Host {
		return &statusError{code: req.Response.StatusCode}
	}
	c.moved.Store(req.URL)
	return nil
}

func (c *courier) RoundTrip(req *http.Request) (*http.Response, error) {
	req = req.Clone(req.Context())
	if moved := c.moved.Load(); moved != nil {
		req.URL = moved
	}
	req.Header.Set("User-Agent", c.userAgent)
	tracked := deliveryOf(req.Context())
	if tracked == nil && req.Method == http.MethodGet || req.Header.Get("Mcp-Method") == "subscriptions/listen" {
		return c.listen(req), nil
	}
	resp, err := c.authorized(req, tracked)
	if err != nil {
		return nil, err
	}
	mediaType, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	switch redirected := resp.StatusCode/100 == 3 && resp.Header.Get("Location") != ""; {
	case redirected && tracked == nil:
		return resp, nil
	case resp.StatusCode/100 != 2:
		defer resp.Body.Close()
		return nil, readStatus(req, resp)
	case mediaType == "application/json" && resp.StatusCode == http.StatusOK && tracked != nil:
		return readWhole(resp)
	}
	resp.Body = &stream{ReadCloser: http.MaxBytesReader(nil, resp.Body, maxAnswerBytes), ended: func(err error) {
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge && tracked != nil {
			tracked.abort(errTooLarge)
		}
	}}
	return resp, nil
}

func readWhole(resp *http.Response) (*http.Response, error) {
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswerBytes+1))
	if err != nil {
		return nil, err
	}
	if len(body) > maxAnswerBytes {
		return nil, errTooLarge
	}
	// The SDK would wait for ever for an answer that does not name its request.
	message, _ := jsonrpc.DecodeMessage(body)
	if response, isResponse := message.(*jsonrpc.Response); !isResponse || !isOurs(response.ID) {
		return nil, errUnreadable
	}
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return resp, nil
}

// listen opens the stream on which a server tells of changes. A session works without one.
func (c *courier) listen(req *http.Request) *http.Response {
	first := !c.listening.Swap(true)
	ctx, cancel := context.WithCancel(req.Context())
	timer := time.AfterFunc(newsTimeout, cancel)
	resp, err := c.authorized(req.WithContext(ctx), nil)
	timer.Stop()
	if err == nil && resp.StatusCode == http.StatusOK {
		resp.Body = &stream{ReadCloser: resp.Body, closed: cancel, ended: func(err error) { c.interrupted(!errors.Is(err, io.EOF)) }}
		return resp
	}
	if err == nil {
		_ = resp.Body.Close() // Its status is all that matters.
	}
	cancel()
	if !first {
		c.interrupted(true)
	}
	return &http.Response{StatusCode: http.StatusMethodNotAllowed, Header: http.Header{}, Body: http.NoBody, Request: req}
}

// watchedBody knows whether a request can have arrived: a body that nobody has read has not.
type watchedBody struct {
	io.ReadCloser
	sent *atomic.Bool

	// mu guards read and sealed.
	mu           sync.Mutex
	read, sealed bool
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.sealed {
		return 0, http.ErrBodyReadAfterClose
	}
	b.read = true
	b.sent.Store(true)
	return b.ReadCloser.Read(p)
}

// seal keeps an unread body unread, since net/http may go on writing after it has reported an error.
func (b *watchedBody) seal() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.sealed = !b.read
}

// stream is a response's body that tells how it ended.
type stream struct {
	io.ReadCloser
	ended  func(error)
	closed func()
}

func (s *stream) Read(p []byte) (int, error) {
	n, err := s.ReadCloser.Read(p)
	if err != nil {
		s.ended(err)
	}
	return n, err
}

func (s *stream) Close() error {
	if s.closed != nil {
		defer s.closed()
	}
	return s.ReadCloser.Close()
}
