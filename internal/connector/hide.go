package connector

import (
	"slices"
	"strings"
	"sync"
)

const (
	// minSecretBytes keeps a setting such as "1", which is among the secrets, from being blanked out of every text.
	minSecretBytes = 6
	// keptTokens is how many of a service's changing tokens are remembered.
	keptTokens = 4
)

// hider blanks a service's secrets out of what it says in errors and logs.
type hider struct {
	fixed []string

	mu     sync.Mutex // guards tokens
	tokens []string
}

func hiding(secrets ...string) *hider { return &hider{fixed: secrets} }

// add is for a token that is about to be sent.
func (h *hider) add(token string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !slices.Contains(h.tokens, token) {
		h.tokens = append(h.tokens[max(len(h.tokens)+1-keptTokens, 0):], token)
	}
}

func (h *hider) Replace(text string) string {
	h.mu.Lock()
	secrets := slices.Concat(h.fixed, h.tokens)
	h.mu.Unlock()
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, secret := range secrets {
		if len(secret) >= minSecretBytes {
			pairs = append(pairs, secret, "[secret]")
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
