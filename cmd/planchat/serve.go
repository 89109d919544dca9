package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync/atomic"

	"github.com/spf13/cobra"

	"planchat/cmd/planchat/app"
	"planchat/internal/config"
	"planchat/temporal/webui"
)

func serveCommand(flags *flags) *cobra.Command {
	var noWorker bool
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the UI, the API and a worker, with PostgreSQL and Temporal unless the config names others",
		Args:  cobra.NoArgs,
		RunE: flags.untilStopped(func(ctx context.Context, cfg config.Config) error {
			return serve(ctx, cfg, app.Options{Worker: !noWorker, Version: version})
		}),
	}
	cmd.Flags().StringVar(&flags.Listen, "listen", "", "`address` to serve on (default 127.0.0.1:8080)")
	cmd.Flags().StringVar(&flags.ExternalURL, "external-url", "", "`URL` at which browsers reach the server (default the listen address)")
	cmd.Flags().BoolVar(&noWorker, "no-worker", false, "leave answering to separate worker processes")
	return cmd
}

// serve starts from the database up and stops in the opposite order.
func serve(ctx context.Context, cfg config.Config, opts app.Options) error {
	if err := app.CheckAgents(cfg); err != nil {
		return err
	}
	listener, address, err := listen(ctx, cfg.Server.Listen, "--listen")
	if err != nil {
		return err
	}
	defer listener.Close()
	cfg.Server.Listen = address
	cfg.Auth.ExternalURL = cmp.Or(cfg.Auth.ExternalURL, config.URLOf(address))

	var current atomic.Pointer[app.App]
	stopMetrics, err := serveMetrics(ctx, cfg.Telemetry.MetricsListen, &current)
	if err != nil {
		return err
	}
	defer stopMetrics()

	services, err := startServices(ctx, &cfg)
	if err != nil {
		return err
	}
	defer services.stop()
	opts.TemporalUI = webui.New(cfg)
	application, err := startApp(ctx, cfg, opts)
	if err != nil {
		return err
	}
	defer application.Close()
	current.Store(application)
	setupLink, err := application.SetupLink(ctx)
	if err != nil {
		return err
	}
	failed, stopHTTP := serveHTTP(listener, application.Handler(), application.Drain)
	defer stopHTTP()

	greet(cfg, services.postgres != nil, setupLink)
	defer slog.InfoContext(ctx, "stopping")
	return services.wait(ctx, failed)
}

func startApp(ctx context.Context, cfg config.Config, opts app.Options) (*app.App, error) {
	db, _, err := openMigrated(ctx, cfg.Database.URL)
	if err != nil {
		return nil, err
	}
	db.Close()
	return app.Start(ctx, cfg, opts)
}

func greet(cfg config.Config, holdsData bool, setupLink string) {
	greeting := "\nplanchat is running at " + cfg.Auth.ExternalURL
	if cfg.Auth.ExternalURL != config.URLOf(cfg.Server.Listen) {
		greeting += " (listening on " + cfg.Server.Listen + ")"
	}
	if holdsData {
		greeting += "\nIts data is in " + cfg.Server.DataDir
	}
	switch {
	case cfg.Auth.DevOnlyNoAuth:
		greeting += "\n\nDEV_ONLY_NO_AUTH is set: everyone on this machine is signed in as an admin."
	case setupLink != "":
		greeting += "\n\nCreate the first admin with this one-time link:\n  " + setupLink
	}
	fmt.Print(greeting, "\n\n")
}
