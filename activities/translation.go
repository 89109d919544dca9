package activities

import (
	"context"

	"github.com/google/uuid"

	"planchat/internal/turn"
)

// TranslateParts translates the next parts of a document, and reports whether there may be more.
func (a *Activities) TranslateParts(ctx context.Context, id uuid.UUID) (bool, error) {
	ctx, done := untilShutdown(ctx)
	defer done()
	more, err := a.Translator.Advance(ctx, id)
	if err != nil && ctx.Err() != nil {
		err = turn.ErrAgain
	}
	return more, quietly(err)
}
