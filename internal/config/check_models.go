package config

import (
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"
)

func (r *report) checkModels(cfg *Config, presets map[string]string) {
	r.atLeast("models.silence_timeout", cfg.Models.SilenceTimeout, 100*time.Millisecond)
	names := map[string]bool{}
	for i := range cfg.Providers {
		key, provider := element("providers", i), &cfg.Providers[i]
		r.checkProvider(key, provider, presets)
		sameName := func(other Provider) bool { return strings.EqualFold(other.Name, provider.Name) }
		if slices.ContainsFunc(cfg.Providers[:i], sameName) && provider.Name != "" {
			r.fail(key+".name", "repeats %q: each provider needs a name of its own", provider.Name)
		}
		names[provider.Name] = true
	}
	r.checkDefaultModel(cfg)

	for name, secret := range cfg.Secrets.ProviderKeys {
		key := "secrets.provider_keys." + name
		cfg.Secrets.ProviderKeys[name] = strings.TrimSpace(secret)
		if !names[name] {
			r.fail(key, "belongs to no [[providers]] entry")
		} else if !httpguts.ValidHeaderFieldValue(cfg.Secrets.ProviderKeys[name]) {
			r.fail(key, "must be on one line")
		}
	}
	for name, headers := range cfg.Secrets.ProviderHeaders {
		key := "secrets.provider_headers." + name
		if !names[name] {
			r.fail(key, "belongs to no [[providers]] entry")
		}
		for header, value := range headers {
			if !httpguts.ValidHeaderFieldName(header) || !httpguts.ValidHeaderFieldValue(value) {
				r.fail(key, "holds a name or value that is not valid in an HTTP header")
			}
		}
	}
}

func (r *report) checkProvider(key string, provider *Provider, presets map[string]string) {
	r.required(key+".name", provider.Name)
	if strings.Contains(provider.Name, "/") || strings.HasPrefix(provider.Name, "~") || utf8.RuneCountInString(provider.Name) > 60 {
		r.fail(key+".name", "must have at most 60 characters, no slash and no tilde at the start")
	}
	r.oneOf(key+".max_tokens_field", provider.MaxTokensField, "max_tokens", "max_completion_tokens")
	provider.Preset = strings.ToLower(strings.TrimSpace(provider.Preset))
	presetURL, known := presets[provider.Preset]
	switch {
	case provider.Preset != "" && !known:
		r.oneOf(key+".preset", provider.Preset, slices.Sorted(maps.Keys(presets))...)
	case provider.BaseURL != "":
		if parsed := r.httpURL(key+".base_url", &provider.BaseURL); parsed != nil {
			if query := parsed.Query(); len(query) > 1 || len(query) == 1 && !query.Has("api-version") {
				r.fail(key+".base_url", "can have no parameter but api-version: a key goes in secrets.provider_keys")
			}
		}
	case presetURL == "":
		r.fail(key+".base_url", "must be set, unless a preset supplies it")
	}

	ids := map[string]bool{}
	for i, model := range provider.Models {
		key := element(key+".models", i)
		r.required(key+".id", model.ID)
		if ids[model.ID] && model.ID != "" {
			r.fail(key+".id", "repeats %q", model.ID)
		}
		ids[model.ID] = true
		r.oneOf(key+".kind", model.Kind, "chat", "embedding", "image", "audio", "other")
		if model.ContextWindow < 0 || model.ContextWindow > 1e9 {
			r.fail(key+".context_window", "must be a number of tokens, up to a billion")
		}
		r.price(key+".input_price", model.InputPrice)
		r.price(key+".output_price", model.OutputPrice)
		r.price(key+".cached_input_price", model.CachedInputPrice)
	}
}

// checkDefaultModel lets an unknown provider pass, since an admin may have added it in the UI.
func (r *report) checkDefaultModel(cfg *Config) {
	if cfg.Chat.DefaultModel == "" {
		return
	}
	name, id, _ := strings.Cut(cfg.Chat.DefaultModel, "/")
	if name == "" || id == "" {
		r.fail("chat.default_model", `must be a provider's name, a slash and a model's id, such as "local/qwen3"`)
		return
	}
	for _, provider := range cfg.Providers {
		listed := slices.ContainsFunc(provider.Models, func(model Model) bool { return model.ID == id })
		if provider.Name == name && len(provider.Models) > 0 && !listed {
			r.fail("chat.default_model", "names %q, which is not among the models of %q", id, name)
		}
	}
}

func (r *report) price(key string, value *float64) {
	if value != nil && *value < 0 {
		r.fail(key, "must not be negative")
	}
}
