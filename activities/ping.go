package activities

import (
	"context"
	"errors"
	"log/slog"

	"github.com/google/uuid"
)

// errPingNotPosted stands in for the cause in Temporal's history, which would name the webhook's host.
var errPingNotPosted = errors.New("the ping was not posted; the server's log has the cause")

// PostPing tries once to send a ping to the webhook.
func (a *Activities) PostPing(ctx context.Context, pingID uuid.UUID) error {
	ctx, done := untilShutdown(ctx)
	defer done()
	if err := a.Pings.Post(ctx, pingID); err != nil {
		slog.WarnContext(ctx, "could not post a ping to the webhook; it will be tried again", "ping", pingID, "error", err)
		return errPingNotPosted
	}
	return nil
}
