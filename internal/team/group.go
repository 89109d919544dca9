package team

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"planchat/internal/cleantext"
	"planchat/internal/database"
)

// SyncGroups makes a user a member of the teams that follow one of groups, and ends the memberships
// that came from any other group. Memberships by invitation stay as they are.
func SyncGroups(ctx context.Context, tx *database.Tx, userID uuid.UUID, groups []string) error {
	names := make([]string, len(groups))
	for i, group := range groups {
		names[i] = cleantext.Line(group)
	}
	teams, err := database.Column[uuid.UUID](ctx, tx, `
		SELECT id FROM teams WHERE group_name = ANY($2) OR id IN (SELECT team_id FROM team_members WHERE user_id = $1 AND via_group)
		ORDER BY id FOR NO KEY UPDATE`, userID, names)
	if err != nil {
		return fmt.Errorf("find the teams that follow groups: %w", err)
	}
	_, err = tx.Exec(ctx, `
		WITH wanted AS (SELECT id FROM teams WHERE id = ANY($3) AND group_name = ANY($2)),
			gone AS (DELETE FROM team_members WHERE user_id = $1 AND via_group AND team_id NOT IN (SELECT id FROM wanted))
		INSERT INTO team_members (team_id, user_id, role, via_group) SELECT id, $1, 'member', true FROM wanted
		ON CONFLICT DO NOTHING`, userID, names, teams)
	if err != nil {
		return fmt.Errorf("follow the groups: %w", err)
	}
	return appointAdmins(ctx, tx, teams)
}

// appointAdmins promotes the longest-standing member of each locked team that has lost its last admin.
func appointAdmins(ctx context.Context, tx *database.Tx, teams []uuid.UUID) error {
	_, err := tx.Exec(ctx, `
		UPDATE team_members SET role = 'admin' WHERE (team_id, user_id) IN (
			SELECT DISTINCT ON (m.team_id) m.team_id, m.user_id FROM team_members m JOIN users u ON u.id = m.user_id
			WHERE m.team_id = ANY($1) AND NOT EXISTS (SELECT FROM team_members WHERE team_id = m.team_id AND role = 'admin')
			ORDER BY m.team_id, u.status <> 'active', m.created_at, m.user_id)`, teams)
	if err != nil {
		return fmt.Errorf("appoint a team admin: %w", err)
	}
	return nil
}
