package provider

import (
	"slices"
	"strings"
)

// Each mark below is looked for at the start of a word of the id. Words are what lies between
// punctuation other than dots, and a mark that ends in a dash must end a word too.

var kindMarks = []struct {
	kind  string
	marks []string
}{
	{KindOther, []string{"rerank", "moderation", "davinci", "babbage", "turbo-instruct", "sora", "veo-", "aqa-", "prompt-guard", "llama-guard", "computer-use"}},
	{KindEmbedding, []string{"embed", "bge-", "e5-", "gte-", "minilm", "mpnet"}},
	{KindAudio, []string{"whisper", "tts-", "transcribe", "audio", "realtime", "orpheus"}},
	{KindImage, []string{"dall-e", "image", "flux", "stable-diffusion", "sdxl"}},
}

// families are tried in order, so a narrower one stands before a wider one.
var families = []struct {
	marks         []string
	tools, vision bool
	contextWindow int
}{
	{[]string{"gpt-5"}, true, true, 272_000},
	{[]string{"gpt-4.1"}, true, true, 1_000_000},
	{[]string{"gpt-4o", "chatgpt-4o", "gpt-4-turbo"}, true, true, 128_000},
	{[]string{"gpt-oss"}, true, false, 131_072},
	{[]string{"gpt-4-"}, true, false, 8192},
	{[]string{"gpt-3.5", "gpt-35"}, true, false, 16_385},
	{[]string{"o3-mini"}, true, false, 200_000},
	{[]string{"o1-", "o3-", "o4-", "claude"}, true, true, 200_000},
	{[]string{"gemini"}, true, true, 1_000_000},
	{[]string{"gemma3-1b", "gemma-3-1b", "gemma3n", "gemma-3n"}, false, false, 32_768},
	{[]string{"gemma3", "gemma-3"}, false, true, 131_072},
	{[]string{"gemma2", "gemma-2", "llama3-", "llama-3-", "smollm", "phi3", "phi-3"}, false, false, 8192},
	{[]string{"llama2", "llama-2", "tinyllama", "codellama", "llava", "moondream"}, false, false, 4096},
	{[]string{"llama4", "llama-4", "pixtral", "mistral-medium", "grok-4"}, true, true, 131_072},
	{[]string{"llama3", "llama-3", "deepseek", "mistral-large", "kimi", "glm-4", "grok", "command"}, true, false, 128_000},
}

var visionMarks = []string{"vision", "vl-", "llava", "moondream", "qwen2.5vl", "smolvlm", "minicpm-v"}

// unknownContextWindow errs on the small side: too small a guess wastes room, too large a one fails turns.
const unknownContextWindow = 32_768

var wordBreaks = strings.NewReplacer("/", "-", ":", "-", "_", "-", " ", "-", "@", "-")

// guess says what a model probably is, from nothing but its id.
func guess(id string) Traits {
	words := "-" + wordBreaks.Replace(strings.ToLower(id)) + "-"
	has := func(marks []string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool {
			return strings.Contains(words, "-"+mark) || strings.Contains(words, "."+mark)
		})
	}
	for _, entry := range kindMarks {
		if has(entry.marks) {
			return Traits{Name: id, Kind: entry.kind, ContextWindow: 8192}
		}
	}
	traits := Traits{Name: id, Kind: KindChat, Tools: true, ContextWindow: unknownContextWindow}
	for _, family := range families {
		if has(family.marks) {
			traits.Tools, traits.Vision, traits.ContextWindow = family.tools, family.vision, family.contextWindow
			break
		}
	}
	traits.Vision = traits.Vision || has(visionMarks)
	return traits
}
