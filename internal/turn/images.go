package turn

import (
	"context"
	"log/slog"

	"github.com/google/uuid"

	"planchat/internal/conversation"
	"planchat/internal/llm"
	"planchat/internal/provider"
)

const (
	maxImages = 8
	// maxImageBytes stays under the strictest provider's limit once it is in base64.
	maxImageBytes = 3_750_000
)

// images loads the newest images that tools returned, for a model that can see. They take a quarter of its window at most.
func (r *Runner) images(ctx context.Context, step *conversation.Step, model provider.Model) map[uuid.UUID]llm.Image {
	if !model.Vision {
		return nil
	}
	var ids []uuid.UUID
	for _, entry := range step.Context.Entries {
		for _, part := range entry.Parts {
			if part.Exchange != nil {
				ids = append(ids, part.Exchange.ImageIDs...)
			}
		}
	}
	room := min(maxImages, max(1, model.ContextWindow/4/llm.TokensPerImage))
	images := map[uuid.UUID]llm.Image{}
	for _, id := range ids[max(0, len(ids)-room):] {
		file, data, err := r.Files.Read(ctx, step.UserID, id, 0, maxImageBytes)
		if err != nil {
			slog.WarnContext(ctx, "could not show the model an image", "file", id, "error", err)
		} else if file.Size <= maxImageBytes {
			images[id] = llm.Image{MediaType: file.MediaType, Data: data}
		}
	}
	return images
}
