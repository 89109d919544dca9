// Package connector reaches MCP servers, and hands their tools to the gate. They are the operator's apps,
// the deployments that a console names, and the connectors that users add.
//
// A call that writes is sent once at most. Its error wraps [tool.ErrNotSent] only if the server cannot have begun it.
// What the server itself says of a call, a failure too, is a result. Any other error leaves the outcome unknown.
package connector

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"planchat/internal/account"
	"planchat/internal/config"
	"planchat/internal/connection"
	"planchat/internal/database"
	"planchat/internal/gate"
	"planchat/internal/netguard"
	"planchat/internal/outbox"
	"planchat/internal/problem"
	"planchat/internal/secret"
	"planchat/internal/sso"
	"planchat/internal/tool"
	"planchat/internal/toolcall"
)

// ErrNoService is also the answer for a service that the user may not reach.
var ErrNoService = problem.Missing("service")

// Options are what a [Directory] works with. Apps with a command, a bearer token or no auth need only Version.
type Options struct {
	// Version is what planchat tells servers of itself.
	Version string
	// Box is nil without an encryption key.
	Box    *secret.Box
	SSO    *sso.Service
	Calls  *toolcall.Store
	Outbox *outbox.Outbox
	// Network replaces the resolver and the dialer in tests.
	Network netguard.Options
}

// Directory knows which services each user can reach. It connects to each when it is first needed.
type Directory struct {
	Connections *connection.Store

	db       *database.DB
	cfg      config.Config
	options  Options
	accounts *account.Store
	// guard carries what goes to an address that is not the operator's, and direct the rest.
	guard  *netguard.Guard
	direct *http.Transport
	// apps are those that everyone reaches with the same credentials, by name.
	apps    map[string]*service
	live    live
	console console
}

// NewDirectory contacts no server.
func NewDirectory(db *database.DB, cfg config.Config, options Options) *Directory {
	options.Network.AllowHTTP = cfg.Connector.AllowHTTP
	for _, allowed := range cfg.Connector.AllowedRanges {
		options.Network.Allowed = append(options.Network.Allowed, allowed.Prefix)
	}
	d := &Directory{
		db: db, cfg: cfg, options: options, accounts: account.NewStore(db, account.Options{}),
		guard: netguard.New(options.Network), direct: newTransport(), apps: map[string]*service{},
	}
	d.Connections = &connection.Store{DB: db, Box: options.Box, Outbox: options.Outbox, Calls: options.Calls, Config: cfg, Guard: d.guard, Direct: d.direct}
	for _, app := range cfg.Apps {
		if app.IsService() && !isPersonal(app.MCP.Auth) {
			d.apps[app.Name] = newService(app, cfg.Secrets, options.Version)
		} else if reason := d.cannotStart(app.MCP.Auth); reason != nil {
			slog.Warn("An app is not started. "+reason.Message, "service", app.Name)
		}
	}
	return d
}

// Close ends the open calls, and returns once the connections are closed and the commands have exited.
func (d *Directory) Close() {
	var closing sync.WaitGroup
	for _, app := range d.apps {
		closing.Go(app.close)
	}
	d.live.close()
	closing.Wait()
	d.Connections.Close()
	d.guard.CloseIdleConnections()
	d.direct.CloseIdleConnections()
}

// Sweep lets go of what is no longer used, and closes the approvals and questions that have lost their point.
func (d *Directory) Sweep(ctx context.Context) error {
	d.live.evict(time.Now())
	d.console.forget(time.Now())
	return errors.Join(d.WithdrawLost(ctx), d.unblockMissed(ctx))
}

// Services lists what a user has and has not switched off: apps in the order of the config, deployments, connectors. It asks none of them.
func (d *Directory) Services(ctx context.Context, userID uuid.UUID) ([]tool.Service, error) {
	entries, err := d.entries(ctx, userID)
	services := make([]tool.Service, 0, len(entries))
	for _, e := range entries {
		if !e.off {
			services = append(services, e.Service)
		}
	}
	return services, err
}

// Tools lists a service's tools, in the server's order. Its error is a [*tool.Blocked] if the user must connect first.
func (d *Directory) Tools(ctx context.Context, userID uuid.UUID, serviceID string) ([]gate.Tool, error) {
	return d.toolsThat(ctx, userID, serviceID, func(t *remoteTool) bool { return t.forModel })
}

// switchedOn returns a service that the user has, and has not switched off.
func (d *Directory) switchedOn(ctx context.Context, userID uuid.UUID, serviceID string) (*service, error) {
	entries, err := d.entries(ctx, userID)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(entries, func(e entry) bool { return e.ID == serviceID && !e.off })
	if i < 0 {
		return nil, ErrNoService
	}
	return d.reach(ctx, entries[i])
}

func (d *Directory) toolsThat(ctx context.Context, userID uuid.UUID, serviceID string, fits func(*remoteTool) bool) ([]gate.Tool, error) {
	reached, err := d.switchedOn(ctx, userID, serviceID)
	if err != nil {
		return nil, err
	}
	listed, err := reached.tools(ctx)
	if err != nil {
		return nil, err
	}
	tools := make([]gate.Tool, 0, len(listed))
	for _, remote := range listed {
		if fits(remote) {
			tools = append(tools, gate.NewTool(remote.Definition, remote.run, remote.inspect))
		}
	}
	return tools, nil
}
