package provider

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"

	"planchat/internal/cleantext"
	"planchat/internal/llm"
	"planchat/internal/problem"
)

const (
	personalMark  = "~"
	maxNameLength = 60
)

// Settings are the parts of a provider that a user sets. What is nil stays as it is.
type Settings struct {
	Name           *string           `json:"name,omitempty" doc:"Unique, with no slash. The default is the preset's name."`
	Preset         *string           `json:"preset,omitempty" doc:"The id of a preset. The default is told from the base URL."`
	BaseURL        *string           `json:"base_url,omitempty" doc:"The default is the preset's."`
	APIKey         *string           `json:"api_key,omitempty" doc:"Its masked form keeps the saved key, and an empty string removes it."`
	Headers        map[string]string `json:"headers,omitempty" doc:"Replaces all extra headers. A masked value keeps the saved one."`
	MaxTokensField *string           `json:"max_tokens_field,omitempty" enum:",max_tokens,max_completion_tokens" doc:"Empty leaves it to the preset."`
}

// endpoint is all that it takes to call a provider.
type endpoint struct {
	id             uuid.UUID
	name           string
	preset         Preset
	baseURL        string
	maxTokensField string
	credentials    credentials
	personal       bool
	// guarded is set while the provider's owner is not an admin.
	guarded bool
}

func (e endpoint) ref(modelID string) string {
	if e.personal {
		return personalMark + e.name + "/" + modelID
	}
	return e.name + "/" + modelID
}

// change checks settings and applies them to an endpoint, which may be a new one.
func (r *Registry) change(e endpoint, settings Settings) (endpoint, error) {
	preset, address, err := locate(valueOr(settings.Preset, e.preset.ID), valueOr(settings.BaseURL, e.baseURL))
	if err != nil {
		return e, err
	}
	if e.guarded {
		if err := r.guard.Check(address); err != nil {
			return e, err
		}
	}
	credentials, kept, err := e.credentials.changed(settings.APIKey, settings.Headers)
	if err != nil {
		return e, err
	}
	if kept && !sameOrigin(address, e.baseURL) {
		return e, errKeyNeededAgain
	}
	e.preset, e.baseURL, e.credentials = preset, address.String(), credentials
	e.maxTokensField = valueOr(settings.MaxTokensField, e.maxTokensField)
	if e.maxTokensField != "" && e.maxTokensField != "max_tokens" && e.maxTokensField != "max_completion_tokens" {
		return e, problem.New(problem.Invalid, "max_tokens_field_invalid", "max_tokens_field must be max_tokens or max_completion_tokens.")
	}
	e.name = cmp.Or(cleantext.Line(valueOr(settings.Name, e.name)), preset.Name)
	if strings.Contains(e.name, "/") || strings.HasPrefix(e.name, personalMark) || utf8.RuneCountInString(e.name) > maxNameLength {
		return e, problem.New(problem.Invalid, "provider_name_invalid", "A provider's name has at most %d characters and no slash, and does not start with a tilde.", maxNameLength)
	}
	return e, nil
}

func (r *Registry) client(e endpoint) *llm.Client {
	client := &llm.Client{
		Transport: r.direct, Provider: e.id.String(), BaseURL: e.baseURL, APIKey: e.credentials.Key, Headers: e.credentials.Headers,
		Dialect: e.preset.dialect, Silence: r.settings.SilenceTimeout.Duration, RetryDelay: r.retryDelay,
	}
	client.Dialect.MaxTokensField = cmp.Or(e.maxTokensField, client.Dialect.MaxTokensField)
	if e.guarded {
		client.Transport = r.guard
	}
	return client
}

// listed is a model in a provider's list.
type listed struct {
	ID    string `json:"id"`
	Facts Facts  `json:"facts"`
}

// fetchModels asks the provider for its list. A failure of the provider is a problem with the code of an [llm.Error].
func (r *Registry) fetchModels(ctx context.Context, e endpoint) ([]listed, error) {
	listings, err := r.client(e).Models(ctx)
	if err != nil {
		return nil, asProblem(err)
	}
	models, seen := []listed{}, map[string]bool{}
	for _, listing := range listings {
		if e.preset.ID == presetGemini {
			listing.ID = strings.TrimPrefix(listing.ID, "models/")
		}
		if !e.preset.ManualModels && !seen[listing.ID] && isModelID(listing.ID) && len(models) < maxModels {
			models, seen[listing.ID] = append(models, listed{listing.ID, factsIn(listing)}), true
		}
	}
	return models, nil
}

func asProblem(err error) error {
	if failure, ok := errors.AsType[*llm.Error](err); ok {
		return problem.New(problem.Upstream, failure.Code, "%s", failure.Message)
	}
	return err
}

func valueOr[T any](value *T, fallback T) T {
	if value == nil {
		return fallback
	}
	return *value
}
