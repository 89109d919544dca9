// Package apiclient is the API as an outside program sees it, for tests. It shares no types with the server.
//
// A method fails the test if the server does not answer with success, unless it returns the [Response].
package apiclient

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/cookiejar"
	"testing"
	"time"
)

// Patience bounds every wait, so that a hang names itself. No test should come near it.
const Patience = 90 * time.Second

// JSON is a request's body.
type JSON = map[string]any

// Client is one user, or a visitor. It keeps cookies, as a browser does.
type Client struct {
	T testing.TB
	// URL is the server's root.
	URL string
	// Header goes with every request.
	Header http.Header
	HTTP   *http.Client
}

// New returns a client that sends token, if there is one.
func New(t testing.TB, url, token string) *Client {
	jar, _ := cookiejar.New(nil) // It never fails.
	transport := &http.Transport{ExpectContinueTimeout: Patience}
	t.Cleanup(transport.CloseIdleConnections)
	c := &Client{T: t, URL: url, Header: http.Header{}, HTTP: &http.Client{Jar: jar, Transport: transport}}
	if token != "" {
		c.Header.Set("Authorization", "Bearer "+token)
	}
	return c
}

// At returns the same user at another server.
func (c *Client) At(url string) *Client {
	other := *c
	other.URL, other.Header = url, c.Header.Clone()
	return &other
}

// With returns the same client with one more header.
func (c *Client) With(name, value string) *Client {
	other := c.At(c.URL)
	other.Header.Set(name, value)
	return other
}

// Response is a whole answer.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// Code is a problem's code, or "" for any other answer.
func (r Response) Code() string {
	var problem struct{ Code string }
	_ = json.Unmarshal(r.Body, &problem) // Not every answer is JSON.
	return problem.Code
}

// Do sends a request to a path under /api/v1. A body that is an [io.Reader] goes as it is, any other as JSON.
func (c *Client) Do(method, path string, body any) Response {
	c.T.Helper()
	return c.DoAtRoot(method, "/api/v1"+path, body)
}

// DoAtRoot is [Client.Do] for any path.
func (c *Client) DoAtRoot(method, path string, body any) Response {
	c.T.Helper()
	limited := *c.HTTP
	limited.Timeout = Patience
	response, err := limited.Do(c.request(method, path, body))
	if err != nil {
		c.T.Fatalf("%s %s: %v", method, path, err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		c.T.Fatalf("%s %s: %v", method, path, err)
	}
	return Response{response.StatusCode, response.Header, content}
}

func (c *Client) request(method, path string, body any) *http.Request {
	c.T.Helper()
	content, isRaw := body.(io.Reader)
	if !isRaw && body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			c.T.Fatal(err)
		}
		content = bytes.NewReader(encoded)
	}
	request, err := http.NewRequestWithContext(c.T.Context(), method, c.URL+path, content)
	if err != nil {
		c.T.Fatal(err)
	}
	request.Header, request.Host = c.Header.Clone(), c.Header.Get("Host")
	if body != nil && request.Header.Get("Content-Type") == "" {
		request.Header.Set("Content-Type", "application/json")
	}
	return request
}

// Must sends a request that has to succeed, and reads the answer into result unless that is nil.
func (c *Client) Must(method, path string, body, result any) {
	c.T.Helper()
	response := c.Do(method, path, body)
	if response.Status >= http.StatusMultipleChoices {
		c.T.Fatalf("%s %s = %d %s", method, path, response.Status, response.Body)
	}
	if result != nil {
		if err := json.Unmarshal(response.Body, result); err != nil {
			c.T.Fatalf("%s %s: %v in %s", method, path, err, response.Body)
		}
	}
}

// Refused sends a request that has to fail with this status and code.
func (c *Client) Refused(status int, code, method, path string, body any) Response {
	c.T.Helper()
	response := c.Do(method, path, body)
	if response.Status != status || response.Code() != code {
		c.T.Errorf("%s %s = %d %.300s, want %d %s", method, path, response.Status, response.Body, status, code)
	}
	return response
}

// List is a page of a list.
type List[T any] struct {
	Items      []T
	NextCursor *string `json:"next_cursor"`
}

// Get reads what is at path.
func Get[T any](c *Client, path string) (result T) {
	c.T.Helper()
	c.Must(http.MethodGet, path, nil, &result)
	return result
}
