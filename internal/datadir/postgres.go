package datadir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"planchat/internal/postgres"
)

const pollInterval = 50 * time.Millisecond

// PostgresURL returns the address of the directory's PostgreSQL, whether or not it runs.
func (d Dir) PostgresURL() (string, error) { return postgres.URL(d.path(PostgresFolder)) }

// HasPostgres reports whether a server has ever made a cluster here.
func (d Dir) HasPostgres() bool {
	_, err := os.Stat(d.path(PostgresFolder))
	return !errors.Is(err, fs.ErrNotExist)
}

// StartPostgres runs the directory's PostgreSQL for a server, once short commands are done with it.
func (d Dir) StartPostgres(ctx context.Context) (cluster *postgres.Cluster, stop func(), err error) {
	for {
		if cluster, stop, err = d.tryPostgres(ctx); !errors.Is(err, errLocked) {
			return cluster, stop, err
		}
		if err := pause(ctx); err != nil {
			return nil, nil, err
		}
	}
}

// BorrowPostgres gives a short command the server's PostgreSQL or, with no server, runs one until done is called.
func (d Dir) BorrowPostgres(ctx context.Context) (url string, done func(), err error) {
	if url, err = d.PostgresURL(); err != nil {
		return "", nil, err
	}
	lastSeen := time.Now()
	for {
		server, serving := d.holder(serverLock)
		runner, running := d.holder(postgresLock)
		switch {
		case !serving:
			if _, done, err = d.tryPostgres(ctx); !errors.Is(err, errLocked) {
				return url, done, err
			}
		case running && runner == server && postgres.Answers(ctx, url):
			return url, func() {}, nil
		case running:
			lastSeen = time.Now()
		case time.Since(lastSeen) > 5*time.Second:
			return "", nil, fmt.Errorf("the server in %s uses an external database: pass its settings with --config", d)
		}
		if err := pause(ctx); err != nil {
			return "", nil, err
		}
	}
}

func (d Dir) tryPostgres(ctx context.Context) (*postgres.Cluster, func(), error) {
	release, err := d.lock(postgresLock)
	if err != nil {
		return nil, nil, err
	}
	cluster, err := postgres.Start(ctx, d.path(PostgresFolder))
	if err != nil {
		release()
		return nil, nil, err
	}
	return cluster, func() { cluster.Stop(); release() }, nil
}

func pause(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pollInterval):
		return nil
	}
}
