package connector

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"planchat/internal/config"
	"planchat/internal/connection"
	"planchat/internal/problem"
)

var errNotOAuth = problem.New(problem.Conflict, "connector_not_oauth", "This service does not use OAuth, so there is nothing to connect.")

// Switch turns a connector on or off for one user.
func (d *Directory) Switch(ctx context.Context, userID, id uuid.UUID, on bool) error {
	e, err := d.entry(ctx, userID, id)
	switch {
	case err != nil:
		return err
	case on:
		_, err = d.db.Exec(ctx, `DELETE FROM connector_switches WHERE user_id = $1 AND service = $2`, userID, id)
	default:
		_, err = d.db.Exec(ctx, `INSERT INTO connector_switches VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, userID, id, e.target().ConnectorID)
	}
	if err != nil {
		return fmt.Errorf("switch a connector: %w", err)
	}
	return d.WithdrawLost(ctx)
}

// Connect begins an OAuth flow, and returns the page to send the browser to.
func (d *Directory) Connect(ctx context.Context, browser connection.Browser, id uuid.UUID, next string) (string, error) {
	e, err := d.connectable(ctx, browser.UserID, id)
	if err != nil {
		return "", err
	}
	if err := d.countAttempt(ctx, browser.UserID); err != nil {
		return "", err
	}
	typed := connection.TypedClient{ID: e.app.MCP.ClientID}
	if e.record == nil {
		typed.Secret = d.cfg.Secrets.AppClientSecrets[e.app.Name]
	} else if typed.Secret, err = d.secretOf(e.record); err != nil {
		return "", err
	}
	page, err := d.Connections.Begin(ctx, e.target(), typed, browser.Secret, next)
	return page, reworded(err)
}

// Disconnect ends the user's connection, or the shared one.
func (d *Directory) Disconnect(ctx context.Context, userID, id uuid.UUID) error {
	if _, err := d.connectable(ctx, userID, id); err != nil {
		return err
	}
	connections, err := d.Connections.Of(ctx, userID, id)
	if err != nil || connections[id] == nil {
		return err
	}
	return d.Connections.End(ctx, connections[id].ID)
}

func (d *Directory) connectable(ctx context.Context, userID, id uuid.UUID) (entry, error) {
	e, err := d.entry(ctx, userID, id)
	switch {
	case err != nil:
		return e, err
	case e.app.MCP.Auth != config.AuthOAuth:
		return e, errNotOAuth
	case e.Unavailable != nil:
		return e, e.Unavailable
	case !e.canConnect():
		return e, errTeamAdminsOnly
	default:
		return e, nil
	}
}
