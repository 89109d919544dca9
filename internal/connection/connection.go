// Package connection keeps users' OAuth connections to services: it makes them, refreshes them and ends them.
//
// All state is in PostgreSQL, sealed. A flow can begin on one replica and end on another, and a refresh happens on one.
package connection

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/google/uuid"
	"golang.org/x/sync/singleflight"

	"planchat/internal/config"
	"planchat/internal/database"
	"planchat/internal/netguard"
	"planchat/internal/oauthclient"
	"planchat/internal/outbox"
	"planchat/internal/problem"
	"planchat/internal/secret"
	"planchat/internal/toolcall"
)

// The routes that authorization servers know.
const (
	CallbackPath = "/connectors/oauth/callback"
	DocumentPath = "/connectors/oauth/client.json"
)

// ErrNone means that there is no connection, or that it has just died.
var ErrNone = problem.New(problem.Conflict, "connection_needed", "There is no connection to the service.")

// Store keeps connections. With no Box, there are none.
type Store struct {
	DB     *database.DB
	Box    *secret.Box
	Outbox *outbox.Outbox
	Calls  *toolcall.Store
	Config config.Config
	// Guard carries the requests for users' connectors, and Direct those for the operator's apps.
	Guard  *netguard.Guard
	Direct http.RoundTripper

	refreshes singleflight.Group
	// refreshing is read-locked by each refresh.
	refreshing sync.RWMutex
}

// Close waits for the refreshes under way. To cut one short could lose the only token that still works.
func (s *Store) Close() {
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
}

// Target is a service as one user connects to it.
type Target struct {
	Service uuid.UUID
	// ConnectorID repeats Service, and is nil for a configured app.
	ConnectorID *uuid.UUID
	UserID      uuid.UUID
	// TeamID is set if the user has the service as a member of that team.
	TeamID *uuid.UUID
	// Shared says that one connection serves everyone.
	Shared bool
	URL    string
}

// targetColumns are in both the flows and the connections.
const targetColumns = `service, connector_id, user_id, team_id, shared, url`

// Connection is what may be known of one without its tokens.
type Connection struct {
	ID uuid.UUID
	Target
	// Scopes were asked for. WantedScopes have been demanded since.
	Scopes, WantedScopes []string
}

// Of returns the connections that a user would use for some services, by service.
func (s *Store) Of(ctx context.Context, userID uuid.UUID, services ...uuid.UUID) (map[uuid.UUID]*Connection, error) {
	found, err := database.All[Connection](ctx, s.DB, `
		SELECT id, `+targetColumns+`, scopes, wanted_scopes FROM connections
		WHERE service = ANY($2) AND (shared OR NOT shared AND user_id = $1)`, userID, services)
	if err != nil {
		return nil, fmt.Errorf("load connections: %w", err)
	}
	byService := make(map[uuid.UUID]*Connection, len(found))
	for i := range found {
		byService[found[i].Service] = &found[i]
	}
	return byService, nil
}

// Serves reports whether a connection, which may be nil, was made for the service as it is now.
func (c *Connection) Serves(target Target) bool {
	return c != nil && c.URL == target.URL && c.Shared == target.Shared
}

// End forgets a connection, and asks the authorization server to revoke it.
func (s *Store) End(ctx context.Context, id uuid.UUID) error {
	ended, err := database.All[held](ctx, s.DB, `DELETE FROM connections WHERE id = $1 RETURNING `+heldColumns, id)
	if err != nil || len(ended) == 0 {
		return err
	}
	grant, err := s.grantOf(ended[0])
	if err == nil {
		s.Network(ended[0].Target).Revoke(ctx, grant)
	}
	return err
}

// Forget drops the flows and connections of a connector whose address or way of signing in has changed.
func Forget(tx *database.Tx, connectorID uuid.UUID) {
	tx.Last(`DELETE FROM connector_flows WHERE connector_id = $1`, connectorID)
	tx.Last(`DELETE FROM connections WHERE connector_id = $1`, connectorID)
}

// ForgetClient drops a connector's registration, or what ties its typed secret to one issuer.
func ForgetClient(tx *database.Tx, connectorID uuid.UUID) {
	tx.Last(`DELETE FROM connector_clients WHERE connector_id = $1`, connectorID)
}

// Network is the way to a target, and to all that it names.
func (s *Store) Network(target Target) oauthclient.Network {
	if target.ConnectorID != nil {
		return oauthclient.Network{Transport: s.Guard, Check: s.Guard.Verify}
	}
	return oauthclient.Network{Transport: s.Direct, Check: func(_ context.Context, address *url.URL) error {
		if address.Scheme != "https" && !strings.HasPrefix(target.URL, "http:") {
			return netguard.ErrNotHTTPS
		}
		return nil
	}}
}

func (s *Store) seal(row uuid.UUID, field string, value any) []byte {
	plain, _ := json.Marshal(value) // It is text, and times that have been checked.
	return s.Box.Seal(row, field, plain)
}

func open[T any](box *secret.Box, row uuid.UUID, field string, sealed []byte) (value T, err error) {
	plain, err := box.Open(row, field, sealed)
	if err == nil {
		err = json.Unmarshal(plain, &value)
	}
	if err != nil {
		return value, fmt.Errorf("open %s of %s: %w", field, row, err)
	}
	return value, nil
}
