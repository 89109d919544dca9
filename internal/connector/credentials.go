package connector

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"planchat/internal/config"
	"planchat/internal/connection"
	"planchat/internal/problem"
	"planchat/internal/tool"
)

const (
	codeSharedConnection = "shared_connection_needed"
	maxUsersCatalogBytes = 4 << 20
)

// credentials are what a server is shown.
type credentials struct {
	// token returns the bearer token, or "" for none. refused is the one that the server has just turned away, or "".
	token func(ctx context.Context, refused string) (string, error)
	// widen, if set, answers a server that demands scopes. It returns nil if nothing can be done.
	widen func(ctx context.Context, scopes []string) error
}

func fixed(token string) credentials {
	return credentials{token: func(context.Context, string) (string, error) { return token, nil }}
}

// reach returns the running service behind an entry.
func (d *Directory) reach(ctx context.Context, e entry) (*service, error) {
	if e.Unavailable != nil {
		return nil, e.Unavailable
	}
	if !e.isListed() {
		return d.apps[e.app.Name], nil
	}
	key := liveKey{service: e.key, name: e.Name, description: e.Description, canConnect: e.canConnect()}
	if e.record != nil {
		key.edited = e.record.UpdatedAt.UnixMicro()
	}
	var shown credentials
	switch e.app.MCP.Auth {
	case config.AuthOAuth:
		connections, err := d.Connections.Of(ctx, e.userID, e.key)
		if err != nil {
			return nil, err
		}
		if !connections[e.key].Serves(e.target()) {
			return nil, e.needsConnection(nil)
		}
		key.holder = connections[e.key].ID
		shown = d.connected(e, key.holder)
	case config.AuthZitadel:
		key.holder, shown = e.userID, d.actingAs(e.userID, e.app.MCP.AudienceProjectID)
	default:
		token, err := d.secretOf(e.record)
		if err != nil {
			return nil, err
		}
		shown = fixed(token)
	}
	return d.live.get(key, e.userID, func() *service { return d.start(e, shown) }), nil
}

func (d *Directory) start(e entry, shown credentials) *service {
	if e.source == FromConfig {
		return newRemote(e.Service, e.app, d.options.Version, d.direct, shown)
	}
	s := newRemote(e.Service, e.app, d.options.Version, d.guard, shown)
	s.maxCatalogBytes = maxUsersCatalogBytes
	return s
}

// connected reads the token for each request, so that a connection which has ended is used no more.
func (d *Directory) connected(e entry, connectionID uuid.UUID) credentials {
	explained := func(err error) error {
		if errors.Is(err, connection.ErrNone) {
			return e.needsConnection(nil)
		}
		return reworded(err)
	}
	return credentials{
		token: func(ctx context.Context, refused string) (string, error) {
			token, err := d.Connections.Token(ctx, connectionID, refused)
			return token, explained(err)
		},
		widen: func(ctx context.Context, scopes []string) error {
			missing, err := d.Connections.Want(ctx, connectionID, scopes)
			if err != nil || len(missing) == 0 {
				return explained(err)
			}
			return e.needsConnection(missing)
		},
	}
}

// needsConnection makes a call wait, if its user is one who can connect.
func (e entry) needsConnection(scopes []string) error {
	lack := "is not connected"
	if len(scopes) > 0 {
		lack = "needs more access than its connection has"
	}
	if !e.canConnect() {
		return problem.New(problem.Conflict, codeSharedConnection, "The service %q %s. An admin of its team can connect it under Settings → Connectors.", e.Name, lack)
	}
	return &tool.Blocked{
		Need:    tool.ConnectRequest{ConnectorID: e.key, Service: e.Name, Host: e.host(), Shared: e.target().Shared, Scopes: scopes},
		Problem: problem.New(problem.Conflict, connection.ErrNone.Code, "The service %q %s. The user can connect it under Settings → Connectors.", e.Name, lack),
	}
}

// actingAs exchanges the user's token for one of a project's, and keeps that until shortly before it expires.
func (d *Directory) actingAs(userID uuid.UUID, audience string) credentials {
	var token string
	var until time.Time
	turn := make(chan struct{}, 1)
	return credentials{token: func(ctx context.Context, refused string) (string, error) {
		select {
		case turn <- struct{}{}:
			defer func() { <-turn }()
		case <-ctx.Done():
			return "", ctx.Err()
		}
		if token == refused || time.Now().After(until) {
			renewed, lifetime, err := d.options.SSO.Exchange(ctx, userID, audience)
			if err != nil {
				return "", err
			}
			token, until = renewed, time.Now().Add(lifetime-min(lifetime/4, time.Minute))
		}
		return token, nil
	}}
}
