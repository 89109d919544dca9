package mcpserver

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/uuid"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/toolcall"
)

// maxResultBytes bounds a result's text, and again its images together. Clients refuse an event of 16 MiB.
const maxResultBytes = 2 << 20

func failure(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

// collect returns the result of a call that has ended. A client has no read_result, so it gets a long text whole.
func (e *exchange) collect(ctx context.Context, id uuid.UUID) (*mcp.CallToolResult, error) {
	userID := e.client.User.ID
	call, err := e.Calls.Get(ctx, userID, id)
	if err != nil {
		return nil, err
	}
	text := &mcp.TextContent{Text: call.Result}
	result := &mcp.CallToolResult{IsError: call.Status != toolcall.Done, Content: []mcp.Content{text}}
	if call.ResultFileID != nil {
		whole, start, err := e.Files.Read(ctx, userID, *call.ResultFileID, 0, maxResultBytes)
		if err != nil {
			return nil, err
		}
		if text.Text = strings.ToValidUTF8(string(start), ""); whole.Size > maxResultBytes {
			text.Text += fmt.Sprintf("\n\n[Cut at byte %d of %d.]", maxResultBytes, whole.Size)
		}
	}
	room := int64(maxResultBytes)
	for _, imageID := range call.ImageFileIDs {
		image, data, err := e.Files.Read(ctx, userID, imageID, 0, room)
		switch {
		case err != nil:
			return nil, err
		case image.Size > room:
			text.Text += fmt.Sprintf("\n\n[An image of %d bytes was left out.]", image.Size)
		default:
			room, result.Content = room-image.Size, append(result.Content, &mcp.ImageContent{MIMEType: image.MediaType, Data: data})
		}
	}
	return result, e.Calls.Collected(ctx, id)
}
