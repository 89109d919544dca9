package connector

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"planchat/internal/account"
	"planchat/internal/config"
	"planchat/internal/database"
	"planchat/internal/toolcall"
)

// WithdrawLost ends the calls that wait for a user who no longer has their connector. The gate would refuse them in any case.
func (d *Directory) WithdrawLost(ctx context.Context) error {
	apps := []uuid.UUID{}
	for _, app := range d.cfg.Apps {
		apps = append(apps, keyOf(appID(app)))
	}
	lost, err := database.All[toolcall.OpenWait](ctx, d.db, `
		SELECT w.id, w.call_id FROM waits w JOIN tool_calls t ON t.id = w.call_id,
			LATERAL (SELECT coalesce(substring(t.service_id FROM '^' || $1 || '(.*)'), substring(w.state FROM '^' || $2 || '(.*)'))::uuid) s (id)
		WHERE w.closed_at IS NULL AND s.id IS NOT NULL AND (
			EXISTS (SELECT FROM connector_switches WHERE user_id = w.user_id AND service = s.id)
			OR s.id <> ALL($3) AND NOT EXISTS (
				SELECT FROM connectors c WHERE c.id = s.id
					AND (c.published OR EXISTS (SELECT FROM team_members WHERE team_id = c.team_id AND user_id = w.user_id))))`,
		connectorPrefix, toolcall.ConnectState, apps)
	if err != nil {
		return fmt.Errorf("find the calls that wait for a lost connector: %w", err)
	}
	off, err := d.waitsAtSwitchedOffApps(ctx)
	if err != nil {
		return err
	}
	return d.options.Calls.Withdraw(ctx, append(lost, off...), "The user no longer has this service, or has switched it off.")
}

// waitsAtSwitchedOffApps is for apps and deployments, whose keys the database can't work out.
func (d *Directory) waitsAtSwitchedOffApps(ctx context.Context) (off []toolcall.OpenWait, err error) {
	waits, err := database.All[struct {
		toolcall.OpenWait
		ServiceID string
		Off       uuid.UUID
	}](ctx, d.db, `
		SELECT w.id, w.call_id, t.service_id, s.service
		FROM waits w JOIN tool_calls t ON t.id = w.call_id JOIN connector_switches s ON s.user_id = w.user_id
		WHERE w.closed_at IS NULL AND s.connector_id IS NULL AND t.service_id <> ALL($1)`, d.unswitchable())
	if err != nil {
		return nil, fmt.Errorf("find the calls that wait for an app that is off: %w", err)
	}
	for _, w := range waits {
		if keyOf(w.ServiceID) == w.Off {
			off = append(off, w.OpenWait)
		}
	}
	return off, nil
}

// unswitchable are the apps with fixed credentials. A switch from when one had another auth counts no more.
func (d *Directory) unswitchable() []string {
	ids := []string{}
	for _, app := range d.apps {
		ids = append(ids, app.ID)
	}
	return ids
}

// unblockMissed lets the calls go on that began to wait just after their user had connected, or the need for that had gone.
func (d *Directory) unblockMissed(ctx context.Context) error {
	waiting, err := database.All[struct{ UserID, Service uuid.UUID }](ctx, d.db, `
		SELECT DISTINCT w.user_id, s.id FROM waits w, LATERAL (SELECT substring(w.state FROM '^' || $1 || '(.*)')::uuid) s (id)
		WHERE w.closed_at IS NULL AND s.id IS NOT NULL AND (
			EXISTS (SELECT FROM connections c WHERE c.service = s.id AND (c.shared OR c.user_id = w.user_id) AND c.wanted_scopes = '{}')
			OR EXISTS (SELECT FROM connectors c WHERE c.id = s.id AND c.auth <> $2))`, toolcall.ConnectState, config.AuthOAuth)
	if err != nil {
		return fmt.Errorf("find the calls that have missed their connection: %w", err)
	}
	for _, w := range waiting {
		connector, err := d.Get(ctx, account.User{ID: w.UserID}, w.Service)
		if connector.State == stateReady {
			err = d.options.Calls.Unblock(ctx, w.Service, &w.UserID)
		}
		if err != nil && !errors.Is(err, errNoConnector) {
			return err
		}
	}
	return nil
}
