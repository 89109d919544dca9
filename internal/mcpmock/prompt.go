package mcpmock

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// AddPrompt offers a prompt whose text is format, filled with its arguments in their order. It refuses to go without a required one.
func (s *Server) AddPrompt(prompt *mcp.Prompt, format string) {
	s.sdk.AddPrompt(prompt, func(_ context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		var values []any
		for _, argument := range prompt.Arguments {
			value, given := req.Params.Arguments[argument.Name]
			if argument.Required && !given {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "missing argument " + argument.Name}
			}
			values = append(values, value)
		}
		text := &mcp.TextContent{Text: fmt.Sprintf(format, values...)}
		return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: text}}}, nil
	})
}
