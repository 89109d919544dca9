package llm

// Rough sizes of things in tokens, for providers that don't count.
const (
	BytesPerToken    = 4
	tokensPerMessage = 4
	TokensPerImage   = 1000
)

// EstimateTokens guesses the size of the prompt from its length.
func (r Request) EstimateTokens() int {
	size, fixed := 0, 0
	for _, message := range r.Messages {
		fixed += tokensPerMessage + TokensPerImage*len(message.Images)
		size += len(message.Text)
		for _, call := range message.ToolCalls {
			size += len(call.Name) + len(call.Arguments)
		}
	}
	for _, tool := range r.Tools {
		size += len(tool.Name) + len(tool.Description) + len(tool.Schema)
	}
	return fixed + tokensIn(size)
}

// EstimateUsage guesses what a call has taken whose answer has that many bytes.
func (r Request) EstimateUsage(answerBytes int) Usage {
	return Usage{InputTokens: r.EstimateTokens(), OutputTokens: tokensIn(answerBytes), Estimated: true}
}

func tokensIn(bytes int) int { return (bytes + BytesPerToken - 1) / BytesPerToken }
