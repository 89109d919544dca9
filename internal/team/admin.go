package team

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/problem"
)

// able is the memberships that can keep a team going: those of accounts that are not disabled.
const able = `(SELECT m.*, u.status FROM team_members m JOIN users u ON u.id = m.user_id WHERE u.status <> 'disabled')`

var errLastAdmin = problem.New(problem.Conflict, "last_team_admin", "A team needs an admin. Make another member one first, or delete the team.")

// requireAdmin refuses a change that has left a locked team without an admin.
func requireAdmin(ctx context.Context, tx *database.Tx, id uuid.UUID) error {
	_, err := database.One[struct{}](ctx, tx, errLastAdmin, `SELECT FROM `+able+` a WHERE team_id = $1 AND role = 'admin' LIMIT 1`, id)
	return err
}

// RefuseLastAdmin returns a problem if a user's going would leave other members without an admin.
func RefuseLastAdmin(ctx context.Context, tx *database.Tx, userID uuid.UUID) error {
	teams, err := lockTeamsOf(ctx, tx, userID)
	if err != nil {
		return err
	}
	names, err := database.Column[string](ctx, tx, `
		SELECT t.name FROM teams t JOIN `+able+` a ON a.team_id = t.id AND a.user_id <> $2
		WHERE t.id = ANY($1) GROUP BY t.id HAVING NOT bool_or(a.role = 'admin') ORDER BY t.name`, teams, userID)
	if err != nil {
		return fmt.Errorf("look for other team admins: %w", err)
	}
	if len(names) > 0 {
		return problem.New(errLastAdmin.Kind, errLastAdmin.Code, "Make another member an admin of %s first.", strings.Join(names, ", "))
	}
	return nil
}

// KeepAdmins sees to it that a user's teams have an admin, after that user was disabled or enabled.
func KeepAdmins(ctx context.Context, tx *database.Tx, userID uuid.UUID) error {
	teams, err := lockTeamsOf(ctx, tx, userID)
	if err != nil {
		return err
	}
	return appointAdmins(ctx, tx, teams)
}

func lockTeamsOf(ctx context.Context, tx *database.Tx, userID uuid.UUID) ([]uuid.UUID, error) {
	teams, err := database.Column[uuid.UUID](ctx, tx, `SELECT t.id`+usersTeams+` WHERE t.personal_of IS NULL ORDER BY t.id FOR NO KEY UPDATE OF t`, userID)
	if err != nil {
		return nil, fmt.Errorf("lock a user's teams: %w", err)
	}
	return teams, nil
}

// appointAdmins promotes the longest-standing member of each locked team that has lost its last admin, an active one if there is any.
func appointAdmins(ctx context.Context, tx *database.Tx, teams []uuid.UUID) error {
	_, err := tx.Exec(ctx, `
		UPDATE team_members SET role = 'admin' WHERE (team_id, user_id) IN (
			SELECT DISTINCT ON (team_id) team_id, user_id FROM `+able+` heir
			WHERE team_id = ANY($1) AND NOT EXISTS (SELECT FROM `+able+` a WHERE team_id = heir.team_id AND role = 'admin')
			ORDER BY team_id, status <> 'active', created_at, user_id)`, teams)
	if err != nil {
		return fmt.Errorf("appoint a team admin: %w", err)
	}
	return nil
}
