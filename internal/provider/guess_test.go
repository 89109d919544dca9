package provider

import (
	"fmt"
	"testing"

	"planchat/internal/llm"
)

func TestABaseURLWorksAsPeoplePasteIt(t *testing.T) {
	for _, tc := range []struct{ preset, pasted, want string }{
		{"OpenAI", "", "openai https://api.openai.com/v1"},
		{"", " \"https://API.openai.com/v1/chat/completions/\"\n", "openai https://api.openai.com/v1"},
		{"custom", "openrouter.ai", "openrouter https://openrouter.ai/api/v1"},
		{"", "localhost:11434", "ollama http://localhost:11434/v1"},
		{"ollama", "192.168.1.5:9000/api/", "ollama http://192.168.1.5:9000/v1"},
		{"", "https://a.openai.azure.com/openai/deployments/d/chat/completions?api-version=1", "azure https://a.openai.azure.com/openai/v1"},
		{"", "HTTPS://example.com/llm/v1/models#top", "custom https://example.com/llm/v1"},
		{"", "https://example.com/v1/?api-version=1", "custom https://example.com/v1?api-version=1"},
	} {
		if preset, address, err := locate(tc.preset, tc.pasted); err != nil || fmt.Sprint(preset.ID, " ", address) != tc.want {
			t.Errorf("%q: got %s %s, %v, want %s", tc.pasted, preset.ID, address, err, tc.want)
		}
	}
	for _, pasted := range []string{"", "https://", "ftp://example.com", "a b", "https://u:p@example.com", "https://example.com?key=1", "https://a\x00b", "https://a%ffb"} {
		if _, address, err := locate("", pasted); err == nil {
			t.Errorf("%q was accepted as %s", pasted, address)
		}
	}
}

func TestAModelsIDHintsAtWhatItIs(t *testing.T) {
	for id, want := range map[string]string{ // kind, tools, vision, context window
		"gpt-4o-mini":                      "chat true true 128000",
		"gpt-4":                            "chat true false 8192",
		"openai/o3":                        "chat true true 200000",
		"us.anthropic.claude-sonnet-4":     "chat true true 200000",
		"llama3:8b":                        "chat false false 8192",
		"meta-llama/Llama-3.3-70B":         "chat true false 128000",
		"Qwen/Qwen2.5-VL-7B-Instruct":      "chat true true 32768",
		"gemma3:12b":                       "chat false true 131072",
		"never-heard-of-it":                "chat true false 32768",
		"text-embedding-3-small":           "embedding false false 8192",
		"nomic-embed-text:latest":          "embedding false false 8192",
		"embeddinggemma":                   "embedding false false 8192",
		"BAAI/bge-reranker-v2-m3":          "other false false 8192",
		"gpt-4o-mini-tts":                  "audio false false 8192",
		"gpt-image-1":                      "image false false 8192",
		"gpt-3.5-turbo-instruct":           "other false false 8192",
		"meta-llama/Llama-3-8B-Turbo-Chat": "chat false false 8192",
	} {
		traits := guess(id)
		if got := fmt.Sprintf("%s %v %v %d", traits.Kind, traits.Tools, traits.Vision, traits.ContextWindow); got != want {
			t.Errorf("%s: got %s, want %s", id, got, want)
		}
	}
}

func TestCachedInputHasItsOwnPriceAndAnUnknownPriceGivesNoCost(t *testing.T) {
	usage := llm.Usage{InputTokens: 3e6, CachedTokens: 2e6, OutputTokens: 1e6}
	if got := (Traits{InputPrice: new(2.0), CachedInputPrice: new(0.5), OutputPrice: new(10.0)}).Cost(usage); *got != 13 {
		t.Errorf("cost = %v, want 13", *got)
	}
	if got := (Traits{InputPrice: new(2.0)}).Cost(usage); got != nil {
		t.Errorf("cost = %v, want none", *got)
	}
}
