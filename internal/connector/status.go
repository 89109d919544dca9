package connector

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

const maxErrorBytes = 64 << 10

// refusals are the statuses that turn a request away before it reaches a tool.
var refusals = []int{
	http.StatusMovedPermanently, http.StatusTemporaryRedirect, http.StatusPermanentRedirect,
	http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed,
	http.StatusRequestEntityTooLarge, http.StatusTooManyRequests,
}

// statusError is an HTTP status other than success.
type statusError struct {
	code int
	// answer is the JSON-RPC error in the body, if it names our request.
	answer *jsonrpc.Error
	// sessionGone says that the server does not know the session, as after its restart.
	sessionGone bool
	// resuming says that the request only asked for the rest of an answer, so the call itself had arrived.
	resuming bool
}

func readStatus(req *http.Request, resp *http.Response) *statusError {
	status := &statusError{code: resp.StatusCode, resuming: req.Method != http.MethodPost}
	body, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBytes)) // The status stands without it.
	message, _ := jsonrpc.DecodeMessage(body)
	if response, isResponse := message.(*jsonrpc.Response); isResponse && isOurs(response.ID) {
		status.answer, _ = errors.AsType[*jsonrpc.Error](response.Error)
	}
	// The protocol says 404, and many servers say 400.
	if req.Header.Get("Mcp-Session-Id") != "" && (status.code == http.StatusNotFound || status.code == http.StatusBadRequest && status.answer == nil) {
		status.sessionGone, status.answer = true, nil
	}
	return status
}

// isOurs reports whether an id is of the kind that the SDK gives its requests.
func isOurs(id jsonrpc.ID) bool {
	_, isNumber := id.Raw().(int64)
	return isNumber
}

func (e *statusError) Error() string { return fmt.Sprintf("HTTP status %d", e.code) }

// refused reports whether the call is certain not to have begun.
func (e *statusError) refused() bool {
	return !e.resuming && (e.sessionGone || slices.Contains(refusals, e.code))
}

// doubtsSession reports whether the server may have moved, or changed its revision, since the handshake.
func (e *statusError) doubtsSession() bool {
	return e.code/100 == 3 || e.code == http.StatusBadRequest || e.code == http.StatusNotFound
}

func (e *statusError) fault() *faultError {
	switch {
	case e.code == http.StatusUnauthorized || e.code == http.StatusForbidden:
		return errCredentials
	case e.code == http.StatusTooManyRequests:
		return errBusy
	case e.code/100 == 3:
		return fault("service_failed", "redirects to another address. Whoever set it up can enter that one.")
	default:
		return fault("service_failed", "answered with HTTP status %d (%s).", e.code, http.StatusText(e.code))
	}
}
