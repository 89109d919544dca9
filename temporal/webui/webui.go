// Package webui serves Temporal's own web UI, read-only and for planchat's namespace alone.
//
// It checks no caller: mount it behind a check for admins. Only cmd/planchat imports it, which spares tests its build.
package webui

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzhttp"
	"github.com/labstack/echo/v4"
	uiconfig "github.com/temporalio/ui-server/v2/server/config"
	"github.com/temporalio/ui-server/v2/server/route"
	"github.com/temporalio/ui-server/v2/ui"

	"planchat/internal/config"
)

const prefix = "/temporal"

var (
	ownPolicy    = regexp.MustCompile(`<meta http-equiv="content-security-policy"[^>]*>`)
	inlineScript = regexp.MustCompile(`(?s)<script>(.*?)</script>`)
)

// New returns the handler for GET /temporal/. It costs nothing until it is first asked.
func New(cfg config.Config) http.Handler {
	built := sync.OnceValues(func() (http.Handler, error) { return build(cfg) })
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler, err := built()
		if err != nil {
			slog.ErrorContext(r.Context(), "could not start the Temporal UI", "error", err)
			http.Error(w, "The Temporal UI could not start. The server's log has the cause.", http.StatusInternalServerError)
			return
		}
		handler.ServeHTTP(w, r)
	})
}

func build(cfg config.Config) (http.Handler, error) {
	api, err := newAPI(cfg)
	if err != nil {
		return nil, err
	}
	pages, err := newPages()
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /api/", api)
	mux.Handle("GET /render", api)
	mux.Handle("GET /", pages)
	return gzhttp.GzipHandler(http.StripPrefix(prefix, mux)), nil
}

// newAPI passes reads on to Temporal, under planchat's credentials and with none of the caller's headers.
func newAPI(cfg config.Config) (http.Handler, error) {
	settings := &uiconfig.Config{
		TemporalGRPCAddress: cfg.Temporal.Address, DefaultNamespace: cfg.Temporal.Namespace,
		DisableWriteActions: true, StartWorkflowDisabled: true, BatchActionsDisabled: true, HideWorkflowQueryErrors: true, DisableNewsFetch: true,
	}
	if cfg.Temporal.TLS {
		host, _, _ := net.SplitHostPort(cfg.Temporal.Address) // The config has checked it.
		settings.TLS = uiconfig.TLS{EnableHostVerification: true, ServerName: host}
	}
	provider, err := uiconfig.NewConfigProviderWithRefresh(settings)
	if err != nil {
		return nil, err
	}
	routes := echo.New()
	route.SetRenderRoute(routes, "/") // The app shows Markdown in frames, under a policy that runs no script.
	if err := route.SetAPIRoutes(routes, provider, nil); err != nil {
		return nil, err
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if rest, scoped := strings.CutPrefix(r.URL.EscapedPath(), "/api/v1/namespaces/"); scoped {
			if namespace, _, _ := strings.Cut(rest, "/"); namespace != url.PathEscape(cfg.Temporal.Namespace) {
				http.NotFound(w, r)
				return
			}
		}
		r = r.Clone(r.Context())
		r.Header = http.Header{}
		if key := cfg.Secrets.TemporalAPIKey; key != "" {
			r.Header.Set("Authorization", "Bearer "+key)
			r.Header.Set("Grpc-Metadata-Temporal-Namespace", cfg.Temporal.Namespace)
		}
		w.Header().Set("Cache-Control", "no-store")
		routes.ServeHTTP(w, r)
	}), nil
}

// newPages serves the app's files. Temporal's own route would drop the page's policy under a path prefix.
func newPages() (http.Handler, error) {
	files, err := ui.Assets()
	if err == nil {
		files, err = fs.Sub(files, "local")
	}
	if err != nil {
		return nil, err
	}
	written, err := fs.ReadFile(files, "index.html")
	if err != nil {
		return nil, err
	}
	index := strings.NewReplacer(
		`base: ""`, `base: "`+prefix+`"`, `"/_app/`, `"`+prefix+`/_app/`, `</head>`, `<link rel="icon" href="`+prefix+`/favicon.ico"></head>`,
	).Replace(ownPolicy.ReplaceAllString(string(written), ""))
	scripts := "script-src 'self'"
	for _, script := range inlineScript.FindAllStringSubmatch(index, -1) {
		hash := sha256.Sum256([]byte(script[1]))
		scripts += fmt.Sprintf(" 'sha256-%s'", base64.StdEncoding.EncodeToString(hash[:]))
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if file, err := fs.Stat(files, strings.TrimPrefix(r.URL.Path, "/")); err == nil && !file.IsDir() {
			if strings.HasPrefix(r.URL.Path, "/_app/immutable/") {
				w.Header().Set("Cache-Control", "private, max-age=31536000, immutable")
			}
			http.FileServerFS(files).ServeHTTP(w, r)
			return
		}
		header := w.Header()
		header.Set("Content-Security-Policy", strings.Replace(header.Get("Content-Security-Policy"), "script-src 'self'", scripts, 1))
		header.Set("Content-Type", "text/html; charset=utf-8")
		header.Set("Cache-Control", "no-store")
		fmt.Fprint(w, index)
	}), nil
}
