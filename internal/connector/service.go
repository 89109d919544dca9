package connector

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"strings"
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
	// minSecretBytes keeps a setting such as "1", which is among the secrets, from being blanked out of every text.
	minSecretBytes = 6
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
	// hide blanks the service's secrets out of what it says in errors and logs.
	hide *strings.Replacer
	log  *slog.Logger
	// patience is connectTimeout, except in tests.
	patience time.Duration

	life context.Context
	end  context.CancelFunc
}

func newService(app config.App, secrets config.Secrets, version string) *service {
	token, secretEnv := secrets.AppTokens[app.Name], secrets.AppEnv[app.Name]
	s := &service{
		Service:  tool.Service{ID: "app:" + app.Name, Name: app.Name, Description: app.Description, Kind: app.Kind},
		app:      app,
		version:  version,
		catalog:  catalog{turn: make(chan struct{}, 1)},
		hide:     hiding(append(slices.Collect(maps.Values(secretEnv)), token)),
		log:      slog.With("service", app.Name),
		patience: connectTimeout,
	}
	s.life, s.end = context.WithCancel(context.Background())
	if app.MCP.Command != "" {
		s.route, s.pool = newCommand(app.MCP, secretEnv, s.hide, s.log), newPool(s.connect, maxProcesses, app.MCP.Isolated)
	} else {
		s.route, s.pool = newEndpoint(app.MCP.URL, token, version), newPool(s.connect, maxSessions, false)
	}
	return s
}

func (s *service) close() {
	s.end()
	s.pool.close()
	s.route.close()
}

func hiding(secrets []string) *strings.Replacer {
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, secret := range secrets {
		if len(secret) >= minSecretBytes {
			pairs = append(pairs, secret, "[secret]")
		}
	}
	return strings.NewReplacer(pairs...)
}
