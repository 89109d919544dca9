package connector

import (
	"context"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/config"
	"planchat/internal/tool"
)

const (
	// connectTimeout is for connecting, and again for listing the tools.
	connectTimeout = 10 * time.Second
	// maxAnswerBytes caps one answer of a server.
	maxAnswerBytes = 32 << 20
	maxProcesses   = 8
	maxSessions    = 256
)

// route is the way to a server.
type route interface {
	// transport prepares one session's way. It calls interrupted when news from the server may have been missed
	// though the SDK goes on, and says whether that is because the connection broke.
	transport(interrupted func(broke bool)) mcp.Transport
	// close returns once all that the route has started is gone.
	close()
}

// service is one MCP server.
type service struct {
	tool.Service
	app     config.App
	version string
	route   route
	pool    *pool
	catalog catalog
	hide    *hider
	log     *slog.Logger
	// maxCatalogBytes caps the descriptions and schemas of its tools, which stay in memory.
	maxCatalogBytes int
	// patience is connectTimeout, except in tests.
	patience time.Duration

	life context.Context
	end  context.CancelFunc
}

// newService is for an app that everyone reaches with the same credentials.
func newService(app config.App, secrets config.Secrets, version string) *service {
	named := tool.Service{ID: appID(app), Name: app.Name, Description: app.Description, Kind: app.Kind}
	if app.MCP.Command == "" {
		network := newTransport()
		s := newRemote(named, app, version, network, fixed(secrets.AppTokens[app.Name]))
		s.route.(*endpoint).own = network
		return s
	}
	secretEnv := secrets.AppEnv[app.Name]
	s := unrouted(named, app, version, hiding(slices.Collect(maps.Values(secretEnv))...))
	s.route, s.pool = newCommand(app.MCP, secretEnv, s.hide, s.log), newPool(s.connect, maxProcesses, app.MCP.Isolated)
	return s
}

// newRemote is for a server at a URL.
func newRemote(named tool.Service, app config.App, version string, network http.RoundTripper, shown credentials) *service {
	s := unrouted(named, app, version, hiding(keysIn(app.MCP.URL)...))
	s.route = &endpoint{url: app.MCP.URL, credentials: shown, hide: s.hide, userAgent: "planchat/" + version, network: network}
	s.pool = newPool(s.connect, maxSessions, false)
	return s
}

func unrouted(named tool.Service, app config.App, version string, hide *hider) *service {
	s := &service{
		Service: named, app: app, version: version, hide: hide,
		catalog: catalog{turn: make(chan struct{}, 1)}, log: slog.With("service", named.Name), patience: connectTimeout, maxCatalogBytes: maxAnswerBytes,
	}
	s.life, s.end = context.WithCancel(context.Background())
	return s
}

func (s *service) close() {
	s.end()
	s.pool.close()
	s.route.close()
}
