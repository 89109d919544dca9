package connector

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"planchat/internal/config"
	"planchat/internal/database"
	"planchat/internal/problem"
	"planchat/internal/team"
	"planchat/internal/tool"
)

const (
	secretField = "connectors.secret" //nolint:gosec // A column's name.
	// connectorPrefix and the row's id make a connector's id as a service.
	connectorPrefix = "connector:"
)

var errNoConnector = problem.Missing("connector")

// record is a connector's row, with its team as one user stands to it.
type record struct {
	ID, TeamID                   uuid.UUID
	Name, Description, URL, Auth string
	Shared                       bool
	ClientID                     string
	Secret                       []byte
	Published, Vetted            bool
	UpdatedAt                    time.Time

	TeamName     string
	TeamPersonal bool
	// Role is empty for someone who has the connector only because it is published.
	Role team.Role
}

// selectRecords reads what the user $1 has.
const selectRecords = `
	SELECT c.id, c.team_id, c.name, c.description, c.url, c.auth, c.shared, c.client_id, c.secret, c.published, c.vetted, c.updated_at,
		t.name, t.personal_of IS NOT NULL, coalesce(m.role, '')
	FROM connectors c JOIN teams t ON t.id = c.team_id LEFT JOIN team_members m ON m.team_id = c.team_id AND m.user_id = $1
	WHERE (c.published OR c.team_id = ANY(ARRAY(SELECT team_id FROM team_members WHERE user_id = $1))) `

func recordsOf(ctx context.Context, q database.Querier, userID uuid.UUID) ([]record, error) {
	records, err := database.All[record](ctx, q, selectRecords+`ORDER BY c.team_id <> $1, t.name, c.team_id, c.name`, userID)
	if err != nil {
		return nil, fmt.Errorf("load connectors: %w", err)
	}
	return records, nil
}

// teamsOf leaves out the user's personal team.
func teamsOf(ctx context.Context, q database.Querier, userID uuid.UUID) ([]teamName, error) {
	teams, err := database.All[teamName](ctx, q, `
		SELECT id, name, personal_of IS NOT NULL FROM teams
		WHERE id <> $1 AND id IN (SELECT team_id FROM team_members WHERE user_id = $1 UNION SELECT team_id FROM connectors WHERE published)`, userID)
	if err != nil {
		return nil, fmt.Errorf("load the names of teams: %w", err)
	}
	return teams, nil
}

func (r *record) isTeamAdmin() bool { return r.Role == team.RoleAdmin }

func (r *record) entry(name string, userID uuid.UUID) entry {
	return entry{
		Service: tool.Service{ID: connectorPrefix + r.ID.String(), Name: name, Description: r.Description, Address: r.URL},
		key:     r.ID, source: FromUser, userID: userID, record: r,
		app: config.App{Name: r.Name, MCP: config.MCP{URL: r.URL, Auth: r.Auth, ClientID: r.ClientID}},
	}
}

// secretOf returns the bearer token or the client's secret, or "".
func (d *Directory) secretOf(r *record) (string, error) {
	if r.Secret == nil {
		return "", nil
	}
	plain, err := d.options.Box.Open(r.ID, secretField, r.Secret)
	if err != nil {
		return "", fmt.Errorf("open the secret of connector %s: %w", r.ID, err)
	}
	return string(plain), nil
}
