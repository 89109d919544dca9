package embedded

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

var errSecondServer = errors.New("another planchat already runs its embedded Temporal on this database: to run several, set [temporal] address in each")

// lock keeps a second embedded Temporal off the database until unlock is called.
// Two would take the same shards from each other without end.
func lock(ctx context.Context, url string) (unlock func(), err error) {
	conn, err := connectLocked(ctx, url)
	if err != nil {
		return nil, err
	}
	held, release := context.WithCancel(context.WithoutCancel(ctx))
	released := make(chan struct{})
	go func() {
		defer close(released)
		hold(held, conn, url)
	}()
	return func() { release(); <-released }, nil
}

// hold takes the lock again whenever its connection breaks, as when PostgreSQL restarts.
func hold(ctx context.Context, conn *pgx.Conn, url string) {
	for {
		if conn != nil {
			_, _ = conn.WaitForNotification(ctx) // None comes: it returns when the connection or ctx ends.
			_ = conn.Close(context.WithoutCancel(ctx))
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
		var err error
		if conn, err = connectLocked(ctx, url); errors.Is(err, errSecondServer) {
			slog.ErrorContext(ctx, err.Error())
		}
	}
}

func connectLocked(ctx context.Context, url string) (*pgx.Conn, error) {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return nil, fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	// The wait lets PostgreSQL notice that the last holder was killed. The keepalives do so if its machine is gone.
	_, err = conn.Exec(ctx, `
		SET lock_timeout = '2s'; SET idle_session_timeout = 0;
		SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
		SELECT pg_advisory_lock(hashtextextended('planchat embedded temporal', 0))`)
	if err == nil {
		return conn, nil
	}
	_ = conn.Close(ctx) // The first error is the one to tell.
	const lockNotAvailable = "55P03"
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok && pgErr.Code == lockNotAvailable {
		return nil, errSecondServer
	}
	return nil, fmt.Errorf("lock the database for the embedded Temporal: %w", err)
}
