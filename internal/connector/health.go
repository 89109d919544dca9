package connector

import (
	"context"
	"errors"

	"github.com/google/uuid"

	"planchat/internal/account"
	"planchat/internal/config"
	"planchat/internal/connection"
	"planchat/internal/problem"
	"planchat/internal/risk"
)

var errWantsOAuth = problem.New(problem.Upstream, "connector_wants_oauth", "The server wants a sign-in with OAuth.")

// ConnectorHealth is what came of asking a server for its tools.
type ConnectorHealth struct { //nolint:revive // The name is that of its schema in the API.
	Status string          `json:"status" enum:"ok,not_connected,failing" doc:"With not_connected, nothing is wrong but that someone must connect."`
	Reason *Reason         `json:"reason,omitempty"`
	Tools  []ConnectorTool `json:"tools"`
}

// ConnectorTool is one of a connector's tools.
type ConnectorTool struct { //nolint:revive // The name is that of its schema in the API.
	Name        string     `json:"name"`
	Description string     `json:"description"`
	Risk        risk.Level `json:"risk" enum:"read_only,mutating,destructive,purchase"`
}

// Health asks a connector's server, even if the user has switched it off. Unless fresh is set, the cached list will do.
func (d *Directory) Health(ctx context.Context, userID, id uuid.UUID, fresh bool) (ConnectorHealth, error) {
	e, err := d.entry(ctx, userID, id)
	if err == nil && fresh {
		err = d.countAttempt(ctx, userID)
	}
	if err != nil {
		return ConnectorHealth{}, err
	}
	reached, err := d.reach(ctx, e)
	if err != nil {
		return healthOf(nil, err)
	}
	if fresh {
		reached.catalog.invalidate()
	}
	return healthOf(reached.tools(ctx))
}

// Test tries settings without saving them. With an id, that connector supplies what is left out.
func (d *Directory) Test(ctx context.Context, user account.User, id *uuid.UUID, settings ConnectorSettings) (ConnectorHealth, error) {
	r, refusal := record{ID: uuid.New(), Name: "new"}, d.CannotAdd(user)
	if id != nil {
		saved, err := d.entry(ctx, user.ID, *id)
		if err != nil {
			return ConnectorHealth{}, err
		}
		if refusal = d.cannotChange(user, saved.record); refusal == nil {
			r = *saved.record
		}
	}
	if refusal != nil {
		return ConnectorHealth{}, refusal
	}
	r, secret, err := d.prepared(ctx, user, r, settings)
	if err != nil {
		return ConnectorHealth{}, err
	}
	e := r.entry(r.Name, user.ID)
	discover := func() error {
		_, err := d.Connections.Network(e.target()).Discover(ctx, r.URL)
		return reworded(err)
	}
	if r.Auth == config.AuthOAuth {
		if err := discover(); err != nil {
			return healthOf(nil, err)
		}
		return healthOf(nil, connection.ErrNone)
	}
	trial := d.start(e, fixed(secret))
	defer func() { d.live.closing.Go(trial.close) }()
	tools, err := trial.tools(ctx)
	if r.Auth == config.AuthNone && errors.Is(err, errCredentials.problem) && discover() == nil {
		err = errWantsOAuth
	}
	return healthOf(tools, err)
}

// healthOf returns an error only for a failure of planchat's own.
func healthOf(tools []*remoteTool, err error) (ConnectorHealth, error) {
	health := ConnectorHealth{Status: "ok", Tools: []ConnectorTool{}}
	for _, remote := range tools {
		if remote.forModel {
			health.Tools = append(health.Tools, ConnectorTool{remote.Name, remote.Description, remote.Risk})
		}
	}
	known, explained := problem.As(err)
	if !explained {
		return health, err
	}
	health.Status, health.Reason = "failing", ReasonOf(known)
	if errors.Is(known, connection.ErrNone) || known.Code == codeSharedConnection {
		health.Status = "not_connected"
	}
	return health, nil
}
