package provider

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/problem"
)

var errMissingModel = problem.Missing("model")

// Entry is one of a provider's models, as the person who manages the provider sees it.
type Entry struct {
	ID      uuid.UUID `json:"id" format:"uuid"`
	ModelID string    `json:"model_id" doc:"The provider's id for the model."`
	Ref     string    `json:"ref"`
	Enabled bool      `json:"enabled"`
	Manual  bool      `json:"manual" doc:"It was added by hand, and can be removed."`
	Edited  bool      `json:"edited" doc:"Some traits were set by hand."`
	Traits
}

// EntryChange edits a model. What is nil stays as it is.
type EntryChange struct {
	Enabled *bool `json:"enabled,omitempty"`
	Reset   bool  `json:"reset,omitempty" doc:"Forgets all earlier edits first."`
	Facts
}

// Entries lists all of a provider's models, of any kind, switched on or not.
func (r *Registry) Entries(ctx context.Context, actor Actor, providerID uuid.UUID) ([]Entry, error) {
	if c := r.configuredFor(actor, providerID); c != nil {
		entries, _ := c.list(ctx, "")
		return entries, nil
	}
	e, err := r.find(ctx, actor, providerID)
	if err != nil {
		return nil, err
	}
	rows, err := database.All[entryRecord](ctx, r.db, `
		SELECT `+entryColumns+` FROM provider_models m WHERE m.provider_id = $1 AND `+offered+` ORDER BY m.position, m.model_id`, e.id)
	if err != nil {
		return nil, fmt.Errorf("list the provider's models: %w", err)
	}
	entries := make([]Entry, len(rows))
	for i, row := range rows {
		entries[i] = row.entry(e)
	}
	return entries, nil
}

// AddEntry adds a model that the provider does not list. No sync removes it.
func (r *Registry) AddEntry(ctx context.Context, actor Actor, providerID uuid.UUID, modelID string, facts Facts) (entry Entry, err error) {
	err = r.whileLocked(ctx, actor, providerID, func(tx *database.Tx, e endpoint) error {
		if modelID = strings.Trim(modelID, pastedWrapping); !isModelID(modelID) {
			return problem.New(problem.Invalid, "model_id_invalid", "A model's id is one line of 1 to %d characters.", maxModelIDLength)
		}
		var count int
		if err := tx.QueryRow(ctx, `SELECT count(*) FROM provider_models WHERE provider_id = $1`, e.id).Scan(&count); err != nil {
			return fmt.Errorf("count the models: %w", err)
		}
		if count >= maxModels {
			return problem.New(problem.Conflict, "too_many_models", "A provider can have at most %d models.", maxModels)
		}
		exists := problem.New(problem.Conflict, "model_exists", "The provider already has the model %s.", modelID)
		row, err := database.One[entryRecord](ctx, tx, exists, `
			INSERT INTO provider_models AS m (provider_id, model_id, manual, edits) VALUES ($1, $2, true, $3)
			ON CONFLICT (provider_id, model_id) DO UPDATE SET manual = true, enabled = true, edits = m.edits || $3 WHERE NOT `+offered+`
			RETURNING `+entryColumns, e.id, modelID, facts.cleaned())
		entry = row.entry(e)
		return err
	})
	return entry, err
}

// UpdateEntry edits a model. Edits overrule the provider's list, now and after any sync.
func (r *Registry) UpdateEntry(ctx context.Context, actor Actor, providerID, id uuid.UUID, change EntryChange) (entry Entry, err error) {
	err = r.whileLocked(ctx, actor, providerID, func(tx *database.Tx, e endpoint) error {
		row, err := database.One[entryRecord](ctx, tx, errMissingModel, `
			UPDATE provider_models m SET enabled = coalesce($3, enabled), edits = CASE WHEN $4 THEN '{}' ELSE edits END || $5
			WHERE provider_id = $1 AND id = $2 RETURNING `+entryColumns, e.id, id, change.Enabled, change.Reset, change.cleaned())
		entry = row.entry(e)
		return err
	})
	return entry, err
}

// EnableEntries switches several of a provider's models on or off: those named, or all of them if ids is nil.
func (r *Registry) EnableEntries(ctx context.Context, actor Actor, providerID uuid.UUID, ids []uuid.UUID, enabled bool) error {
	return r.whileLocked(ctx, actor, providerID, func(tx *database.Tx, e endpoint) error {
		_, err := tx.Exec(ctx, `UPDATE provider_models SET enabled = $3 WHERE provider_id = $1 AND ($2::uuid[] IS NULL OR id = ANY ($2))`, e.id, ids, enabled)
		if err != nil {
			return fmt.Errorf("switch the models: %w", err)
		}
		return nil
	})
}

// DeleteEntry removes a model that was added by hand. A listed one would return with the next sync, so it can only be switched off.
func (r *Registry) DeleteEntry(ctx context.Context, actor Actor, providerID, id uuid.UUID) error {
	return r.whileLocked(ctx, actor, providerID, func(tx *database.Tx, e endpoint) error {
		deleted, err := database.One[struct{ Manual bool }](ctx, tx, errMissingModel,
			`DELETE FROM provider_models WHERE provider_id = $1 AND id = $2 RETURNING manual`, e.id, id)
		if err == nil && !deleted.Manual {
			return problem.New(problem.Conflict, "model_listed", "The provider lists this model, so it can be switched off but not removed.")
		}
		return err
	})
}
