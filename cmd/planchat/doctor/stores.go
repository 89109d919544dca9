package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"planchat/internal/database"
	"planchat/internal/datadir"
	"planchat/internal/secret"
	"planchat/migrations"
	"planchat/temporal"
)

const oldestPostgres = 15

func (e *exam) dir() datadir.Dir { return datadir.Dir(e.cfg.Server.DataDir) }

func (e *exam) database(ctx context.Context) {
	url, remedy := e.cfg.Database.URL, "Check the host, user, password and database in [database] url, and that PostgreSQL admits this machine."
	if url == "" {
		if !e.dir().HasPostgres() {
			e.note(fmt.Sprintf("%s holds no database yet", e.dir()), "`planchat serve` creates it. If you expected one, name its folder with --data-dir.")
			return
		}
		remedy = "See postgres.log in the data directory, and run this as the user that runs planchat."
		borrowed, done, err := e.dir().BorrowPostgres(ctx)
		if err != nil {
			e.fail(err, remedy)
			return
		}
		url, e.cleanups = borrowed, append(e.cleanups, done)
	}
	db, err := database.Open(ctx, url, 2)
	if err != nil {
		e.fail(err, remedy)
		return
	}
	e.cleanups = append(e.cleanups, db.Close)
	e.schema(ctx, db)
}

func (e *exam) schema(ctx context.Context, db *database.DB) {
	var (
		version  int
		encoding string
	)
	err := db.QueryRow(ctx, `SELECT current_setting('server_version_num')::int / 10000, current_setting('server_encoding')`).Scan(&version, &encoding)
	pending, schemaErr := migrations.Pending(ctx, db.Pool)
	switch err = cmp.Or(err, schemaErr); {
	case errors.Is(err, migrations.ErrNewerSchema):
		e.fail(err, "Run that version or a later one, or restore a backup from before the upgrade.")
	case err != nil:
		e.fail(err, "Make the user in [database] url the owner of the database.")
	case version < oldestPostgres:
		e.fail(fmt.Errorf("this is PostgreSQL %d", version), fmt.Sprintf("Upgrade to %d or later.", oldestPostgres))
	case encoding != "UTF8":
		e.fail(fmt.Errorf("the database's encoding is %s", encoding), "Create one with ENCODING 'UTF8' TEMPLATE template0.")
	case pending > 0:
		e.note(fmt.Sprintf("PostgreSQL %d answers, and migrations are due: %d", version, pending), "The next start applies them, as does `planchat migrate`.")
	default:
		e.db = db
		e.ok("PostgreSQL %d answers, and its schema is up to date", version)
	}
}

func (e *exam) key(ctx context.Context) {
	const remedy = "Put back the key that the secrets were stored with: encryption.key in the data directory, or [secrets] connector_encryption_key."
	key, err := e.cfg.Secrets.ConnectorEncryptionKey, error(nil)
	if key == "" && e.cfg.Database.URL == "" && e.dir().HasEncryptionKey() {
		key, err = e.dir().EncryptionKey()
	}
	if err == nil && key != "" {
		e.box, err = secret.NewBox(key)
	}
	if err == nil && e.db != nil {
		err = secret.Check(ctx, e.db, e.box)
	}
	switch {
	case err != nil:
		e.fail(err, remedy)
	case key == "" && e.cfg.Database.URL != "":
		e.note("there is no encryption key, so no credential can be stored", "Set [secrets] connector_encryption_key to what `openssl rand -base64 32` prints.")
	case e.hasDatabase("the encryption key is"):
		e.ok("the encryption key opens the stored secrets")
	}
}

func (e *exam) temporal(ctx context.Context) {
	cfg, remedy := e.cfg, "Check [temporal] address and tls, and [secrets] temporal_api_key, and that the namespace exists."
	if cfg.Temporal.Address == "" {
		if !e.dir().HasServer() {
			e.note("the embedded Temporal is not running", "It starts with `planchat serve`. Run this again then.")
			return
		}
		cfg.Temporal.Address, remedy = e.dir().Addresses().Temporal, "Restart planchat, and look for lines with \"temporal\" in its log."
	}
	client, err := temporal.NewClient(cfg, e.db, temporal.Tuning{})
	if err != nil {
		e.fail(err, remedy)
		return
	}
	defer client.Close()
	switch err := client.Ready(ctx); {
	case errors.Is(err, temporal.ErrNoWorker):
		e.fail(fmt.Errorf("no worker takes the task queue %q, so messages wait", cfg.Temporal.TaskQueue), "Start `planchat worker`, or `planchat serve` without --no-worker.")
	case err != nil:
		e.fail(err, remedy)
	case !client.HasLabels(ctx):
		e.note("Temporal answers, but its workflows can't be searched by user or conversation",
			fmt.Sprintf("Add the Keyword search attributes %s and %s to the namespace. A server does so itself where it may.", temporal.UserAttribute, temporal.ConversationAttribute))
	default:
		e.ok("Temporal answers at %s, and a worker takes its tasks", cfg.Temporal.Address)
	}
}
