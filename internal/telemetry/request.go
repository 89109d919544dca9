package telemetry

import (
	"cmp"
	"crypto/rand"
	"log/slog"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/prometheus/client_golang/prometheus"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
)

const requestIDHeader = "X-Request-Id"

var (
	requests        = counter("http_requests_total", "HTTP requests that have ended.", "route", "status")
	requestDuration = histogram("http_request_duration_seconds", "How long HTTP requests took, event streams aside.", prometheus.DefBuckets, "route")
	openRequests    = metric.NewGauge(prometheus.GaugeOpts{Name: "planchat_http_open_requests", Help: "HTTP requests in progress, most of them event streams."})

	plainID     = regexp.MustCompile(`^[\w-]{8,64}$`)
	knownMethod = regexp.MustCompile(`^(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)$`)
)

// Requests gives each request of a chi router an id, a span, a count and a line in the log.
// They name the route and never the URL, whose query may hold a search, a code or a signature.
func Requests(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id := r.Header.Get(requestIDHeader) // A proxy's id joins its log to ours.
		if !plainID.MatchString(id) {
			id = rand.Text()
		}
		w.Header().Set(requestIDHeader, id)
		ctx := Tag(r.Context(), slog.String("request_id", id))
		if provider.Load() != nil {
			ctx = propagation.TraceContext{}.Extract(ctx, propagation.HeaderCarrier(r.Header))
		}
		ctx, span := startSpan(ctx, "request", trace.SpanKindServer, attribute.String("planchat.request_id", id))
		response, began := middleware.NewWrapResponseWriter(w, r.ProtoMajor), time.Now()
		openRequests.Inc()
		defer openRequests.Dec()

		next.ServeHTTP(response, r.WithContext(ctx))

		route, status, took := routeOf(r), cmp.Or(response.Status(), http.StatusOK), time.Since(began)
		requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
		if !strings.HasPrefix(w.Header().Get("Content-Type"), "text/event-stream") {
			requestDuration.WithLabelValues(route).Observe(took.Seconds())
		}
		slog.DebugContext(ctx, "request", "route", route, "status", status, "duration_ms", took.Milliseconds())
		failure := ""
		if status >= http.StatusInternalServerError {
			failure = strconv.Itoa(status)
		}
		span.SetName(route)
		endSpan(span, failure, attribute.Int("http.response.status_code", status))
	})
}

func routeOf(r *http.Request) string {
	pattern := chi.RouteContext(r.Context()).RoutePattern()
	if pattern == "" || !knownMethod.MatchString(r.Method) {
		return "other"
	}
	return r.Method + " " + pattern
}
