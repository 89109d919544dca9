package provider

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"planchat/internal/llm"
)

// Preset is what is known about a kind of provider.
type Preset struct {
	ID           string `json:"id"`
	Name         string `json:"name"`
	BaseURL      string `json:"base_url" doc:"Empty where every customer has their own."`
	NeedsKey     bool   `json:"needs_key"`
	KeyURL       string `json:"key_url" doc:"The page where keys are made, if there is one."`
	Local        bool   `json:"local" doc:"It usually runs on a private address, which only admins may add."`
	ManualModels bool   `json:"manual_models" doc:"It does not list the models that can be called, so they are added by hand."`

	dialect llm.Dialect
	// contextWindow replaces the guess from a model's id.
	contextWindow int
}

const (
	presetAzure  = "azure"
	presetGemini = "gemini"
	presetOllama = "ollama"
	presetCustom = "custom"
)

var presets = []Preset{
	{
		ID: "openai", Name: "OpenAI", BaseURL: "https://api.openai.com/v1",
		NeedsKey: true, KeyURL: "https://platform.openai.com/api-keys",
		dialect: llm.Dialect{MaxTokensField: "max_completion_tokens"},
	},
	{
		ID: "openrouter", Name: "OpenRouter", BaseURL: "https://openrouter.ai/api/v1",
		NeedsKey: true, KeyURL: "https://openrouter.ai/settings/keys",
		dialect: llm.Dialect{KeyCheckPath: "key"},
	},
	{
		ID: "anthropic", Name: "Anthropic", BaseURL: "https://api.anthropic.com/v1",
		NeedsKey: true, KeyURL: "https://console.anthropic.com/settings/keys",
		dialect: llm.Dialect{ModelsKeyHeader: "X-Api-Key", ModelsHeader: http.Header{"Anthropic-Version": {"2023-06-01"}}, ModelsQuery: "limit=1000"},
	},
	{
		ID: presetGemini, Name: "Gemini", BaseURL: "https://generativelanguage.googleapis.com/v1beta/openai",
		NeedsKey: true, KeyURL: "https://aistudio.google.com/apikey",
		dialect: llm.Dialect{NeedsThoughtSignature: true},
	},
	{
		ID: "groq", Name: "Groq", BaseURL: "https://api.groq.com/openai/v1",
		NeedsKey: true, KeyURL: "https://console.groq.com/keys",
	},
	{
		ID: "deepseek", Name: "DeepSeek", BaseURL: "https://api.deepseek.com/v1",
		NeedsKey: true, KeyURL: "https://platform.deepseek.com/api_keys",
		dialect: llm.Dialect{NeedsReasoningContent: true},
	},
	{
		ID: presetAzure, Name: "Azure OpenAI", NeedsKey: true, ManualModels: true,
		dialect: llm.Dialect{KeyHeader: "Api-Key", MaxTokensField: "max_completion_tokens"},
	},
	// Unless told otherwise, Ollama runs any model with a small window, and silently drops what does not fit.
	{ID: presetOllama, Name: "Ollama", BaseURL: "http://127.0.0.1:11434/v1", Local: true, contextWindow: 4096},
	// Its own default port, 8080, is also ours.
	{ID: "llamacpp", Name: "llama.cpp", BaseURL: "http://127.0.0.1:8081/v1", Local: true},
	{ID: "vllm", Name: "vLLM", BaseURL: "http://127.0.0.1:8000/v1", Local: true},
	{ID: presetCustom, Name: "OpenAI-compatible"},
}

// Presets lists the kinds of provider. The last one fits any other.
func Presets() []Preset { return slices.Clone(presets) }

// PresetURLs maps each preset's id to its base URL, for checking the config.
func PresetURLs() map[string]string {
	urls := map[string]string{}
	for _, preset := range presets {
		urls[preset.ID] = preset.BaseURL
	}
	return urls
}

// findPreset takes the id or the name, in any case.
func findPreset(name string) (Preset, bool) {
	for _, preset := range presets {
		if strings.EqualFold(name, preset.ID) || strings.EqualFold(name, preset.Name) {
			return preset, true
		}
	}
	return presets[len(presets)-1], false
}

// presetAt tells the kind of provider from its address.
func presetAt(address *url.URL) Preset {
	id := presetCustom
	switch {
	case isAzure(address):
		id = presetAzure
	case address.Port() == "11434":
		id = presetOllama
	}
	for _, preset := range presets {
		if strings.HasPrefix(preset.BaseURL, "https://"+address.Host+"/") {
			return preset
		}
	}
	preset, _ := findPreset(id)
	return preset
}

func isAzure(address *url.URL) bool {
	return slices.ContainsFunc([]string{".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com"}, func(suffix string) bool {
		return strings.HasSuffix(address.Hostname(), suffix)
	})
}
