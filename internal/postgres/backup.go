package postgres

import (
	"context"
	"fmt"
	"io"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

// Backup writes the running cluster at url as a tar stream, with the log that makes all its databases agree
// on the moment at which the stream ends. It speaks the replication protocol, so it needs no pg_basebackup.
func Backup(ctx context.Context, url string, to io.Writer) error {
	conn, err := pgconn.Connect(ctx, url+"&replication=true")
	if err != nil {
		return fmt.Errorf("connect for a backup: %w", err)
	}
	defer conn.Close(ctx)
	// The slot keeps the log from being recycled before it is sent, and ends with the connection.
	if err := conn.Exec(ctx, fmt.Sprintf(`CREATE_REPLICATION_SLOT backup_%d TEMPORARY PHYSICAL (RESERVE_WAL)`, conn.PID())).Close(); err != nil {
		return fmt.Errorf("hold PostgreSQL's log for a backup: %w", err)
	}
	conn.Frontend().Send(&pgproto3.Query{String: `BASE_BACKUP (LABEL 'planchat', CHECKPOINT 'fast', WAL true, WAIT false)`})
	if err := conn.Frontend().Flush(); err != nil {
		return fmt.Errorf("ask for a backup: %w", err)
	}
	const archiveData = 'd'
	for {
		received, err := conn.ReceiveMessage(ctx)
		if err != nil {
			return fmt.Errorf("receive the backup: %w", err)
		}
		switch message := received.(type) {
		case *pgproto3.CopyData:
			if len(message.Data) > 0 && message.Data[0] == archiveData {
				if _, err := to.Write(message.Data[1:]); err != nil {
					return err
				}
			}
		case *pgproto3.ErrorResponse:
			return fmt.Errorf("receive the backup: %w", pgconn.ErrorResponseToPgError(message))
		case *pgproto3.ReadyForQuery:
			return nil
		}
	}
}
