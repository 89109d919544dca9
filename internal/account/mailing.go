package account

import (
	"context"
	"time"

	"planchat/internal/database"
	"planchat/internal/mail"
	"planchat/internal/ratelimit"
)

// Mail that anyone can ask for is limited, so that planchat can't be used to flood an inbox.
const (
	mailWindow        = time.Hour
	mailsPerRecipient = 10
	mailsPerNetwork   = 200
)

// queueMail does the same work whether or not the address has an account.
func (s *Store) queueMail(ctx context.Context, tx *database.Tx, request mail.Request) error {
	limit := ratelimit.Limit{Key: "mail " + string(request.Kind) + " to " + request.Email, Attempts: mailsPerRecipient, Window: mailWindow}
	if err := ratelimit.Take(ctx, tx, limit); err != nil {
		return err
	}
	mail.Queue(tx, s.options.Outbox, request)
	return nil
}
