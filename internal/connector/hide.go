package connector

import (
	"net/url"
	"slices"
	"strings"
	"sync"
)

const (
	// minSecretBytes keeps a setting such as "1", which is among the secrets, from being blanked out of every text.
	minSecretBytes = 6
	// minKeyBytes is the shortest part of an address that is taken for a key.
	minKeyBytes = 16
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

// keysIn returns what could be a key in an address. Errors quote it whole, in part, decoded, or as it is after a redirect.
func keysIn(address string) []string {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil
	}
	keys := slices.Concat([]string{parsed.RequestURI()}, strings.Split(parsed.EscapedPath(), "/"), strings.Split(parsed.Path, "/"))
	for pair := range strings.SplitSeq(parsed.RawQuery, "&") {
		value := pair[strings.Index(pair, "=")+1:]
		decoded, _ := url.QueryUnescape(value) // What can't be decoded is quoted as it is.
		keys = append(keys, value, decoded)
	}
	return slices.DeleteFunc(keys, func(key string) bool { return len(key) < minKeyBytes })
}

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
