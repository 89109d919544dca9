package provider

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"planchat/internal/config"
	"planchat/internal/problem"
)

const (
	// A configured provider's list is fetched again after listLifetime, or after listPause if it lacks what is wanted.
	listLifetime = 5 * time.Minute
	listPause    = 2 * time.Second
	// listWait is the longest that a provider's slow list holds up a user.
	listWait = 3 * time.Second
)

var configuredIDs = uuid.MustParse("5b0c8f0e-6f0b-4f53-9d0a-3c1f6a7e2d41")

// configured is a provider from the config. If that names no models, they are fetched and kept in memory.
type configured struct {
	endpoint
	fetch func(context.Context) ([]listed, error) // nil where the config names the models

	mu       sync.Mutex // guards all below
	models   []Entry
	syncedAt *time.Time
	failure  *Trouble
	askedAt  time.Time
	pending  chan struct{} // closed when the running fetch ends
}

func (r *Registry) configure(entry config.Provider, secrets config.Secrets) (*configured, error) {
	e, err := r.change(endpoint{id: uuid.NewSHA1(configuredIDs, []byte(entry.Name))}, Settings{
		Name: &entry.Name, Preset: &entry.Preset, BaseURL: &entry.BaseURL, MaxTokensField: &entry.MaxTokensField,
		APIKey: new(secrets.ProviderKeys[entry.Name]), Headers: secrets.ProviderHeaders[entry.Name],
	})
	if err != nil {
		return nil, err
	}
	if r.configuredAs(e.name) != nil {
		return nil, errNameTaken
	}
	c := &configured{endpoint: e}
	for _, model := range entry.Models {
		c.models = append(c.models, c.entry(model.ID, Facts{
			Name: &model.Name, Kind: unlessZero(model.Kind), Tools: model.Tools, Vision: model.Vision, ContextWindow: unlessZero(model.ContextWindow),
			InputPrice: model.InputPrice, OutputPrice: model.OutputPrice, CachedInputPrice: model.CachedInputPrice,
		}))
		if kind := c.models[len(c.models)-1].Kind; !slices.Contains([]string{KindChat, KindEmbedding, KindImage, KindAudio, KindOther}, kind) {
			return nil, problem.New(problem.Invalid, "model_kind_invalid", "The kind of %s must be chat, embedding, image, audio or other.", model.ID)
		}
	}
	if len(entry.Models) == 0 {
		c.fetch = func(ctx context.Context) ([]listed, error) { return r.fetchModels(ctx, e) }
	}
	return c, nil
}

func (r *Registry) configuredAs(name string) *configured {
	for _, c := range r.configured {
		if strings.EqualFold(c.name, name) {
			return c
		}
	}
	return nil
}

// configuredFor returns nil unless the id is a configured provider's and the actor may see it.
func (r *Registry) configuredFor(actor Actor, id uuid.UUID) *configured {
	for _, c := range r.configured {
		if c.id == id && actor.Admin {
			return c
		}
	}
	return nil
}

func (c *configured) entry(id string, facts Facts) Entry {
	return Entry{ID: uuid.NewSHA1(c.id, []byte(id)), ModelID: id, Ref: c.ref(id), Enabled: true, Traits: traitsOf(c.preset, id, facts)}
}

// list returns the models, and whether they are known at all. It waits for the provider only if
// the list at hand is empty or lacks the wanted id.
func (c *configured) list(ctx context.Context, wanted string) (models []Entry, known bool) {
	if c.fetch == nil {
		return c.models, true
	}
	c.mu.Lock()
	lacking := !slices.ContainsFunc(c.models, func(model Entry) bool { return wanted == "" || model.ModelID == wanted })
	if age := time.Since(c.askedAt); age > listLifetime || (lacking && age > listPause) {
		c.startFetch(ctx)
	}
	pending, patience := c.pending, listWait-time.Since(c.askedAt)
	c.mu.Unlock()
	if lacking && pending != nil {
		select {
		case <-pending:
		case <-time.After(patience):
		case <-ctx.Done():
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.models, c.syncedAt != nil
}

// sync fetches the list now.
func (c *configured) sync(ctx context.Context) {
	if c.fetch == nil {
		return
	}
	c.mu.Lock()
	c.startFetch(ctx)
	pending := c.pending
	c.mu.Unlock()
	select {
	case <-pending:
	case <-ctx.Done():
	}
}

// startFetch needs mu held. The fetch serves every caller, so it outlives the one who started it.
func (c *configured) startFetch(ctx context.Context) {
	if c.pending != nil {
		return
	}
	c.askedAt, c.pending = time.Now(), make(chan struct{})
	go func() {
		found, err := c.fetch(context.WithoutCancel(ctx))
		c.mu.Lock()
		defer c.mu.Unlock()
		if err != nil && c.failure == nil {
			slog.WarnContext(ctx, "a provider did not list its models", "provider", c.name, "error", err)
		}
		if c.failure = troubleIn(err); err == nil {
			c.models, c.syncedAt = make([]Entry, len(found)), new(time.Now())
			for i, model := range found {
				c.models[i] = c.entry(model.ID, model.Facts)
			}
		}
		close(c.pending)
		c.pending = nil
	}()
}

func (c *configured) view(ctx context.Context) Provider {
	models, _ := c.list(ctx, "")
	view := c.endpoint.view()
	view.Source, view.ModelCount, view.EnabledCount = SourceConfig, len(models), len(models)
	c.mu.Lock()
	defer c.mu.Unlock()
	view.SyncedAt, view.SyncError = c.syncedAt, c.failure
	return view
}
