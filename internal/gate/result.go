package gate

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"

	"planchat/internal/cleantext"
	"planchat/internal/database"
	"planchat/internal/file"
	"planchat/internal/tool"
	"planchat/internal/toolcall"
)

const maxImages = 20

// imageTypes are those that both browsers and vision models take. None of them can hold a script.
var imageTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// keep puts a result's images and files into attachments, and its text into a file if that is more than the model is shown at once.
func (r *run) keep(ctx context.Context, result tool.Result) toolcall.Result {
	text := cleantext.Clean(result.Text)
	kept := toolcall.Result{Text: text, Size: len(text), Whole: result.Whole, View: result.View}
	if r.call.IsPage() && result.Whole != nil { // A page gets the whole result, and no file would ever be read.
		return toolcall.Result{Whole: result.Whole}
	}
	if len(text) > r.call.ResultLimit {
		start := cleantext.Prefix(text, r.call.ResultLimit)
		if kept.FileID = r.addFile(ctx, "result.txt", "text/plain; charset=utf-8", []byte(text)); kept.FileID != nil {
			kept.Text = start + ReadOn(r.call.ID, int64(len(start)), int64(len(text)))
		} else {
			kept.Text = start + "\n\n[Cut here. The rest could not be stored.]"
		}
	}
	for i, image := range result.Images[:min(len(result.Images), maxImages)] {
		if image.FileID != uuid.Nil {
			kept.ImageIDs = append(kept.ImageIDs, image.FileID)
		} else if mediaType := http.DetectContentType(image.Data); slices.Contains(imageTypes, mediaType) {
			if stored, ok := r.attach(ctx, fmt.Sprintf("image-%d.%s", i+1, strings.TrimPrefix(mediaType, "image/")), image.Data); ok {
				kept.ImageIDs = append(kept.ImageIDs, stored.ID)
			}
		}
	}
	if notes := r.keepFiles(ctx, result.Files); notes != "" {
		kept.Text = strings.TrimSpace(kept.Text + "\n\n" + notes)
	}
	if lost := len(result.Images) - len(kept.ImageIDs); lost > 0 {
		kept.Text += fmt.Sprintf("\n\n[%d of the images were left out. A result can have %d, as PNG, JPEG, GIF or WebP.]", lost, maxImages)
	}
	if result.IsError {
		kept.Text = "Error: " + kept.Text
	}
	return kept
}

// ReadOn ends a piece of a long result, and tells the model how to get the next.
func ReadOn(callID uuid.UUID, offset, size int64) string {
	return fmt.Sprintf("\n\n[Cut at byte %d of %d. To read on, call read_result with {\"call_id\":%q,\"offset\":%d}.]", offset, size, callID, offset)
}

// addFile returns nil if the file can't be stored. The call has happened, so it gets its result all the same.
func (r *run) addFile(ctx context.Context, name, mediaType string, content []byte) *uuid.UUID {
	var id uuid.UUID
	err := database.Outwait(ctx, func(ctx context.Context) (err error) {
		id, err = r.Files.Add(ctx, file.New{UserID: r.call.UserID, ConversationID: r.call.ConversationID, Name: name, MediaType: mediaType, Content: content})
		return err
	})
	if err != nil {
		slog.ErrorContext(ctx, "could not store a tool's result", "call", r.call.ID, "error", err)
		return nil
	}
	return &id
}
