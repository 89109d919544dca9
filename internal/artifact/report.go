package artifact

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"planchat/internal/cleantext"
	"planchat/internal/conversation"
	"planchat/internal/database"
)

// A page that fails in a loop can't fill the model's context.
const (
	maxErrors      = 10
	maxErrorLength = 500
)

// Report records that a version was shown or run, and what went wrong, if anything. Number 0 is the newest.
// The model hears of the newest version's errors only when there is a new one among them.
func (s *Store) Report(ctx context.Context, userID, id uuid.UUID, number int, messages []string) error {
	return s.change(ctx, userID, id, func(tx *database.Tx, a locked) error {
		version, err := readVersion(ctx, tx, userID, id, number)
		if err != nil {
			return err
		}
		all := version.Errors
		for _, message := range messages {
			if message = cleantext.Shorten(cleantext.Line(message), maxErrorLength); message != "" && len(all) < maxErrors && !slices.Contains(all, message) {
				all = append(all, message)
			}
		}
		tx.Last(`UPDATE artifact_versions SET errors = $3 WHERE artifact_id = $1 AND number = $2 AND errors IS DISTINCT FROM $3`, id, version.Number, all)
		if len(all) > len(version.Errors) && version.Number == a.Version {
			conversation.Note(tx, a.ConversationID, a.errorsNote(), describeErrors(a.Name, a.Version, all))
		}
		s.Events.Nudge(tx, userID)
		return nil
	})
}

func describeErrors(name string, number int, messages []string) string {
	return fmt.Sprintf("Version %d of the artifact %q has these errors, which you can mend with artifact_publish:\n- %s", number, name, strings.Join(messages, "\n- "))
}

// awaitReport gives a browser a moment to show a version. It returns nil if none did.
func (s *Store) awaitReport(ctx context.Context, userID uuid.UUID, published Published) (messages []string, err error) {
	waiting, cancel := context.WithTimeout(ctx, s.ShowWait)
	defer cancel()
	err = s.Events.Await(waiting, userID, func(ctx context.Context) (bool, error) {
		err := s.DB.QueryRow(ctx, `SELECT errors FROM artifact_versions WHERE artifact_id = $1 AND number = $2`, published.ID, published.Version).Scan(&messages)
		return messages != nil, err
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, nil
	}
	if err != nil || len(messages) == 0 {
		return messages, err
	}
	return messages, s.change(ctx, userID, published.ID, func(tx *database.Tx, a locked) error {
		conversation.Note(tx, a.ConversationID, a.errorsNote(), "")
		return nil
	})
}
