package provider

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/problem"
)

// Where a provider comes from.
const (
	SourceConfig   = "config"
	SourceShared   = "shared"
	SourcePersonal = "personal"
)

// maxProviders is for each user, and for the shared ones together.
const maxProviders = 50

var (
	errMissing    = problem.Missing("provider")
	errNameTaken  = problem.New(problem.Conflict, "provider_name_taken", "Another provider already has this name.")
	errNoPersonal = problem.New(problem.Forbidden, "personal_providers_off", "Personal providers are switched off on this server.")
	errNotAdmin   = problem.New(problem.Forbidden, "admins_only", "Only an admin can add a provider for everyone.")
	errReadOnly   = problem.New(problem.Conflict, "provider_read_only", "This provider comes from the config file, and can be changed only there.")
)

// Provider is a provider as the person who manages it sees it.
type Provider struct {
	ID             uuid.UUID         `json:"id" format:"uuid"`
	Name           string            `json:"name"`
	Source         string            `json:"source" enum:"config,shared,personal" doc:"One from the config can be tested and synced, but not changed."`
	Preset         string            `json:"preset"`
	BaseURL        string            `json:"base_url"`
	APIKey         string            `json:"api_key" doc:"Masked, or empty if there is none."`
	Headers        map[string]string `json:"headers" doc:"The values are masked."`
	MaxTokensField string            `json:"max_tokens_field" enum:",max_tokens,max_completion_tokens"`
	ModelCount     int               `json:"model_count"`
	EnabledCount   int               `json:"enabled_count"`
	SyncedAt       *time.Time        `json:"synced_at"`
	SyncError      *Trouble          `json:"sync_error,omitempty" doc:"Why the last sync failed."`
	Inactive       *Trouble          `json:"inactive,omitempty" doc:"Why the config keeps it from being used."`
}

// Trouble is something wrong with a provider.
type Trouble struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func troubleIn(err error) *Trouble {
	if known, ok := problem.As(err); ok && known != nil {
		return &Trouble{known.Code, known.Message}
	}
	return nil
}

func (e endpoint) view() Provider {
	masked := e.credentials.masked()
	view := Provider{
		ID: e.id, Name: e.name, Source: SourceShared, Preset: e.preset.ID, BaseURL: e.baseURL,
		APIKey: masked.Key, Headers: masked.Headers, MaxTokensField: e.maxTokensField,
	}
	if e.personal {
		view.Source = SourcePersonal
	}
	return view
}

// List returns the actor's own providers and, for an admin, those that everyone uses.
func (r *Registry) List(ctx context.Context, actor Actor) ([]Provider, error) {
	var providers []Provider
	for _, c := range r.configured {
		if actor.Admin {
			providers = append(providers, c.view(ctx))
		}
	}
	stored, err := r.views(ctx, actor, nil)
	return append(providers, stored...), err
}

// Get returns one of the providers that [Registry.List] does.
func (r *Registry) Get(ctx context.Context, actor Actor, id uuid.UUID) (Provider, error) {
	if c := r.configuredFor(actor, id); c != nil {
		return c.view(ctx), nil
	}
	views, err := r.views(ctx, actor, &id)
	if err != nil {
		return Provider{}, err
	}
	if len(views) == 0 {
		return Provider{}, errMissing
	}
	return views[0], nil
}

func (r *Registry) views(ctx context.Context, actor Actor, only *uuid.UUID) ([]Provider, error) {
	type counted struct {
		record
		Models, Enabled int
	}
	rows, err := database.All[counted](ctx, r.db, `
		SELECT `+recordColumns+`, counts.* FROM `+recordTables+`,
		LATERAL (SELECT count(*), count(*) FILTER (WHERE m.enabled) AS enabled FROM provider_models m WHERE m.provider_id = p.id AND `+offered+`) counts
		WHERE `+managed+` AND p.id = coalesce($3, p.id) ORDER BY p.owner_id NULLS FIRST, p.created_at`, actor.ID, actor.Admin, only)
	if err != nil {
		return nil, fmt.Errorf("list the providers: %w", err)
	}
	views := make([]Provider, len(rows))
	for i, row := range rows {
		e, err := r.endpointOf(row.record)
		if err != nil {
			return nil, err
		}
		view := e.view()
		view.ModelCount, view.EnabledCount, view.SyncedAt, view.SyncError = row.Models, row.Enabled, row.SyncedAt, row.SyncError
		view.Inactive = troubleIn(r.inactive(e))
		views[i] = view
	}
	return views, nil
}

// Create saves a provider and fetches its models. If that fails, it is saved all the same, with a SyncError.
func (r *Registry) Create(ctx context.Context, actor Actor, settings Settings, shared bool) (Provider, error) {
	if shared && !actor.Admin {
		return Provider{}, errNotAdmin
	}
	if err := r.limitCalls(ctx, actor); err != nil {
		return Provider{}, err
	}
	owner := &actor.ID
	if shared {
		owner = nil
	}
	e, sealed, err := r.prepare(endpoint{id: uuid.New(), personal: !shared, guarded: !actor.Admin}, settings)
	if err != nil {
		return Provider{}, err
	}
	added, err := r.db.Exec(ctx, `
		INSERT INTO providers (id, owner_id, name, preset, base_url, max_tokens_field, credentials)
		SELECT $1, $2, $3, $4, $5, $6, $7 WHERE (SELECT count(*) FROM providers WHERE owner_id IS NOT DISTINCT FROM $2) < $8`,
		e.id, owner, e.name, e.preset.ID, e.baseURL, e.maxTokensField, sealed, maxProviders)
	if err != nil {
		return Provider{}, saveError(err)
	}
	if added.RowsAffected() == 0 {
		return Provider{}, problem.New(problem.Conflict, "too_many_providers", "There can be at most %d providers. Remove one first.", maxProviders)
	}
	return r.syncAndGet(ctx, actor, e)
}

// Update changes a provider, and fetches its models again if the way to reach it changed.
func (r *Registry) Update(ctx context.Context, actor Actor, id uuid.UUID, settings Settings) (Provider, error) {
	if err := r.limitCalls(ctx, actor); err != nil {
		return Provider{}, err
	}
	var before, after endpoint
	err := r.whileLocked(ctx, actor, id, func(tx *database.Tx, e endpoint) (err error) {
		var sealed []byte
		before = e
		if after, sealed, err = r.prepare(e, settings); err != nil {
			return err
		}
		_, err = tx.Exec(ctx, `UPDATE providers SET name = $2, preset = $3, base_url = $4, max_tokens_field = $5, credentials = $6 WHERE id = $1`,
			id, after.name, after.preset.ID, after.baseURL, after.maxTokensField, sealed)
		return saveError(err)
	})
	if err != nil {
		return Provider{}, err
	}
	if before.baseURL == after.baseURL && before.preset.ID == after.preset.ID && before.credentials.equal(after.credentials) {
		return r.Get(ctx, actor, id)
	}
	return r.syncAndGet(ctx, actor, after)
}

// Delete removes a provider and its models. The replies that they wrote stay.
func (r *Registry) Delete(ctx context.Context, actor Actor, id uuid.UUID) error {
	return r.whileLocked(ctx, actor, id, func(tx *database.Tx, _ endpoint) error {
		if _, err := tx.Exec(ctx, `DELETE FROM providers WHERE id = $1`, id); err != nil {
			return fmt.Errorf("delete the provider: %w", err)
		}
		return nil
	})
}

// prepare returns the changed endpoint and its sealed credentials, if it may be saved.
func (r *Registry) prepare(e endpoint, settings Settings) (endpoint, []byte, error) {
	if e.personal && !r.settings.PersonalProviders {
		return e, nil, errNoPersonal
	}
	e, err := r.change(e, settings)
	if err != nil {
		return e, nil, err
	}
	if reason := r.inactive(e); reason != nil {
		return e, nil, reason
	}
	sealed, err := r.seal(e.id, e.credentials)
	return e, sealed, err
}

func saveError(err error) error {
	if database.IsDuplicate(err) {
		return errNameTaken
	}
	if err != nil {
		return fmt.Errorf("save the provider: %w", err)
	}
	return nil
}
