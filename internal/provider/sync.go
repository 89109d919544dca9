package provider

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/llm"
	"planchat/internal/problem"
	"planchat/internal/ratelimit"
)

const callsPerMinute = 60

// Sync fetches a provider's models again, and keeps every edit. If the provider fails, so does Sync, and the models stay.
func (r *Registry) Sync(ctx context.Context, actor Actor, id uuid.UUID) (Provider, error) {
	if err := r.limitCalls(ctx, actor); err != nil {
		return Provider{}, err
	}
	e, err := r.findCallable(ctx, actor, id)
	if err != nil {
		return Provider{}, err
	}
	view, err := r.syncAndGet(ctx, actor, e)
	if err == nil && view.SyncError != nil {
		err = problem.New(problem.Upstream, view.SyncError.Code, "%s", view.SyncError.Message)
	}
	return view, err
}

// limitCalls keeps a user from having the server flood an address with tests and syncs.
func (r *Registry) limitCalls(ctx context.Context, actor Actor) error {
	if actor.Admin {
		return nil
	}
	return ratelimit.Take(ctx, r.db, ratelimit.Limit{Key: "provider calls " + actor.ID.String(), Attempts: callsPerMinute, Window: time.Minute})
}

func (r *Registry) findCallable(ctx context.Context, actor Actor, id uuid.UUID) (endpoint, error) {
	e, err := r.find(ctx, actor, id)
	if err == nil && e.personal && !r.settings.PersonalProviders {
		err = errNoPersonal
	}
	return e, err
}

func (r *Registry) syncAndGet(ctx context.Context, actor Actor, e endpoint) (Provider, error) {
	if c := r.configuredFor(actor, e.id); c != nil {
		c.sync(ctx)
		return c.view(ctx), nil
	}
	models, fetchErr := r.fetchModels(ctx, e)
	err := r.whileLocked(ctx, actor, e.id, func(tx *database.Tx, current endpoint) error {
		if current.baseURL != e.baseURL {
			return nil // It was changed meanwhile, and whoever did that is fetching the right list.
		}
		if fetchErr != nil {
			_, err := tx.Exec(ctx, `UPDATE providers SET sync_error = $2 WHERE id = $1`, e.id, troubleIn(fetchErr))
			return err
		}
		return storeList(ctx, tx, e.id, models)
	})
	if err != nil {
		return Provider{}, fmt.Errorf("store the provider's models: %w", err)
	}
	return r.Get(ctx, actor, e.id)
}

// storeList starts new models switched on, unless someone has been choosing among the provider's models.
func storeList(ctx context.Context, tx *database.Tx, id uuid.UUID, models []listed) error {
	_, err := tx.Exec(ctx, `
		WITH list AS (
			SELECT item->>'id' AS model_id, item->'facts' AS facts, position FROM jsonb_array_elements($2) WITH ORDINALITY AS l (item, position)
		), unlisted AS (
			UPDATE provider_models SET listed = NULL WHERE provider_id = $1 AND model_id NOT IN (SELECT model_id FROM list)
		), synced AS (
			UPDATE providers SET synced_at = now(), sync_error = NULL WHERE id = $1
		)
		INSERT INTO provider_models (provider_id, model_id, position, listed, enabled)
		SELECT $1, model_id, position, facts, NOT EXISTS (SELECT FROM provider_models m WHERE m.provider_id = $1 AND NOT m.enabled AND `+offered+`) FROM list
		ON CONFLICT (provider_id, model_id) DO UPDATE SET position = excluded.position, listed = excluded.listed`, id, models)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `DELETE FROM provider_models m WHERE provider_id = $1 AND NOT `+offered+` AND edits = '{}'`, id)
	return err
}

// testTokens is enough to show that a model answers, and costs next to nothing.
const testTokens = 16

// Test tries settings without saving them, on top of those of a saved provider if id is not nil. It returns how many
// models the provider lists. Given a model's id, it asks that model for a few words instead.
func (r *Registry) Test(ctx context.Context, actor Actor, id *uuid.UUID, settings Settings, modelID string) (modelCount int, err error) {
	if err := r.limitCalls(ctx, actor); err != nil {
		return 0, err
	}
	e := endpoint{guarded: !actor.Admin}
	if id != nil {
		e, err = r.findCallable(ctx, actor, *id)
	} else if !actor.Admin && !r.settings.PersonalProviders {
		err = errNoPersonal
	}
	if err != nil {
		return 0, err
	}
	settings.Name = nil
	if e, err = r.change(e, settings); err != nil {
		return 0, err
	}
	if modelID = strings.TrimSpace(modelID); modelID == "" {
		models, err := r.fetchModels(ctx, e)
		return len(models), err
	}
	question := llm.Request{Messages: []llm.Message{{Role: llm.RoleUser, Text: "Say OK."}}, MaxTokens: testTokens}
	if _, err := r.client(e).Stream(ctx, modelID, question, nil); err != nil {
		return 0, asProblem(err)
	}
	return 1, nil
}
