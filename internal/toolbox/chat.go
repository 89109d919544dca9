package toolbox

import (
	"context"
	"slices"
	"strings"

	"github.com/google/uuid"

	"planchat/internal/gate"
	"planchat/internal/tool"
)

// Chat is the service that every user has, whose tools are planchat's own operations.
var Chat = tool.Service{
	ID: tool.ChatService, Name: tool.ChatService, Kind: "planchat",
	Description: "This chat itself: search and read the user's earlier conversations; their models and profile",
}

// WithChat adds [Chat] to a directory. Listing it costs no query.
func WithChat(others Directory, tools []gate.Tool) Directory { return withChat{others, tools} }

type withChat struct {
	Directory
	tools []gate.Tool
}

func (d withChat) Services(ctx context.Context, userID uuid.UUID) ([]tool.Service, error) {
	others, err := d.Directory.Services(ctx, userID)
	// Services are found by name, so one with this name would get the chat's calls.
	others = slices.DeleteFunc(slices.Clone(others), func(other tool.Service) bool { return strings.EqualFold(other.Name, Chat.Name) })
	return append(others, Chat), err
}

func (d withChat) Tools(ctx context.Context, userID uuid.UUID, serviceID string) ([]gate.Tool, error) {
	if serviceID == Chat.ID {
		return d.tools, nil
	}
	return d.Directory.Tools(ctx, userID, serviceID)
}
