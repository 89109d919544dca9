// Package connector reaches MCP servers, and hands their tools to the gate.
//
// A call that writes is sent once at most. Its error wraps [tool.ErrNotSent] only if the server cannot have begun it.
// What the server itself says of a call, a failure too, is a result. Any other error leaves the outcome unknown.
package connector

import (
	"context"
	"slices"
	"sync"

	"github.com/google/uuid"

	"planchat/internal/account"
	"planchat/internal/config"
	"planchat/internal/database"
	"planchat/internal/gate"
	"planchat/internal/problem"
	"planchat/internal/tool"
)

// ErrNoService is also the answer for a service that the user may not reach.
var ErrNoService = problem.Missing("service")

// Directory knows which services each user can reach. It connects to each when it is first needed.
type Directory struct {
	accounts *account.Store
	apps     []*service
}

// NewDirectory returns the services of the config. version is what planchat tells them of itself.
func NewDirectory(db *database.DB, cfg config.Config, version string) *Directory {
	d := &Directory{accounts: account.NewStore(db, account.Options{})}
	for _, app := range cfg.Apps {
		if app.IsService() {
			d.apps = append(d.apps, newService(app, cfg.Secrets, version))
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
	closing.Wait()
}

// Services lists what a user can reach, in the order of the config. It asks none of them.
func (d *Directory) Services(ctx context.Context, userID uuid.UUID) ([]tool.Service, error) {
	reachable, err := d.admitting(ctx, userID, d.apps)
	services := make([]tool.Service, len(reachable))
	for i, service := range reachable {
		services[i] = service.Service
	}
	return services, err
}

// Tools lists a service's tools, in the server's order.
func (d *Directory) Tools(ctx context.Context, userID uuid.UUID, serviceID string) ([]gate.Tool, error) {
	named := slices.DeleteFunc(slices.Clone(d.apps), func(s *service) bool { return s.ID != serviceID })
	reachable, err := d.admitting(ctx, userID, named)
	if err != nil {
		return nil, err
	}
	if len(reachable) == 0 {
		return nil, ErrNoService
	}
	listed, err := reachable[0].tools(ctx)
	if err != nil {
		return nil, err
	}
	tools := make([]gate.Tool, 0, len(listed))
	for _, remote := range listed {
		if remote.forModel {
			tools = append(tools, gate.NewTool(remote.Definition, remote.run, remote.inspect))
		}
	}
	return tools, nil
}

func (d *Directory) admitting(ctx context.Context, userID uuid.UUID, services []*service) ([]*service, error) {
	if !slices.ContainsFunc(services, func(s *service) bool { return len(s.app.Emails) > 0 }) {
		return services, nil
	}
	user, err := d.accounts.ByID(ctx, userID)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(services), func(s *service) bool { return !s.app.Admits(user.Email) }), nil
}
