package provider

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"

	"planchat/internal/problem"
	"planchat/internal/secret"
)

const (
	credentialsField = "providers.credentials"
	maxHeaders       = 20
	maxSecretLength  = 8192
)

var (
	errKeyNeededAgain = problem.New(problem.Invalid, "key_needed_again",
		"A saved key or header is sent only to the host it was saved for. Enter it again for the new address, or clear it.")
	errNoEncryptionKey = problem.New(problem.Conflict, "no_encryption_key",
		"Keys can't be saved until the operator sets connector_encryption_key under [secrets].")

	headerName  = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,100}$`)
	headerValue = regexp.MustCompile(`^[ -~]*$`)
	// ownHeaders frame the request, and so are not for users to set.
	ownHeaders = []string{"Accept-Encoding", "Connection", "Content-Length", "Content-Type", "Host", "Te", "Trailer", "Transfer-Encoding", "Upgrade"}
)

type credentials struct {
	Key     string            `json:"key,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
}

// changed applies what a user sent, where nil or a value's mask keeps the value. It reports whether it kept any.
func (c credentials) changed(key *string, headers map[string]string) (next credentials, kept bool, err error) {
	if key == nil || *key == secret.Mask(c.Key) {
		next.Key, kept = c.Key, c.Key != ""
	} else if next.Key = strings.TrimPrefix(strings.Trim(*key, pastedWrapping), "Bearer "); !isSendable(next.Key) {
		return next, false, problem.New(problem.Invalid, "api_key_invalid", "The API key has characters that no key has. Paste the whole key again.")
	}
	if headers == nil {
		next.Headers = c.Headers
		return next, kept || len(c.Headers) > 0, nil
	}
	if len(headers) > maxHeaders {
		return next, false, problem.New(problem.Invalid, "header_invalid", "A provider can have at most %d extra headers.", maxHeaders)
	}
	next.Headers = map[string]string{}
	for name, value := range headers {
		name, value = http.CanonicalHeaderKey(strings.Trim(name, " :")), strings.TrimSpace(value)
		if old := c.Headers[name]; old != "" && value == secret.Mask(old) {
			value, kept = old, true
		}
		if _, twice := next.Headers[name]; twice || !headerName.MatchString(name) || slices.Contains(ownHeaders, name) {
			return next, false, problem.New(problem.Invalid, "header_invalid", "%.100q can't be the name of an extra header, or is there twice.", name)
		}
		if value == "" || !isSendable(value) {
			return next, false, problem.New(problem.Invalid, "header_invalid", "The header %s needs a value of plain ASCII on one line.", name)
		}
		next.Headers[name] = value
	}
	return next, kept, nil
}

func isSendable(value string) bool {
	return len(value) <= maxSecretLength && headerValue.MatchString(value)
}

func (c credentials) equal(other credentials) bool {
	return c.Key == other.Key && maps.Equal(c.Headers, other.Headers)
}

func (c credentials) masked() credentials {
	masked := credentials{Key: secret.Mask(c.Key), Headers: map[string]string{}}
	for name, value := range c.Headers {
		masked.Headers[name] = secret.Mask(value)
	}
	return masked
}

func (r *Registry) seal(id uuid.UUID, c credentials) ([]byte, error) {
	if c.Key == "" && len(c.Headers) == 0 {
		return nil, nil
	}
	if r.box == nil {
		return nil, errNoEncryptionKey
	}
	plain, err := json.Marshal(c)
	if err != nil {
		return nil, fmt.Errorf("encode the credentials: %w", err)
	}
	return r.box.Seal(id, credentialsField, plain), nil
}

func (r *Registry) open(stored record) (credentials, error) {
	var c credentials
	if stored.Credentials == nil {
		return c, nil
	}
	if r.box == nil {
		return c, errNoEncryptionKey
	}
	plain, err := r.box.Open(stored.ID, credentialsField, stored.Credentials)
	if err == nil {
		err = json.Unmarshal(plain, &c)
	}
	if err != nil {
		return c, fmt.Errorf("open the credentials of provider %s: %w", stored.ID, err)
	}
	return c, nil
}
