package main

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"github.com/spf13/cobra"

	"planchat/internal/config"
	"planchat/internal/datadir"
	"planchat/internal/postgres"
	"planchat/temporal/embedded"
)

func servicesCommand(flags *flags) *cobra.Command {
	return &cobra.Command{
		Use:   "services",
		Short: "Run the embedded PostgreSQL and Temporal alone",
		Args:  cobra.NoArgs,
		RunE:  flags.untilStopped(runServices),
	}
}

func runServices(ctx context.Context, cfg config.Config) error {
	if !embedsAnything(cfg) {
		return errors.New("there is nothing to run: [database] url and [temporal] address are both set")
	}
	external := cfg
	running, err := startServices(ctx, &cfg)
	if err != nil {
		return err
	}
	defer running.stop()
	if external.Database.URL == "" {
		fmt.Println("PostgreSQL:", cfg.Database.URL)
	}
	if external.Temporal.Address == "" {
		fmt.Println("Temporal:", cfg.Temporal.Address)
	}
	return running.wait(ctx, nil)
}

func embedsAnything(cfg config.Config) bool {
	return cfg.Database.URL == "" || cfg.Temporal.Address == ""
}

// services are the embedded servers that a config leaves to this process.
type services struct {
	postgres *postgres.Cluster
	stops    []func()
}

// startServices starts what cfg names no external server for, and writes the addresses into cfg.
func startServices(ctx context.Context, cfg *config.Config) (*services, error) {
	s := &services{}
	if !embedsAnything(*cfg) {
		return s, nil // Replicas share nothing on disk, so they claim nothing.
	}
	if err := s.start(ctx, cfg); err != nil {
		s.stop()
		return nil, err
	}
	return s, nil
}

func (s *services) start(ctx context.Context, cfg *config.Config) error {
	dir := datadir.Dir(cfg.Server.DataDir)
	stop, err := dir.Claim()
	if err != nil {
		return err
	}
	s.stops = append(s.stops, stop)

	if cfg.Database.URL == "" {
		if err := useGeneratedKey(cfg); err != nil {
			return err
		}
		if s.postgres, stop, err = dir.StartPostgres(ctx); err != nil {
			return err
		}
		s.stops = append(s.stops, stop)
		cfg.Database.URL = s.postgres.URL
	}

	published := datadir.Addresses{URL: cfg.Auth.ExternalURL}
	if cfg.Temporal.Address == "" {
		// The port of the last run lets workers reconnect. Without one, it is 0.
		last, _ := netip.ParseAddrPort(dir.Addresses().Temporal)
		server, err := embedded.Start(ctx, embedded.Options{
			DatabaseURL: cfg.Database.URL,
			Namespace:   cfg.Temporal.Namespace,
			Port:        int(last.Port()),
		})
		if err != nil {
			return err
		}
		s.stops = append(s.stops, server.Stop)
		cfg.Temporal.Address, published.Temporal = server.Address, server.Address
	}
	return dir.Publish(published)
}

// useGeneratedKey is only for the embedded PostgreSQL: replicas of another would each make a different key.
func useGeneratedKey(cfg *config.Config) (err error) {
	if cfg.Secrets.ConnectorEncryptionKey == "" {
		cfg.Secrets.ConnectorEncryptionKey, err = datadir.Dir(cfg.Server.DataDir).EncryptionKey()
	}
	return err
}

// wait returns when the process should end: on a signal, on a failure, or when its PostgreSQL has gone.
func (s *services) wait(ctx context.Context, failed <-chan error) error {
	var postgresEnded <-chan struct{}
	if s.postgres != nil {
		postgresEnded = s.postgres.Done()
	}
	select {
	case <-ctx.Done():
		return nil
	case err := <-failed:
		return err
	case <-postgresEnded:
		return s.postgres.Err()
	}
}

func (s *services) stop() {
	for _, stop := range slices.Backward(s.stops) {
		stop()
	}
}
