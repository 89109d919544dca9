package provider

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"planchat/internal/cleantext"
	"planchat/internal/llm"
	"planchat/internal/problem"
)

// The refusals of [Registry.Resolve].
var (
	ErrNoModel     = problem.New(problem.Invalid, "no_model", "No model is set up yet. Add a provider in the settings.")
	ErrUnavailable = problem.New(problem.Invalid, "model_unavailable", "This model is not available. Choose another one.")
)

// Model is a chat model that a user may call.
type Model struct {
	Ref      string `json:"ref" doc:"What names the model everywhere else."`
	Provider string `json:"provider" doc:"The provider's name."`
	ID       string `json:"id" doc:"The provider's id for the model."`
	Personal bool   `json:"personal" doc:"It comes from the user's own provider."`
	Traits

	client *llm.Client
}

// Stream is [llm.Client.Stream] for this model. It offers tools only to a model that takes them,
// and works out the cost from the prices if the provider states none.
func (m Model) Stream(ctx context.Context, req llm.Request, onDelta func(llm.Delta)) (llm.Response, error) {
	if !m.Tools {
		req.Tools = nil
	}
	response, err := m.client.Stream(ctx, m.ID, req, onDelta)
	if response.Usage.Cost == nil {
		response.Usage.Cost = m.Cost(response.Usage)
	}
	return response, err
}

func (r *Registry) modelsOfKind(kind string, e endpoint, entries ...Entry) []Model {
	var models []Model
	client := r.client(e)
	for _, entry := range entries {
		if entry.Enabled && entry.Kind == kind {
			models = append(models, Model{Ref: entry.Ref, Provider: e.name, ID: entry.ModelID, Personal: e.personal, Traits: entry.Traits, client: client})
		}
	}
	return models
}

// Resolve returns the model that a ref names for this user, or their default for an empty ref.
// It makes no query for a configured model, and one for any other that is named.
func (r *Registry) Resolve(ctx context.Context, userID uuid.UUID, ref string) (Model, error) {
	if ref == "" {
		return r.resolveDefault(ctx, userID)
	}
	models, err := r.named(ctx, KindChat, userID, strings.TrimSpace(ref))
	if err != nil {
		return Model{}, err
	}
	if len(models) == 0 {
		return Model{}, problem.New(problem.Invalid, ErrUnavailable.Code, "The model %s is not available. Choose another one.", shown(ref))
	}
	return models[0], nil
}

func shown(ref string) string { return cleantext.Shorten(cleantext.Line(ref), 100) }

// named returns the one model that a ref names, or none.
func (r *Registry) named(ctx context.Context, kind string, userID uuid.UUID, ref string) ([]Model, error) {
	name, id, _ := strings.Cut(ref, "/")
	name, personal := strings.CutPrefix(name, personalMark)
	if !isModelID(id) || name != cleantext.Clean(name) {
		return nil, nil
	}
	if personal {
		return r.storedModels(ctx, kind, 1, `p.owner_id = $1 AND lower(p.name) = lower($2) AND m.model_id = $3`, userID, name, id)
	}
	c := r.configuredAs(name)
	if c == nil {
		return r.storedModels(ctx, kind, 1, `p.owner_id IS NULL AND lower(p.name) = lower($1) AND m.model_id = $2`, name, id)
	}
	entries, known := c.list(ctx, id)
	if !known {
		// The call will tell the user what is wrong with the provider, or it will work after all.
		return r.modelsOfKind(kind, c.endpoint, c.entry(id, Facts{})), nil
	}
	if at := slices.IndexFunc(entries, func(entry Entry) bool { return entry.ModelID == id }); at >= 0 {
		return r.modelsOfKind(kind, c.endpoint, entries[at]), nil
	}
	return nil, nil
}

func (r *Registry) resolveDefault(ctx context.Context, userID uuid.UUID) (Model, error) {
	models, err := r.named(ctx, KindChat, userID, r.defaultModel)
	if err == nil && len(models) == 0 {
		models, err = r.available(ctx, KindChat, userID, 1)
	}
	if err != nil {
		return Model{}, err
	}
	if len(models) == 0 {
		return Model{}, ErrNoModel
	}
	return models[0], nil
}

// Models lists what a user can chat with: the configured models, the shared ones, then their own.
// The ref is that of their default, and is empty only if the list is.
func (r *Registry) Models(ctx context.Context, userID uuid.UUID) (models []Model, defaultRef string, err error) {
	if models, err = r.available(ctx, KindChat, userID, unlimited); err != nil {
		return nil, "", err
	}
	preferred, err := r.named(ctx, KindChat, userID, r.defaultModel)
	if err != nil {
		return nil, "", err
	}
	if len(preferred) > 0 {
		if !slices.ContainsFunc(models, func(model Model) bool { return model.Ref == preferred[0].Ref }) {
			models = append(preferred, models...)
		}
		return models, preferred[0].Ref, nil
	}
	if len(models) > 0 {
		defaultRef = models[0].Ref
	}
	return models, defaultRef, nil
}

const unlimited = 1 << 30

// available stops looking once it has enough.
func (r *Registry) available(ctx context.Context, kind string, userID uuid.UUID, enough int) ([]Model, error) {
	var models []Model
	for _, c := range r.configured {
		entries, _ := c.list(ctx, "")
		if models = append(models, r.modelsOfKind(kind, c.endpoint, entries...)...); len(models) >= enough {
			return models, nil
		}
	}
	stored, err := r.storedModels(ctx, kind, enough, `(p.owner_id IS NULL OR p.owner_id = $1)`, userID)
	return append(models, stored...), err
}

// storedModels returns the usable models of a kind among the rows that a condition picks.
func (r *Registry) storedModels(ctx context.Context, kind string, enough int, condition string, args ...any) ([]Model, error) {
	rows, _ := r.db.Query(ctx, `
		SELECT `+recordColumns+`, `+entryColumns+` FROM `+recordTables+` JOIN provider_models m ON m.provider_id = p.id
		WHERE m.enabled AND `+offered+` AND `+condition+`
		ORDER BY p.owner_id NULLS FIRST, p.created_at, p.id, m.position, m.model_id`, args...) // The rows carry the error too.
	defer rows.Close()
	var models []Model
	var e endpoint
	for len(models) < enough && rows.Next() {
		row, err := scanJoined(rows)
		if err == nil && row.Provider.ID != e.id {
			e, err = r.endpointOf(row.Provider)
		}
		if err != nil {
			return nil, fmt.Errorf("read a model: %w", err)
		}
		if r.inactive(e) == nil {
			models = append(models, r.modelsOfKind(kind, e, row.Model.entry(e))...)
		}
	}
	if err := rows.Err(); err != nil {
		return nil, fmt.Errorf("read the models: %w", err)
	}
	return models, nil
}
