package knowledge

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/llm"
	"planchat/internal/outbox"
	"planchat/internal/problem"
	"planchat/internal/provider"
	"planchat/internal/usage"
)

var errModelConfigured = problem.New(problem.Conflict, "embedding_model_configured", "The config sets the embedding model, under [knowledge].")

// EmbeddingSettings say how the installation's documents are embedded.
type EmbeddingSettings struct {
	Model   string   `json:"model" doc:"The ref of the embedding model. With none, search is by keywords alone."`
	Locked  bool     `json:"locked" doc:"The config sets the model."`
	Choices []string `json:"choices" doc:"The embedding models that there are. Only admins are told."`
}

// modelRef names the embedding model, or is empty: the config's, else an admin's choice, else the first that a configured provider names.
func (s *Store) modelRef(ctx context.Context) (ref string, err error) {
	if s.Settings.EmbeddingModel != "" {
		return strings.TrimSpace(s.Settings.EmbeddingModel), nil
	}
	err = s.DB.QueryRow(ctx, `SELECT coalesce((SELECT model FROM embedding_choice), $1)`, s.Models.ConfiguredEmbeddingModel()).Scan(&ref)
	return ref, err
}

// Embedding returns the settings.
func (s *Store) Embedding(ctx context.Context, admin bool) (EmbeddingSettings, error) {
	ref, err := s.modelRef(ctx)
	settings := EmbeddingSettings{Model: ref, Locked: s.Settings.EmbeddingModel != "", Choices: []string{}}
	if err == nil && admin {
		settings.Choices, err = s.Models.EmbeddingModels(ctx)
	}
	return settings, err
}

// ChooseModel sets the embedding model, or none for an empty ref, and has every base embedded by it.
// The model must answer first, so that a wrong choice fails here and not in everyone's uploads.
func (s *Store) ChooseModel(ctx context.Context, ref string) error {
	if s.Settings.EmbeddingModel != "" {
		return errModelConfigured
	}
	if ref = strings.TrimSpace(ref); ref != "" {
		model, err := s.Models.Embedder(ctx, ref)
		if err != nil {
			return err
		}
		if _, err := model.Embed(ctx, []string{probe}); err != nil {
			return explained(err)
		}
		ref = model.Ref()
	}
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		tx.Last(`INSERT INTO embedding_choice (model) VALUES ($1) ON CONFLICT (only_row) DO UPDATE SET model = $1`, ref)
		tx.Last(`UPDATE knowledge_bases SET ` + embedAfresh + ` WHERE embedding_error IS NOT NULL`)
		ids, err := database.Column[uuid.UUID](ctx, tx, `SELECT id FROM knowledge_bases b WHERE EXISTS (SELECT FROM knowledge_documents WHERE base_key = b.key)`)
		for _, id := range ids {
			s.Outbox.Add(tx, outbox.WakeIngestion, id)
		}
		return err
	})
}

// spaceOf returns the key of a model's space. If its vectors have changed their size, that is a new one, and every base is outdated.
func (s *Store) spaceOf(ctx context.Context, ref string, dimensions int) (key int, err error) {
	err = s.DB.InTx(ctx, func(tx *database.Tx) error {
		if _, err := tx.Exec(ctx, `UPDATE embedding_spaces SET model = NULL WHERE model = $1 AND dimensions <> $2`, ref, dimensions); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `
			INSERT INTO embedding_spaces (model, dimensions) SELECT $1, $2 WHERE NOT EXISTS (SELECT FROM embedding_spaces WHERE model = $1)
			ON CONFLICT DO NOTHING`, ref, dimensions)
		if err != nil {
			return err
		}
		return tx.QueryRow(ctx, `SELECT key FROM embedding_spaces WHERE model = $1`, ref).Scan(&key)
	})
	if err != nil {
		return 0, fmt.Errorf("find the model's space: %w", err)
	}
	return key, nil
}

// outdated is the condition that the base b has ready documents which the model in an argument has yet to embed.
func outdated(model string) string {
	return `(` + model + ` <> '' AND NOT EXISTS (SELECT FROM embedding_spaces WHERE key = b.space_key AND model = ` + model + `)
		AND EXISTS (SELECT FROM knowledge_documents WHERE base_key = b.key AND status = 'ready'))`
}

// embedFunc turns texts into vectors.
type embedFunc func(ctx context.Context, texts []string) (llm.Embeddings, error)

// charged makes a model's calls count against a user's budget.
func (s *Store) charged(model provider.Embedder, userID uuid.UUID) embedFunc {
	return func(ctx context.Context, texts []string) (llm.Embeddings, error) {
		if err := s.Budgets.Check(ctx, userID); err != nil {
			return llm.Embeddings{}, err
		}
		return usage.Call{ID: uuid.New(), UserID: userID, Purpose: usage.Embedding, Model: model.Ref()}.Embed(ctx, s.DB, model, texts)
	}
}
