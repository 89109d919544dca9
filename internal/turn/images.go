package turn

import (
	"context"
	"log/slog"

	"github.com/google/uuid"

	"planchat/internal/conversation"
	"planchat/internal/file"
	"planchat/internal/llm"
	"planchat/internal/provider"
)

const (
	maxImages = 8
	// maxImageBytes stays under the strictest provider's limit once it is in base64.
	maxImageBytes = 3_750_000
)

// images loads the newest images that the user attached or tools returned, for a model that can see.
// They take a quarter of its window at most, or as many as one message can have.
func (r *Runner) images(ctx context.Context, step *conversation.Step, model provider.Model) map[uuid.UUID]llm.Image {
	if !model.Vision {
		return nil
	}
	var ids []uuid.UUID
	for _, entry := range step.Context.Entries {
		for _, part := range entry.Parts {
			if part.Exchange != nil {
				ids = append(ids, part.Exchange.ImageIDs...)
			} else if part.File != nil && part.File.Kind == file.Image {
				ids = append(ids, part.File.ID)
			}
		}
	}
	room := max(1, r.Files.Limits.ImagesPerMessage, min(maxImages, model.ContextWindow/4/llm.TokensPerImage))
	limit := max(maxImageBytes, r.Files.Limits.ImageBytes)
	images := map[uuid.UUID]llm.Image{}
	for _, id := range ids[max(0, len(ids)-room):] {
		stored, data, err := r.Files.Read(ctx, step.UserID, id, 0, limit)
		if err != nil {
			slog.WarnContext(ctx, "could not show the model an image", "file", id, "error", err)
		} else if stored.Size <= limit {
			images[id] = llm.Image{MediaType: stored.MediaType, Data: data}
		}
	}
	return images
}
