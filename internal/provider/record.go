package provider

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"planchat/internal/database"
	"planchat/internal/problem"
)

const (
	recordColumns = `p.id, p.name, p.preset, p.base_url, p.max_tokens_field, p.credentials, p.synced_at, p.sync_error,
		p.owner_id IS NOT NULL, coalesce(NOT u.admin, false)`
	recordTables  = `providers p LEFT JOIN users u ON u.id = p.owner_id`
	selectRecords = `SELECT ` + recordColumns + ` FROM ` + recordTables
	// managed picks the providers that the user $1, who is an admin if $2, may see and change.
	managed = `(p.owner_id = $1 OR (p.owner_id IS NULL AND $2))`

	entryColumns = `m.id, m.model_id, m.enabled, m.manual, coalesce(m.listed, '{}'), m.edits`
	// offered leaves out a model that its provider no longer lists, whose row is kept only for the edits.
	offered = `(m.manual OR m.listed IS NOT NULL)`
)

// record is a row of providers.
type record struct {
	ID                                    uuid.UUID
	Name, Preset, BaseURL, MaxTokensField string
	Credentials                           []byte
	SyncedAt                              *time.Time
	SyncError                             *Trouble
	Personal, Guarded                     bool
}

func (r *Registry) endpointOf(stored record) (endpoint, error) {
	preset, _ := findPreset(stored.Preset)
	credentials, err := r.open(stored)
	return endpoint{
		id: stored.ID, name: stored.Name, preset: preset, baseURL: stored.BaseURL, maxTokensField: stored.MaxTokensField,
		credentials: credentials, personal: stored.Personal, guarded: stored.Guarded,
	}, err
}

// inactive returns why the config keeps a stored provider from being used, if it does.
func (r *Registry) inactive(e endpoint) *problem.Error {
	switch {
	case e.personal && !r.settings.PersonalProviders:
		return errNoPersonal
	case !e.personal && r.configuredAs(e.name) != nil:
		return errNameTaken
	default:
		return nil
	}
}

// entryRecord is a row of provider_models.
type entryRecord struct {
	ID              uuid.UUID
	ModelID         string
	Enabled, Manual bool
	Listed, Edits   Facts
}

func (m entryRecord) entry(e endpoint) Entry {
	return Entry{
		ID: m.ID, ModelID: m.ModelID, Ref: e.ref(m.ModelID), Enabled: m.Enabled, Manual: m.Manual, Edited: m.Edits != Facts{},
		Traits: traitsOf(e.preset, m.ModelID, m.Listed, m.Edits),
	}
}

type joined struct {
	Provider record
	Model    entryRecord
}

func scanJoined(row pgx.Row) (joined, error) {
	var j joined
	p, m := &j.Provider, &j.Model
	err := row.Scan(&p.ID, &p.Name, &p.Preset, &p.BaseURL, &p.MaxTokensField, &p.Credentials, &p.SyncedAt, &p.SyncError, &p.Personal, &p.Guarded,
		&m.ID, &m.ModelID, &m.Enabled, &m.Manual, &m.Listed, &m.Edits)
	return j, err
}

// find returns a provider that the actor manages, stored or configured.
func (r *Registry) find(ctx context.Context, actor Actor, id uuid.UUID) (endpoint, error) {
	if c := r.configuredFor(actor, id); c != nil {
		return c.endpoint, nil
	}
	return r.load(ctx, r.db, actor, id, "")
}

// whileLocked runs fn in a transaction, with a stored provider that the actor manages and that no one else is changing.
func (r *Registry) whileLocked(ctx context.Context, actor Actor, id uuid.UUID, fn func(*database.Tx, endpoint) error) error {
	if r.configuredFor(actor, id) != nil {
		return errReadOnly
	}
	return r.db.InTx(ctx, func(tx *database.Tx) error {
		e, err := r.load(ctx, tx, actor, id, "FOR UPDATE OF p")
		if err != nil {
			return err
		}
		return fn(tx, e)
	})
}

func (r *Registry) load(ctx context.Context, q database.Querier, actor Actor, id uuid.UUID, lock string) (endpoint, error) {
	stored, err := database.One[record](ctx, q, errMissing, selectRecords+` WHERE `+managed+` AND p.id = $3 `+lock, actor.ID, actor.Admin, id)
	if err != nil {
		return endpoint{}, fmt.Errorf("read the provider: %w", err)
	}
	return r.endpointOf(stored)
}
