package api

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"
)

const checkTimeout = 2 * time.Second

// Health lists what a turn needs.
type Health []Check

// Check is one thing that a turn needs.
type Check struct {
	ID   string
	Name string
	Run  func(context.Context) error
}

// Handler serves /healthz and /readyz alone.
func (h Health) Handler() http.Handler {
	router := chi.NewRouter()
	h.mount(router)
	return router
}

func (h Health) mount(router chi.Router) {
	router.With(noStore).HandleFunc("/healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	router.With(noStore).HandleFunc("/readyz", h.serveReady)
}

// serveReady names only the part that is missing, since anyone may ask.
func (h Health) serveReady(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), checkTimeout)
	defer cancel()
	for _, check := range h {
		if err := check.Run(ctx); err != nil {
			slog.DebugContext(ctx, "not ready", "check", check.Name, "error", err)
			http.Error(w, "waiting for "+check.Name, http.StatusServiceUnavailable)
			return
		}
	}
	fmt.Fprintln(w, "ok")
}
