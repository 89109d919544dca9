package knowledge

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"planchat/internal/database"
)

const (
	// maxIndexed is the most dimensions that pgvector indexes. Larger vectors are scanned.
	maxIndexed = 4000
	// pgvectorUsable asks for the first version with iterative scans.
	pgvectorUsable = `EXISTS (SELECT FROM pg_extension WHERE extname = 'vector' AND string_to_array(extversion, '.')::int[] >= '{0,8}' AND to_regtype('halfvec') IS NOT NULL)`
	indexPrefix    = "knowledge_vectors_hnsw_"
)

var errExtensionForbidden = errors.New(`only a superuser can switch pgvector on: run "CREATE EXTENSION vector" in planchat's database`)

func indexName(space int) string { return fmt.Sprint(indexPrefix, space) }

func indexed(dimensions int) string { return fmt.Sprintf(`(embedding::halfvec(%d))`, dimensions) }

// space is an embedding space, and how its index stands.
type space struct {
	Key, Dimensions       int
	Wanted, Exists, Valid bool
}

// KeepIndexes gives each space that has vectors its HNSW index, where PostgreSQL has pgvector, and drops the others'.
// Indexes hold nothing of their own, so pgvector may come or go at any time. Searches and uploads go on during a build.
func (s *Store) KeepIndexes(ctx context.Context) error {
	spaces, err := s.spacesToMend(ctx, s.DB)
	if err != nil || len(spaces) == 0 {
		return err
	}
	conn, err := s.DB.Connect(ctx)
	if err != nil {
		return fmt.Errorf("connect to build an index: %w", err)
	}
	defer conn.Close(context.WithoutCancel(ctx))
	var ours bool
	if err := conn.QueryRow(ctx, `SELECT pg_try_advisory_lock(hashtext($1))`, indexPrefix).Scan(&ours); err != nil || !ours {
		return err
	}
	if spaces, err = s.spacesToMend(ctx, conn); err != nil {
		return err
	}
	for _, space := range spaces {
		if err := mendIndex(ctx, conn, space); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) spacesToMend(ctx context.Context, q database.Querier) ([]space, error) {
	// Looking for the extension's files comes last, since it reads a folder.
	return database.All[space](ctx, q, `
		SELECT * FROM (
			SELECT s.key, s.dimensions,
				$1 AND s.dimensions <= $2 AND EXISTS (SELECT FROM knowledge_bases WHERE space_key = s.key) AND EXISTS (
					SELECT FROM pg_available_extensions
					WHERE name = 'vector' AND string_to_array(coalesce(installed_version, default_version), '.')::int[] >= '{0,8}') AS wanted,
				i.indexrelid IS NOT NULL AS built, coalesce(i.indisvalid, false) AS valid
			FROM embedding_spaces s LEFT JOIN pg_index i ON i.indexrelid = to_regclass($3::text || s.key)) spaces
		WHERE wanted <> built OR built <> valid`, s.Settings.Pgvector, maxIndexed, indexPrefix)
}

func mendIndex(ctx context.Context, conn *pgx.Conn, space space) error {
	// A build that was cut short leaves an index that is not valid.
	statements := []string{`DROP INDEX CONCURRENTLY IF EXISTS ` + indexName(space.Key)}
	if space.Wanted {
		statements = append(statements, `CREATE EXTENSION IF NOT EXISTS vector`,
			// A parallel build would take all this memory at once, and shared, which containers have little of.
			`SET maintenance_work_mem = '512MB'`, `SET max_parallel_maintenance_workers = 0`,
			fmt.Sprintf(`CREATE INDEX CONCURRENTLY %s ON knowledge_vectors USING hnsw (%s halfvec_ip_ops) WHERE space_key = %d`,
				indexName(space.Key), indexed(space.Dimensions), space.Key))
	}
	for _, statement := range statements {
		_, err := conn.Exec(ctx, statement)
		if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == "42501" {
			return errExtensionForbidden
		} else if err != nil {
			return fmt.Errorf("change the index %s: %w", indexName(space.Key), err)
		}
	}
	slog.InfoContext(ctx, "changed a vector index", "index", indexName(space.Key), "built", space.Wanted)
	return nil
}
