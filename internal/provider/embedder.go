package provider

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"planchat/internal/llm"
	"planchat/internal/problem"
)

// Embedder is an embedding model. Only a provider that is for everyone can offer one, since it reads everyone's documents.
type Embedder struct{ model Model }

// Ref names the model.
func (e Embedder) Ref() string { return e.model.Ref }

// Embed is [llm.Client.Embed] for this model, with the cost worked out from its price.
func (e Embedder) Embed(ctx context.Context, texts []string) (llm.Embeddings, error) {
	embeddings, err := e.model.client.Embed(ctx, e.model.ID, texts)
	if price := e.model.InputPrice; price != nil {
		embeddings.Usage.Cost = new(float64(embeddings.Usage.InputTokens) * *price / 1e6)
	}
	return embeddings, err
}

// Embedder returns the embedding model that a ref names.
func (r *Registry) Embedder(ctx context.Context, ref string) (Embedder, error) {
	models, err := r.named(ctx, KindEmbedding, uuid.Nil, ref)
	if err != nil {
		return Embedder{}, err
	}
	if len(models) == 0 {
		return Embedder{}, problem.New(problem.Invalid, "embedding_model_unavailable",
			"The embedding model %s is not available. It must be of the kind embedding, switched on, and from a provider for everyone.", shown(ref))
	}
	return Embedder{models[0]}, nil
}

// EmbeddingModels lists the refs that [Registry.Embedder] finds.
func (r *Registry) EmbeddingModels(ctx context.Context) ([]string, error) {
	models, err := r.available(ctx, KindEmbedding, uuid.Nil, unlimited)
	refs := make([]string, len(models))
	for i, model := range models {
		refs[i] = model.Ref
	}
	return refs, err
}

// ConfiguredEmbeddingModel is the ref of the first embedding model that the config names, or "".
// One that a provider merely lists is never used unasked.
func (r *Registry) ConfiguredEmbeddingModel() string {
	for _, c := range r.configured {
		if c.fetch != nil {
			continue
		}
		if at := slices.IndexFunc(c.models, func(entry Entry) bool { return entry.Kind == KindEmbedding }); at >= 0 {
			return c.models[at].Ref
		}
	}
	return ""
}
