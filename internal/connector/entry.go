package connector

import (
	"context"
	"fmt"
	"net/url"
	"slices"

	"github.com/google/uuid"

	"planchat/internal/config"
	"planchat/internal/connection"
	"planchat/internal/database"
	"planchat/internal/problem"
	"planchat/internal/sso"
	"planchat/internal/tool"
)

// Source says where a service comes from.
type Source string

// The sources.
const (
	FromUser    Source = "user"
	FromConfig  Source = "config"
	FromConsole Source = "console"
)

// The reasons for which a service is unavailable.
var (
	errNoKey = problem.New(problem.Conflict, "connectors_need_key",
		"Connectors and OAuth are off until the operator sets connector_encryption_key under [secrets].")
	errNoIssuer = problem.New(problem.Conflict, "zitadel_not_configured",
		`This service acts as the user (auth = "zitadel", the default), and the operator has set no [auth] issuer to sign in at.`)
	errForbidden = problem.New(problem.Forbidden, "user_connectors_off", "Only admins can set up connectors on this site.")
)

// idSpace turns the id of a service that has no row into a UUID.
var idSpace = uuid.MustParse("5b0f7c0e-3a52-4d8b-9a47-1c6e2f9d8b30")

// entry is a service as one user has it.
type entry struct {
	tool.Service
	// key is the id in the API and in the tables.
	key    uuid.UUID
	source Source
	app    config.App
	userID uuid.UUID
	// record is nil unless a user has added it.
	record *record
	off    bool
}

// isPersonal reports whether a way of signing in can differ from user to user.
func isPersonal(auth string) bool { return auth == config.AuthOAuth || auth == config.AuthZitadel }

func appID(app config.App) string { return "app:" + app.Name }

func keyOf(serviceID string) uuid.UUID { return uuid.NewSHA1(idSpace, []byte(serviceID)) }

func entryOf(id string, source Source, app config.App, userID uuid.UUID) entry {
	return entry{
		Service: tool.Service{ID: id, Name: app.Name, Description: app.Description, Kind: app.Kind},
		key:     keyOf(id), source: source, app: app, userID: userID,
	}
}

// isListed reports whether the user has anything to set or to be told about it. Apps with fixed credentials are just there.
func (e entry) isListed() bool { return e.record != nil || isPersonal(e.app.MCP.Auth) }

func (e entry) host() string {
	address, err := url.Parse(e.app.MCP.URL)
	if err != nil {
		return ""
	}
	return address.Host
}

func (e entry) target() connection.Target {
	target := connection.Target{Service: e.key, UserID: e.userID, URL: e.app.MCP.URL}
	if r := e.record; r != nil {
		if target.ConnectorID, target.Shared = &r.ID, r.Shared; r.Role != "" {
			target.TeamID = &r.TeamID
		}
	}
	return target
}

func (e entry) canConnect() bool {
	return e.app.MCP.Auth == config.AuthOAuth && e.Unavailable == nil && (e.record == nil || !e.record.Shared || e.record.isTeamAdmin())
}

// entries reads memberships anew each time, so that whoever loses a connector loses it at once.
func (d *Directory) entries(ctx context.Context, userID uuid.UUID) ([]entry, error) {
	entries, err := d.appEntries(ctx, userID)
	if err != nil {
		return nil, err
	}
	signedIn := false
	if d.cfg.Auth.Issuer != "" && len(d.cfg.Audiences()) > 0 {
		if signedIn, err = d.options.SSO.CanActAs(ctx, userID); err != nil {
			return nil, err
		}
	}
	taken := reservedNames(entries)
	if signedIn && d.cfg.Connector.Console.URL != "" {
		entries = append(entries, d.deploymentEntries(ctx, userID, taken)...)
	}
	connectors, err := d.connectorEntries(ctx, userID, taken)
	if err != nil {
		return nil, err
	}
	entries = append(entries, connectors...)
	for i := range entries {
		entries[i].Unavailable = d.whyUnavailable(entries[i], signedIn)
	}
	return entries, d.markOff(ctx, userID, entries)
}

func (d *Directory) appEntries(ctx context.Context, userID uuid.UUID) (entries []entry, err error) {
	var email string
	if slices.ContainsFunc(d.cfg.Apps, func(app config.App) bool { return app.IsService() && len(app.Emails) > 0 }) {
		user, err := d.accounts.ByID(ctx, userID)
		if err != nil {
			return nil, err
		}
		email = user.Email
	}
	for _, app := range d.cfg.Apps {
		if app.IsService() && app.Admits(email) {
			entries = append(entries, entryOf(appID(app), FromConfig, app, userID))
		}
	}
	return entries, nil
}

func (d *Directory) connectorEntries(ctx context.Context, userID uuid.UUID, taken map[string]bool) ([]entry, error) {
	records, err := recordsOf(ctx, d.db, userID)
	if err != nil {
		return nil, err
	}
	var teams []teamName
	if slices.ContainsFunc(records, func(r record) bool { return r.TeamID != userID }) {
		if teams, err = teamsOf(ctx, d.db, userID); err != nil {
			return nil, err
		}
	}
	prefixes := teamPrefixes(teams)
	entries := make([]entry, len(records))
	for i := range records {
		r := &records[i]
		entries[i] = r.entry(serviceName(*r, userID, prefixes, taken), userID)
	}
	return entries, nil
}

// cannotStart is why nobody can use an app that signs in this way.
func (d *Directory) cannotStart(auth string) *problem.Error {
	switch {
	case auth == config.AuthOAuth && d.options.Box == nil:
		return errNoKey
	case auth == config.AuthZitadel && d.cfg.Auth.Issuer == "":
		return errNoIssuer
	default:
		return nil
	}
}

func (d *Directory) whyUnavailable(e entry, signedIn bool) *problem.Error {
	switch reason := d.cannotStart(e.app.MCP.Auth); {
	case reason != nil:
		return reason
	case e.app.MCP.Auth == config.AuthZitadel && !signedIn:
		return sso.ErrSignInNeeded
	case e.record != nil && !e.record.Vetted && !d.cfg.Connector.UserConnectors:
		return errForbidden
	default:
		return nil
	}
}

func (d *Directory) markOff(ctx context.Context, userID uuid.UUID, entries []entry) error {
	if !slices.ContainsFunc(entries, entry.isListed) {
		return nil
	}
	off, err := database.Column[uuid.UUID](ctx, d.db, `SELECT service FROM connector_switches WHERE user_id = $1`, userID)
	if err != nil {
		return fmt.Errorf("load what is switched off: %w", err)
	}
	for i, e := range entries {
		entries[i].off = e.isListed() && slices.Contains(off, e.key)
	}
	return nil
}

// entry finds one of those that a user's list of connectors has.
func (d *Directory) entry(ctx context.Context, userID, key uuid.UUID) (entry, error) {
	entries, err := d.entries(ctx, userID)
	if err != nil {
		return entry{}, err
	}
	if i := slices.IndexFunc(entries, func(e entry) bool { return e.key == key && e.isListed() }); i >= 0 {
		return entries[i], nil
	}
	return entry{}, errNoConnector
}
