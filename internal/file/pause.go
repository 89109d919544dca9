package file

import (
	"context"
	"fmt"

	"planchat/internal/database"
)

const removalLock = `hashtextextended('planchat file removals', 0)`

// PauseRemovals keeps the content of deleted files in place, in every process, until resume is called or this process ends.
func PauseRemovals(ctx context.Context, db *database.DB) (resume func(), err error) {
	conn, err := db.Connect(ctx)
	if err != nil {
		return nil, fmt.Errorf("pause the removal of files: %w", err)
	}
	resume = func() { _ = conn.Close(context.WithoutCancel(ctx)) } // The lock ends with the connection, however that ends.
	if _, err := conn.Exec(ctx, `SELECT pg_advisory_lock(`+removalLock+`)`); err != nil {
		resume()
		return nil, fmt.Errorf("pause the removal of files: %w", err)
	}
	return resume, nil
}

// mayRemove reports false during a pause. After true, none begins until tx ends.
func mayRemove(ctx context.Context, tx *database.Tx) (may bool, err error) {
	err = tx.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock_shared(`+removalLock+`)`).Scan(&may)
	return may, err
}
