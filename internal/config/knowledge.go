package config

// Knowledge is how knowledge bases are searched.
type Knowledge struct {
	// EmbeddingModel is a provider's name, a slash and a model's id. Empty leaves the choice to admins.
	EmbeddingModel string `toml:"embedding_model"`
	// Pgvector uses that extension wherever PostgreSQL has it.
	Pgvector bool `toml:"pgvector"`
}
