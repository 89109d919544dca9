package api

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-chi/chi/v5"

	"planchat/internal/database"
	"planchat/internal/problem"
)

// huma takes these two settings only as package variables.
func init() {
	huma.NewError = requestProblem
	huma.DefaultArrayNullable = false
}

var (
	errNoRoute    = problem.Missing("route")
	errAdminsOnly = problem.New(problem.Forbidden, "admins_only", "Only an admin can do this.")
)

var statusOf = map[problem.Kind]int{
	problem.Invalid:         http.StatusUnprocessableEntity,
	problem.Unauthenticated: http.StatusUnauthorized,
	problem.Forbidden:       http.StatusForbidden,
	problem.NotFound:        http.StatusNotFound,
	problem.Conflict:        http.StatusConflict,
	problem.TooLarge:        http.StatusRequestEntityTooLarge,
	problem.TooMany:         http.StatusTooManyRequests,
	problem.Upstream:        http.StatusBadGateway,
}

// Problem is every error answer, as in RFC 9457.
type Problem struct {
	Status int          `json:"status"`
	Title  string       `json:"title"`
	Detail string       `json:"detail" doc:"What happened, in English."`
	Code   string       `json:"code" doc:"Stable, for programs and translations."`
	Errors []FieldError `json:"errors,omitempty"`

	headers http.Header
}

// FieldError is one thing that is wrong with a request. It never repeats the value, which may be a secret.
type FieldError struct {
	Location string `json:"location" example:"body.text"`
	Message  string `json:"message"`
}

func (p *Problem) Error() string { return p.Detail }

// GetStatus implements [huma.StatusError].
func (p *Problem) GetStatus() int { return p.Status }

// GetHeaders implements [huma.HeadersError].
func (p *Problem) GetHeaders() http.Header { return p.headers }

// ContentType implements [huma.ContentTypeFilter].
func (*Problem) ContentType(string) string { return "application/problem+json" }

func newProblem(status int, code, detail string) *Problem {
	return &Problem{Status: status, Title: http.StatusText(status), Code: code, Detail: detail, headers: http.Header{}}
}

// asProblem shows a user only what was meant for them. Any other cause goes to the log.
func asProblem(ctx context.Context, action string, err error) *Problem {
	if known, ok := problem.As(err); ok {
		p := newProblem(statusOf[known.Kind], known.Code, known.Message)
		if with, ok := errors.AsType[huma.HeadersError](err); ok {
			p.headers = with.GetHeaders()
		}
		if known.RetryAfter > 0 {
			p.headers.Set("Retry-After", strconv.Itoa(int(math.Ceil(known.RetryAfter.Seconds()))))
		}
		if known.Kind == problem.Unauthenticated {
			p.headers.Set("WWW-Authenticate", "Bearer")
		}
		return p
	}
	if ctx.Err() == nil {
		slog.ErrorContext(ctx, "a request failed", "action", action, "error", err)
	}
	if database.IsOutage(err) {
		return newProblem(http.StatusServiceUnavailable, "unavailable", "The database can't be reached. Try again in a moment.")
	}
	return newProblem(http.StatusInternalServerError, "internal", "Something went wrong on the server. Its log has the cause.")
}

// requestProblem describes a request that huma could not read, or that does not fit its schema.
func requestProblem(status int, message string, causes ...error) huma.StatusError {
	if status == http.StatusRequestEntityTooLarge {
		return newProblem(status, errTooLarge.Code, errTooLarge.Message)
	}
	p := newProblem(status, "request_invalid", message)
	var sentences []string
	for _, cause := range causes {
		if field, ok := errors.AsType[*huma.ErrorDetail](cause); ok && len(p.Errors) < 10 {
			p.Errors = append(p.Errors, FieldError{field.Location, field.Message})
			sentences = append(sentences, field.Location+": "+field.Message)
		}
	}
	if len(sentences) > 0 {
		p.Detail = "The request is not valid (" + strings.Join(sentences, "; ") + ")."
	}
	return p
}

// refuseMethod names the methods that a route does take.
func refuseMethod(routes chi.Routes) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		allowed := strings.Join(slices.DeleteFunc([]string{get, post, put, patch, remove}, func(method string) bool {
			return !routes.Match(chi.NewRouteContext(), method, strings.TrimPrefix(r.URL.Path, basePath))
		}), ", ")
		w.Header().Set("Allow", allowed)
		newProblem(http.StatusMethodNotAllowed, "method_not_allowed", "This route takes only "+allowed+".").write(w)
	}
}

func writeProblem(w http.ResponseWriter, r *http.Request, err error) {
	asProblem(r.Context(), r.Method+" "+r.URL.Path, err).write(w)
}

func (p *Problem) write(w http.ResponseWriter) {
	for name, values := range p.headers {
		w.Header()[name] = values
	}
	w.Header().Set("Content-Type", p.ContentType(""))
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p) // It fails only if the client has left.
}
