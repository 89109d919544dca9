// Package team groups users, so that they can share what a team owns.
//
// Everyone has a personal team, whose id is their own. Any other team keeps at least one admin for as
// long as it has members. A team that the caller is not in reads as not found.
package team

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"planchat/internal/database"
)

// CreatePersonal gives a new user their personal team.
func CreatePersonal(ctx context.Context, tx *database.Tx, userID uuid.UUID) error {
	_, err := tx.Exec(ctx, `
		WITH team AS (INSERT INTO teams (id, name, personal_of) VALUES ($1, 'Personal', $1))
		INSERT INTO team_members (team_id, user_id, role) VALUES ($1, $1, 'admin')`, userID)
	if err != nil {
		return fmt.Errorf("create the personal team: %w", err)
	}
	return nil
}
