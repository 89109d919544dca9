package account

import (
	"context"

	"github.com/google/uuid"

	"planchat/internal/cleantext"
	"planchat/internal/database"
	"planchat/internal/mail"
)

// writePing tells an admin of a ping that is still open.
func (s *Store) writePing(ctx context.Context, letter *mail.Letter, id uuid.UUID, site string) error {
	ping, err := database.One[struct{ Caller, Reason string }](ctx, s.db, errNothingToSay, `
		SELECT u.name, p.reason FROM pings p JOIN conversations c ON c.id = p.conversation_id JOIN users u ON u.id = c.user_id
		WHERE p.id = $1 AND p.closed_at IS NULL`, id)
	letter.Caller, letter.Reason, letter.Link = ping.Caller, cleantext.Line(ping.Reason), site+"/dashboard/pings/"+id.String()
	return err
}
