package embedded

import (
	"context"
	"io/fs"

	"github.com/jackc/pgx/v5"
	"go.temporal.io/server/common/config"
	"go.temporal.io/server/common/log"
	schemafiles "go.temporal.io/server/schema"
	"go.temporal.io/server/tools/common/schema"
	sqltool "go.temporal.io/server/tools/sql"
)

// migrate brings a store to the version that this build of Temporal needs.
func (s store) migrate(ctx context.Context, server *pgx.ConnConfig, settings *config.SQL, logger log.Logger) error {
	server.Database = settings.DatabaseName
	conn, err := pgx.ConnectConfig(ctx, server)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	version, err := s.createTables(ctx, conn)
	if err != nil || version == s.version {
		return err
	}

	tool, err := sqltool.NewConnection(settings, logger)
	if err != nil {
		return err
	}
	defer tool.Close()
	if version == "" {
		return schema.NewSetupSchemaTask(tool, &schema.SetupConfig{InitialVersion: s.version}, logger).Run()
	}
	return schema.NewUpdateSchemaTask(tool, &schema.UpdateConfig{SchemaName: s.schema}, logger).Run()
}

// createTables fills an empty database and returns the recorded version, or "" if there is none yet.
// Temporal's own tool commits statement by statement, and could not resume after being killed.
func (s store) createTables(ctx context.Context, conn *pgx.Conn) (version string, err error) {
	var hasTables, hasVersions bool
	err = conn.QueryRow(ctx, `SELECT to_regclass($1) IS NOT NULL, to_regclass('schema_version') IS NOT NULL`, s.table).
		Scan(&hasTables, &hasVersions)
	if err != nil {
		return "", err
	}
	if !hasTables {
		statements, err := fs.ReadFile(schemafiles.Assets(), s.schema+"/schema.sql")
		if err != nil {
			return "", err
		}
		if _, err := conn.Exec(ctx, string(statements)); err != nil { // One query, so one transaction.
			return "", err
		}
	}
	if hasVersions {
		err = conn.QueryRow(ctx, `SELECT coalesce(max(curr_version), '') FROM schema_version`).Scan(&version)
	}
	return version, err
}
