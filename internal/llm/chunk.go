package llm

import "encoding/json"

// chunk is one event of a stream, or a whole answer, in the union of the providers' shapes.
type chunk struct {
	Choices []struct {
		Delta        piece  `json:"delta"`
		Message      piece  `json:"message"`
		FinishReason string `json:"finish_reason"`
		Error        any    `json:"error"`
	} `json:"choices"`
	Usage *reportedUsage `json:"usage"`
	Groq  struct {
		Usage *reportedUsage `json:"usage"`
		Error any            `json:"error"`
	} `json:"x_groq"`
	Error  any    `json:"error"`
	Object string `json:"object"`
}

type piece struct {
	// Content is a string or a list of typed parts.
	Content          any               `json:"content"`
	Refusal          string            `json:"refusal"`
	Reasoning        *string           `json:"reasoning"`
	ReasoningContent *string           `json:"reasoning_content"`
	ReasoningDetails []json.RawMessage `json:"reasoning_details"`
	ToolCalls        []callPiece       `json:"tool_calls"`
}

type reportedUsage struct {
	Prompt        int `json:"prompt_tokens"`
	Completion    int `json:"completion_tokens"`
	Total         int `json:"total_tokens"`
	CacheHits     int `json:"prompt_cache_hit_tokens"`
	PromptDetails struct {
		Cached int `json:"cached_tokens"`
	} `json:"prompt_tokens_details"`
	Cost any `json:"cost"`
}

// Counts and costs past these are nonsense, and would overflow the sums they go into.
const (
	maxTokenCount = 100_000_000
	maxCost       = 100_000
)

func (u *reportedUsage) usage() Usage {
	bounded := func(count int) int { return min(max(count, 0), maxTokenCount) }
	usage := Usage{InputTokens: bounded(u.Prompt)}
	// Gemini counts thinking in the total only, and bills it as output.
	usage.OutputTokens = max(bounded(u.Completion), bounded(u.Total)-usage.InputTokens)
	usage.CachedTokens = min(bounded(max(u.PromptDetails.Cached, u.CacheHits)), usage.InputTokens)
	if cost, ok := u.Cost.(float64); ok && cost >= 0 && cost <= maxCost {
		usage.Cost = &cost
	}
	return usage
}

func (c *chunk) reportsError() bool {
	if len(c.Choices) > 0 && (c.Choices[0].FinishReason == "error" || !isBlank(c.Choices[0].Error)) {
		return true
	}
	return !isBlank(c.Error) || !isBlank(c.Groq.Error) || c.Object == "error"
}
