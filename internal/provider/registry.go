// Package provider knows which models a user can reach, and through which provider.
//
// A provider comes from the config, from an admin for everyone, or from a user for themselves.
// A model is named by a ref, "provider/id". A personal provider's refs start with a tilde, so that
// no name a user or an admin chooses can ever send someone's messages to another provider.
package provider

import (
	"fmt"
	"net/http"
	"time"

	"github.com/google/uuid"

	"planchat/internal/config"
	"planchat/internal/database"
	"planchat/internal/llm"
	"planchat/internal/netguard"
	"planchat/internal/secret"
)

// Options are for tests. The zero value is production.
type Options struct {
	// RetryDelay is the first pause before a model is asked again.
	RetryDelay time.Duration
	// Guard carries the requests of providers whose owner is not an admin.
	Guard *netguard.Guard
}

// Registry holds the providers. It is safe for concurrent use.
type Registry struct {
	db           *database.DB
	box          *secret.Box
	settings     config.Models
	defaultModel string
	retryDelay   time.Duration
	configured   []*configured
	direct       *http.Transport
	guard        *netguard.Guard
}

// Actor is the user who asks.
type Actor struct {
	ID    uuid.UUID
	Admin bool
}

// NewRegistry checks the configured providers without calling them. With no box, keys can't be stored.
func NewRegistry(db *database.DB, cfg config.Config, box *secret.Box, opts Options) (*Registry, error) {
	r := &Registry{
		db: db, box: box, settings: cfg.Models, defaultModel: cfg.Chat.DefaultModel,
		retryDelay: opts.RetryDelay, direct: llm.NewTransport(), guard: opts.Guard,
	}
	if r.guard == nil {
		r.guard = netguard.New(netguard.Options{})
	}
	for _, entry := range cfg.Providers {
		provider, err := r.configure(entry, cfg.Secrets)
		if err != nil {
			return nil, fmt.Errorf("provider %q in the config: %w", entry.Name, err)
		}
		r.configured = append(r.configured, provider)
	}
	return r, nil
}

// Close drops the idle connections to the providers.
func (r *Registry) Close() {
	r.direct.CloseIdleConnections()
	r.guard.CloseIdleConnections()
}
