// Package migrations holds the schema as goose SQL files. A released file never changes.
package migrations

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

// Files are the migrations.
//
//go:embed *.sql
var Files embed.FS

// ErrNewerSchema means that a later planchat has migrated the database.
var ErrNewerSchema = errors.New("the schema is from a newer planchat")

// Pending counts the migrations that [Apply] would run, and changes nothing.
func Pending(ctx context.Context, pool *pgxpool.Pool) (int, error) {
	names, err := fs.Glob(Files, "*.sql")
	if err != nil {
		return 0, err
	}
	var begun bool
	if err := pool.QueryRow(ctx, `SELECT to_regclass('goose_db_version') IS NOT NULL`).Scan(&begun); err != nil || !begun {
		return len(names), err
	}
	var applied int
	err = pool.QueryRow(ctx, `SELECT count(*) FROM goose_db_version WHERE version_id > 0`).Scan(&applied)
	if err == nil && applied > len(names) {
		err = ErrNewerSchema
	}
	return len(names) - applied, err
}

// Apply brings the schema up to date and returns how many migrations that took.
// Processes that start together take turns.
func Apply(ctx context.Context, pool *pgxpool.Pool) (int, error) {
	const retrySeconds, retries = 1, 600
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(retrySeconds, retries))
	if err != nil {
		return 0, fmt.Errorf("prepare the migration lock: %w", err)
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, stdlib.OpenDBFromPool(pool), Files, goose.WithSessionLocker(locker))
	if err != nil {
		return 0, fmt.Errorf("read the migrations: %w", err)
	}
	defer provider.Close()
	applied, err := provider.Up(ctx)
	if err != nil {
		return 0, fmt.Errorf("migrate the database: %w", err)
	}
	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return 0, fmt.Errorf("read the schema version: %w", err)
	}
	if current > known {
		return 0, fmt.Errorf("the database has schema version %d, but this planchat knows only %d: run a newer one", current, known)
	}
	return len(applied), nil
}
