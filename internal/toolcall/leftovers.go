package toolcall

import (
	"context"
	"time"

	"github.com/google/uuid"

	"planchat/internal/database"
)

// clientRetention is how long the journal keeps a client's call, which no conversation's end would delete. Its audit entry stays.
const clientRetention = 24 * time.Hour

// Stalled lists the clients' calls that are older than age, and whose workflow should be running.
func (s *Store) Stalled(ctx context.Context, age time.Duration) ([]uuid.UUID, error) {
	return database.Column[uuid.UUID](ctx, s.DB, `
		SELECT id FROM tool_calls WHERE client_id IS NOT NULL AND finished_at IS NULL AND status <> 'waiting' AND created_at < now() - $1::interval`, age)
}

// DropClient ends the calls of a user's client that have not been sent, and with them their approvals.
func (s *Store) DropClient(ctx context.Context, userID, clientID uuid.UUID) error {
	return s.dropUnsent(ctx, "The client was disconnected, so the call did not run.", `user_id = $1 AND client_id = $2`, userID, clientID)
}

// DropClients is [Store.DropClient] for all the clients of a user who may no longer act.
func (s *Store) DropClients(ctx context.Context, userID uuid.UUID) error {
	return s.dropUnsent(ctx, "The account was shut out, so the call did not run.", `user_id = $1 AND client_id IS NOT NULL`, userID)
}

// Prune ends the allowed calls that their clients never repeated, and deletes clients' old calls with their files.
func (s *Store) Prune(ctx context.Context) error {
	err := s.dropUnsent(ctx, "The client did not repeat the call in time, so it did not run.",
		`client_id IS NOT NULL AND `+lastChange+` < now() - $1::interval`, RepeatWindow)
	if err != nil {
		return err
	}
	_, err = s.DB.Exec(ctx, `
		WITH old AS (DELETE FROM tool_calls WHERE client_id IS NOT NULL AND finished_at < now() - $1::interval RETURNING result_file_id, image_file_ids)
		DELETE FROM files WHERE id IN (SELECT unnest(image_file_ids || result_file_id) FROM old)`, clientRetention)
	return err
}

func (s *Store) dropUnsent(ctx context.Context, why, condition string, args ...any) error {
	ids, err := database.Column[uuid.UUID](ctx, s.DB, `SELECT id FROM tool_calls c WHERE finished_at IS NULL AND `+condition, args...)
	for _, id := range ids {
		err := s.Change(ctx, id, func(call *Locked) error {
			if call.Status == Pending || call.Status == Waiting {
				call.End(Stopped, Result{Text: why})
			}
			return nil
		})
		if UnlessGone(err) != nil {
			return err
		}
	}
	return err
}
