package connector

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/cleantext"
	"planchat/internal/problem"
	"planchat/internal/tool"
)

// Each message goes on from the service's name, which explain puts before it.
var (
	errUnreachable  = fault("service_unreachable", "can't be reached.")
	errSilent       = fault("service_timeout", "did not answer in time.")
	errBroke        = fault("service_interrupted", "broke off before it answered.")
	errCredentials  = fault("service_unauthorized", "refused planchat's credentials. Whoever set it up can check them.")
	errGuarded      = fault(errNotAllowed.Code, "is not at a public https address, or one that the operator allows.")
	errBusy         = fault("service_busy", "is busy. Try again later.")
	errUnreadable   = fault("service_unreadable", "sent an answer that is not valid MCP.")
	errTooLarge     = fault("service_answer_too_large", "sent an answer of more than %d MB. Ask it for less at once.", maxAnswerBytes>>20)
	errTooManyTools = fault("service_too_many_tools", "lists more than %d tools, or their descriptions and schemas are too large.", maxTools)
	errChanged      = fault("tool_changed", "has changed or withdrawn this tool. List its tools again.")
	errNoStart      = fault("service_unreachable", "could not be started. An admin can find the reason in the log.")
	errClosed       = fault("service_closed", "is out of reach while planchat shuts down.")
)

// faultError is a problem that does not name its service yet.
type faultError struct{ problem *problem.Error }

func fault(code, format string, args ...any) *faultError {
	return &faultError{problem.New(problem.Upstream, code, format, args...)}
}

func (e *faultError) Error() string { return "the service " + e.problem.Message }

// explain logs a failure, and returns it in words that are fit for the user and the model.
// The cause stays out of them: it can hold an address or a secret.
func (s *service) explain(ctx context.Context, err error) error {
	if _, explained := problem.As(err); explained {
		return err
	}
	known, isFault := errors.AsType[*faultError](err)
	status, hasStatus := errors.AsType[*statusError](err)
	logged := s.hide.Replace(err.Error())
	switch said := serverError(err); {
	case isFault:
	case s.life.Err() != nil:
		known = errClosed
	case errors.Is(ctx.Err(), context.Canceled):
		return ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		known = errSilent
	case hasStatus:
		known = status.fault()
	case said != nil:
		known = fault("service_failed", "reported an error: %s", cleantext.Shorten(cleantext.Line(s.hide.Replace(said.Message)), 300))
		logged = forLog(said)
	default:
		known = errUnreachable
	}
	s.log.WarnContext(ctx, "A service failed", "error", cleantext.Shorten(logged, 1000))
	return problem.New(problem.Upstream, known.problem.Code, "The service %q %s", s.Name, known.problem.Message)
}

// forLog leaves out a service's words, which may quote the arguments.
func forLog(said *jsonrpc.Error) string { return fmt.Sprintf("JSON-RPC error %d", said.Code) }

// notSent marks an error as certain to have come before the call, and keeps its text.
type notSent struct{ error }

func (e notSent) Unwrap() []error { return []error{e.error, tool.ErrNotSent} }

// worthRepeating reports whether a new session could do better.
func worthRepeating(err error) bool {
	if status, found := errors.AsType[*statusError](err); found {
		return status.sessionGone || status.code >= http.StatusInternalServerError
	}
	_, isFault := errors.AsType[*faultError](err)
	_, explained := problem.As(err)
	return !isFault && !explained && !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, context.Canceled)
}

// serverError returns the JSON-RPC error with which the server answered, if it did.
// The SDK uses the same type for failures of its own, but wraps those more deeply.
func serverError(err error) *jsonrpc.Error {
	if status, found := errors.AsType[*statusError](err); found {
		return status.answer
	}
	if errors.Is(err, mcp.ErrConnectionClosed) {
		// The SDK takes the codes -32003 and -32004 for its own, whoever sent them, and keeps only the text.
		if _, text, found := strings.Cut(err.Error(), `": `); found && !strings.Contains(text, " is closing") {
			return &jsonrpc.Error{Message: text}
		}
		return nil
	}
	answer, _ := errors.Unwrap(err).(*jsonrpc.Error) //nolint:errorlint // The depth is what tells them apart.
	return answer
}

// refusal is our answer to a request of the server's that can't be met.
func refusal(format string, args ...any) error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf(format, args...)}
}
