package embedded

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/jackc/pgx/v5"
	"go.temporal.io/server/common/config"
	"go.temporal.io/server/common/log"
	"go.temporal.io/server/common/persistence/sql/sqlplugin/postgresql"
	versions "go.temporal.io/server/schema/postgresql/v12"
)

// shards can never change for a database. Each writes one workflow at a time and polls queues of its own.
const shards = 4

// store is one of Temporal's two databases.
type store struct {
	suffix      string
	schema      string
	version     string
	table       string // One that the schema creates.
	connections int    // For each of the four services.
}

var stores = map[string]store{
	"default":    {"_temporal", "postgresql/v12/temporal", versions.Version, "executions", 6},
	"visibility": {"_temporal_visibility", "postgresql/v12/visibility", versions.VisibilityVersion, "executions_visibility", 2},
}

// prepareStores creates or upgrades Temporal's databases beside the one at databaseURL.
func prepareStores(ctx context.Context, databaseURL string, logger log.Logger) (config.Persistence, error) {
	persistence := config.Persistence{
		DefaultStore:     "default",
		VisibilityStore:  "visibility",
		NumHistoryShards: shards,
		DataStores:       map[string]config.DataStore{},
	}
	conn, err := pgx.Connect(ctx, databaseURL)
	if err != nil {
		return persistence, fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	defer conn.Close(ctx)
	var ours string
	if err := conn.QueryRow(ctx, `SELECT current_database()`).Scan(&ours); err != nil {
		return persistence, fmt.Errorf("read the database's name: %w", err)
	}
	for role, store := range stores {
		settings, err := sqlSettings(databaseURL, conn.Config(), ours+store.suffix, store.connections)
		if err != nil {
			return persistence, err
		}
		if err := createDatabase(ctx, conn, settings.DatabaseName); err != nil {
			return persistence, err
		}
		if err := store.migrate(ctx, conn.Config(), settings, logger); err != nil {
			return persistence, fmt.Errorf("set up the database %s: %w", settings.DatabaseName, err)
		}
		persistence.DataStores[role] = config.DataStore{SQL: settings}
	}
	return persistence, nil
}

func createDatabase(ctx context.Context, conn *pgx.Conn, name string) error {
	const longestName = 63
	if len(name) > longestName {
		return fmt.Errorf("the name %s is too long for PostgreSQL: give planchat's database a shorter one", name)
	}
	var exists bool
	err := conn.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1)`, name).Scan(&exists)
	if err == nil && !exists {
		_, err = conn.Exec(ctx, `CREATE DATABASE `+pgx.Identifier{name}.Sanitize())
	}
	if err != nil {
		return fmt.Errorf("create the database %s (or create it yourself, or set [temporal] address): %w", name, err)
	}
	return nil
}

// sqlSettings takes a URL apart for Temporal, which puts it together again.
func sqlSettings(databaseURL string, parsed *pgx.ConnConfig, name string, connections int) (*config.SQL, error) {
	address, err := url.Parse(databaseURL)
	if err != nil {
		return nil, errors.New("[database] url is not a URL")
	}
	attributes := map[string]string{"sslmode": "prefer"}
	for key := range address.Query() {
		attributes[key] = address.Query().Get(key)
	}
	delete(attributes, "dbname")
	attributes["application_name"] = "planchat-temporal"
	// Temporal shares one write-ahead log with planchat's tables, so each of planchat's commits makes
	// Temporal's earlier ones durable, and a power cut leaves both at the same moment in the past.
	attributes["synchronous_commit"] = "off"

	// Temporal would write a space as "+", which PostgreSQL's URLs take literally.
	for _, value := range attributes {
		if strings.Contains(value, " ") || strings.Contains(parsed.Password, " ") {
			return nil, errors.New("it cannot use a [database] url with a space in the password or a parameter")
		}
	}
	host := address.Host
	if host == "" {
		// Temporal insists on a host. A socket's folder, given as a parameter, wins over it.
		host, attributes["host"] = "localhost", parsed.Host
	}
	return &config.SQL{
		PluginName:        postgresql.PluginNamePGX,
		User:              url.User(parsed.User).String(),
		Password:          parsed.Password,
		ConnectAddr:       host,
		ConnectProtocol:   "tcp",
		DatabaseName:      name,
		ConnectAttributes: attributes,
		MaxConns:          connections,
		MaxIdleConns:      connections,
	}, nil
}
