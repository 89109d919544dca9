package toolcall

import (
	"context"
	"fmt"

	"planchat/internal/database"
)

// Restored is the cause of an approval for a call that was unfinished in a backup.
const Restored = "restored"

// AskAgain takes back every permission that a restored database holds for a call that changes something,
// since the call may have run after the backup was made. A ticket is one too: its client may send the same answer again.
// No server may be running. It returns how many calls will ask.
func AskAgain(ctx context.Context, db *database.DB) (calls int, err error) {
	err = db.QueryRow(ctx, `
		WITH grants AS (DELETE FROM tool_grants),
		asking AS (
			UPDATE tool_calls c SET cleared = '', decision = 'asked', cause = $1, alive_at = NULL,
				status = CASE status WHEN 'running' THEN 'pending' ELSE status END
			WHERE `+unfinished+` AND risk <> 'read_only' AND decision IN ('asked', 'allowed', 'granted') RETURNING id),
		approvals AS (
			UPDATE waits SET subject = (subject::jsonb || jsonb_build_object('cause', $1::text))::text, client_ticket = NULL
			WHERE kind = 'approval' AND closed_at IS NULL AND call_id IN (SELECT id FROM asking))
		SELECT count(*) FROM asking`, Restored).Scan(&calls)
	if err != nil {
		return 0, fmt.Errorf("have unfinished calls ask again: %w", err)
	}
	return calls, nil
}
