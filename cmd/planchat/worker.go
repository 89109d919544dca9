package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"planchat/cmd/planchat/app"
	"planchat/internal/config"
	"planchat/internal/datadir"
	"planchat/internal/postgres"
)

func workerCommand(flags *flags) *cobra.Command {
	var healthAddress, metricsAddress string
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Answer messages for servers that share its data directory, or its PostgreSQL and Temporal",
		Args:  cobra.NoArgs,
		RunE: flags.untilStopped(func(ctx context.Context, cfg config.Config) error {
			cfg.Telemetry.MetricsListen = cmp.Or(metricsAddress, cfg.Telemetry.MetricsListen)
			return work(ctx, cfg, healthAddress)
		}),
	}
	cmd.Flags().StringVar(&healthAddress, "listen", "", "`address` for /healthz and /readyz (default none)")
	cmd.Flags().StringVar(&metricsAddress, "metrics-listen", "", "`address` for /metrics (default [telemetry] metrics_listen)")
	return cmd
}

// worker runs the app without its API. It is its own health handler, since the app can be replaced.
type worker struct{ current atomic.Pointer[app.App] }

func work(ctx context.Context, cfg config.Config, healthAddress string) error {
	if err := app.CheckAgents(cfg); err != nil {
		return err
	}
	var w worker
	stopMetrics, err := serveMetrics(ctx, cfg.Telemetry.MetricsListen, &w.current)
	if err != nil {
		return err
	}
	defer stopMetrics()
	if healthAddress != "" {
		listener, address, err := listen(ctx, healthAddress, "--listen")
		if err != nil {
			return err
		}
		_, stop := serveHTTP(listener, &w, func() {}) // If it fails, the probes tell.
		defer stop()
		fmt.Println("Health checks are at", config.URLOf(address))
	}
	for ctx.Err() == nil {
		if err := w.run(ctx, cfg); err != nil {
			return err
		}
	}
	return nil
}

// run works until a signal, or until the embedded Temporal has come back on another port.
func (w *worker) run(ctx context.Context, cfg config.Config) error {
	dir := datadir.Dir(cfg.Server.DataDir)
	followsDir := cfg.Temporal.Address == ""
	if err := joinServer(ctx, &cfg); err != nil {
		return err
	}
	application, err := startApp(ctx, cfg, app.Options{Worker: true, Version: version})
	if err != nil {
		return err
	}
	defer application.Close()
	w.current.Store(application)
	defer w.current.Store(nil)

	fmt.Printf("planchat is working on the task queue %q at %s\n", cfg.Temporal.TaskQueue, cfg.Temporal.Address)
	err = until(ctx, time.Second, func() bool {
		return followsDir && cmp.Or(dir.Addresses().Temporal, cfg.Temporal.Address) != cfg.Temporal.Address
	})
	slog.InfoContext(ctx, "stopping")
	return err
}

func (w *worker) ServeHTTP(res http.ResponseWriter, req *http.Request) {
	if application := w.current.Load(); application != nil {
		application.HealthHandler().ServeHTTP(res, req)
	} else if req.URL.Path != "/healthz" {
		http.Error(res, "starting", http.StatusServiceUnavailable)
	}
}

// joinServer fills in what cfg leaves to the data directory's server, and waits for that to come up.
func joinServer(ctx context.Context, cfg *config.Config) (err error) {
	dir := datadir.Dir(cfg.Server.DataDir)
	joinsPostgres := cfg.Database.URL == ""
	if joinsPostgres {
		if cfg.Database.URL, err = dir.PostgresURL(); err != nil {
			return err
		}
	}
	isUp := func() bool {
		hasTemporal := cmp.Or(cfg.Temporal.Address, dir.Addresses().Temporal) != ""
		return hasTemporal && (!joinsPostgres || dir.HasServer() && postgres.Answers(ctx, cfg.Database.URL))
	}
	if !isUp() {
		slog.InfoContext(ctx, "waiting for `planchat serve` or `planchat services`", "data_dir", dir)
		// The two may have been started together, so only a server's absence runs out the time.
		lastSeen, gone := time.Now(), false
		err := until(ctx, 100*time.Millisecond, func() bool {
			if dir.HasServer() {
				lastSeen = time.Now()
			}
			gone = time.Since(lastSeen) > 10*time.Second
			return gone || isUp()
		})
		if gone {
			err = errors.New("no server runs in " + string(dir) + ": start `planchat serve --no-worker` or `planchat services` there, or set [database] url and [temporal] address")
		}
		if err != nil {
			return err
		}
	}
	cfg.Temporal.Address = cmp.Or(cfg.Temporal.Address, dir.Addresses().Temporal)
	cfg.Auth.ExternalURL = externalURL(*cfg)
	if joinsPostgres {
		return useGeneratedKey(cfg)
	}
	return nil
}

// until polls a condition.
func until(ctx context.Context, interval time.Duration, holds func() bool) error {
	for !holds() {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(interval):
		}
	}
	return nil
}
