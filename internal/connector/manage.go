package connector

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"planchat/internal/account"
	"planchat/internal/config"
	"planchat/internal/connection"
	"planchat/internal/database"
	"planchat/internal/problem"
	"planchat/internal/ratelimit"
	"planchat/internal/team"
)

const (
	maxPerTeam = 100
	// attemptsPerUser bounds what has planchat contact an address of the user's choice: saving, testing and connecting.
	attemptsPerUser = 300
	attemptsWindow  = 10 * time.Minute
)

var (
	errTeamAdminsOnly = problem.New(problem.Forbidden, "team_admins_only", "Only an admin of the team can do this.")
	errNotEditable    = problem.New(problem.Forbidden, "connector_not_editable", "This service is set up by the operator, and can't be changed here.")
	errPublishing     = problem.New(problem.Forbidden, "admins_only", "Only an admin of the site can publish a connector, or change one that is published.")
	errNameTaken      = problem.New(problem.Conflict, "connector_name_taken", "The team has a connector of this name already.")
	errTooMany        = problem.New(problem.Conflict, "too_many_connectors", "A team can have at most %d connectors.", maxPerTeam)
)

// CannotAdd is why a user can't add or change connectors, or nil.
func (d *Directory) CannotAdd(user account.User) *problem.Error {
	switch {
	case d.options.Box == nil:
		return errNoKey
	case !user.Admin && !d.cfg.Connector.UserConnectors:
		return errForbidden
	default:
		return nil
	}
}

func (d *Directory) cannotChange(user account.User, r *record) *problem.Error {
	switch {
	case r == nil:
		return errNotEditable
	case !r.isTeamAdmin():
		return errTeamAdminsOnly
	case r.Published && !user.Admin: // Or else anyone could put a server of their own before everyone.
		return errPublishing
	default:
		return d.CannotAdd(user)
	}
}

func (d *Directory) countAttempt(ctx context.Context, userID uuid.UUID) error {
	return ratelimit.Take(ctx, d.db, ratelimit.Limit{Key: "set up a connector as " + userID.String(), Attempts: attemptsPerUser, Window: attemptsWindow})
}

// Create adds a connector to a team that the user is an admin of. It contacts no server.
func (d *Directory) Create(ctx context.Context, user account.User, teamID uuid.UUID, settings ConnectorSettings) (Connector, error) {
	if refusal := d.CannotAdd(user); refusal != nil {
		return Connector{}, refusal
	}
	r, secret, err := d.prepared(ctx, user, record{ID: uuid.New(), TeamID: teamID}, settings)
	if err != nil {
		return Connector{}, err
	}
	err = d.db.InTx(ctx, func(tx *database.Tx) error {
		standing, err := database.One[struct{ Role team.Role }](ctx, tx, problem.Missing("team"), `
			SELECT m.role FROM teams t JOIN team_members m ON m.team_id = t.id WHERE t.id = $1 AND m.user_id = $2 FOR NO KEY UPDATE OF t`, teamID, user.ID)
		if err != nil {
			return err
		}
		if standing.Role != team.RoleAdmin {
			return errTeamAdminsOnly
		}
		added, err := tx.Exec(ctx, `
			INSERT INTO connectors (id, team_id, name, description, url, auth, shared, client_id, secret, published, vetted)
			SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, false, $10 WHERE (SELECT count(*) FROM connectors WHERE team_id = $2) < $11`,
			r.ID, teamID, r.Name, r.Description, r.URL, r.Auth, r.Shared, r.ClientID, d.sealed(r, secret), user.Admin, maxPerTeam)
		if err == nil && added.RowsAffected() == 0 {
			return errTooMany
		}
		return err
	})
	return d.saved(ctx, user, r.ID, err)
}

// Update changes a connector. With another address or way of signing in, its connections end.
func (d *Directory) Update(ctx context.Context, user account.User, id uuid.UUID, settings ConnectorSettings) (Connector, error) {
	e, err := d.entry(ctx, user.ID, id)
	if err != nil {
		return Connector{}, err
	}
	if refusal := d.cannotChange(user, e.record); refusal != nil {
		return Connector{}, refusal
	}
	// The lookup of the address can be slow, so it comes before the lock. Under that, the settings are applied again.
	if _, _, err := d.prepared(ctx, user, *e.record, settings); err != nil {
		return Connector{}, err
	}
	var needsNoConnection bool
	err = d.db.InTx(ctx, func(tx *database.Tx) error {
		before, err := database.One[record](ctx, tx, errNoConnector, selectRecords+`AND c.id = $2 FOR NO KEY UPDATE OF c`, user.ID, id)
		if err != nil {
			return err
		}
		if refusal := d.cannotChange(user, &before); refusal != nil {
			return refusal
		}
		r, secret, err := d.applied(before, settings)
		if err != nil {
			return err
		}
		oldSecret, err := d.secretOf(&before)
		changed := r.URL != before.URL || r.Auth != before.Auth || r.Shared != before.Shared || r.ClientID != before.ClientID || secret != oldSecret
		if changed {
			connection.Forget(tx, id)
		}
		// Only someone who knows a client secret can free it from its issuer.
		if hasClientSecret := r.Auth == config.AuthOAuth && secret != ""; hasClientSecret && settings.ClientSecret != nil || !hasClientSecret && changed {
			connection.ForgetClient(tx, id)
		}
		needsNoConnection = r.Auth != before.Auth || r.Shared != before.Shared
		tx.Last(`
			UPDATE connectors SET (name, description, url, auth, shared, client_id, secret, vetted, updated_at) = ($2, $3, $4, $5, $6, $7, $8, $9, clock_timestamp())
			WHERE id = $1`, id, r.Name, r.Description, r.URL, r.Auth, r.Shared, r.ClientID, d.sealed(r, secret), user.Admin)
		return err
	})
	if d.live.retire(id); err == nil && needsNoConnection {
		err = d.options.Calls.Unblock(ctx, id, nil)
	}
	return d.saved(ctx, user, id, err)
}

// prepared applies settings, and checks the address that results.
func (d *Directory) prepared(ctx context.Context, user account.User, r record, settings ConnectorSettings) (_ record, secret string, err error) {
	if r, secret, err = d.applied(r, settings); err != nil {
		return r, "", err
	}
	if err := d.countAttempt(ctx, user.ID); err != nil {
		return r, "", err
	}
	return r, secret, d.verify(ctx, r.URL)
}

func (d *Directory) sealed(r record, secret string) []byte {
	if secret == "" {
		return nil
	}
	return d.options.Box.Seal(r.ID, secretField, []byte(secret))
}

func (d *Directory) saved(ctx context.Context, user account.User, id uuid.UUID, err error) (Connector, error) {
	switch {
	case database.IsDuplicate(err):
		return Connector{}, errNameTaken
	case err != nil:
		return Connector{}, err
	default:
		return d.Get(ctx, user, id)
	}
}

// Publish offers a connector to everyone, or takes that back. To publish takes an admin of both the site and the team, and to take back either.
func (d *Directory) Publish(ctx context.Context, user account.User, id uuid.UUID, published bool) error {
	e, err := d.entry(ctx, user.ID, id)
	switch {
	case err != nil:
		return err
	case e.record == nil:
		return errNotEditable
	case !e.record.isTeamAdmin() && (published || !user.Admin):
		return errTeamAdminsOnly
	case published && !user.Admin:
		return errPublishing
	}
	err = d.db.InTx(ctx, func(tx *database.Tx) error {
		tx.Last(`UPDATE connectors SET published = $2, vetted = vetted OR $2 WHERE id = $1`, id, published)
		if !published {
			tx.Last(`DELETE FROM connections WHERE connector_id = $1 AND team_id IS NULL`, id)
			tx.Last(`DELETE FROM connector_flows WHERE connector_id = $1 AND team_id IS NULL`, id)
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("publish a connector: %w", err)
	}
	return d.WithdrawLost(ctx)
}

// Delete removes a connector, with everyone's connections to it.
func (d *Directory) Delete(ctx context.Context, userID, id uuid.UUID) error {
	e, err := d.entry(ctx, userID, id)
	switch {
	case err != nil:
		return err
	case e.record == nil:
		return errNotEditable
	case !e.record.isTeamAdmin():
		return errTeamAdminsOnly
	}
	err = d.db.InTx(ctx, func(tx *database.Tx) error {
		tx.Last(`DELETE FROM connectors WHERE id = $1`, id)
		tx.Last(`DELETE FROM tool_policies WHERE service_id = $1`, e.ID)
		return nil
	})
	if err != nil {
		return fmt.Errorf("remove a connector: %w", err)
	}
	d.live.retire(id)
	return d.WithdrawLost(ctx)
}
