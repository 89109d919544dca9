// Package embedded runs the real Temporal server inside this process, stored in PostgreSQL and listening on loopback.
//
// It takes minutes to compile and seconds to link, so only cmd/planchat imports it.
package embedded

import (
	"context"
	"fmt"
	"time"

	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/server/common/authorization"
	"go.temporal.io/server/common/config"
	"go.temporal.io/server/common/metrics"
	"go.temporal.io/server/common/primitives"
	"go.temporal.io/server/temporal"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"
)

// retention is how long the history of a closed workflow is kept. The record is in planchat's own tables.
const retention = 3 * 24 * time.Hour

// Options say where the server keeps its state and listens.
type Options struct {
	// DatabaseURL is planchat's database. Temporal's two are created beside it and named after it.
	DatabaseURL string
	// Namespace is registered if it is new.
	Namespace string
	// Port is the clients' port on 127.0.0.1. If it is 0 or taken, a free one is chosen.
	Port int
}

// Server is a running Temporal.
type Server struct {
	// Address is the host and port for clients.
	Address string

	services temporal.Server
	logger   *logger
	unlock   func()
}

// Start brings Temporal's schema up to date, and returns once the namespace takes workflows.
// It refuses if another embedded Temporal uses the same database.
func Start(ctx context.Context, opts Options) (*Server, error) {
	unlock, err := lock(ctx, opts.DatabaseURL)
	if err != nil {
		return nil, err
	}
	s := &Server{logger: &logger{}, unlock: unlock}
	if err := s.start(ctx, opts); err != nil {
		s.Stop()
		return nil, fmt.Errorf("start the embedded Temporal: %w", err)
	}
	return s, nil
}

func (s *Server) start(ctx context.Context, opts Options) error {
	persistence, err := prepareStores(ctx, opts.DatabaseURL, s.logger)
	if err != nil {
		return err
	}
	ports, err := choosePorts(ctx, opts.Port)
	if err != nil {
		return err
	}
	s.Address = loopback(ports[primitives.FrontendService])
	services, err := temporal.NewServer(
		temporal.WithConfig(staticConfig(persistence, ports)),
		temporal.ForServices(temporal.DefaultServices),
		// Fixed hosts spare a restart the wait for a killed run's members to expire.
		temporal.WithStaticHosts(hosts(ports)),
		temporal.WithDynamicConfigClient(tuning()),
		temporal.WithLogger(s.logger),
		temporal.WithCustomMetricsHandler(metrics.NoopMetricsHandler),
		temporal.WithAuthorizer(authorization.NewNoopAuthorizer()),
		temporal.WithClaimMapper(func(*config.Config) authorization.ClaimMapper { return authorization.NewNoopClaimMapper() }),
	)
	if err != nil {
		return err
	}
	if err := services.Start(); err != nil {
		return err
	}
	s.services = services
	return registerNamespace(ctx, s.Address, opts.Namespace)
}

// Stop ends the server. Running workflows continue at the next start.
func (s *Server) Stop() {
	s.logger.stopping.Store(true)
	if s.services != nil {
		_ = s.services.Stop() // Its state is in PostgreSQL, however it ends.
	}
	s.unlock()
}

func registerNamespace(ctx context.Context, address, name string) error {
	conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	if err != nil {
		return err
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	frontend := workflowservice.NewWorkflowServiceClient(conn)
	_, err = frontend.DescribeNamespace(ctx, &workflowservice.DescribeNamespaceRequest{Namespace: name}, grpc.WaitForReady(true))
	if status.Code(err) == codes.NotFound {
		_, err = frontend.RegisterNamespace(ctx, &workflowservice.RegisterNamespaceRequest{
			Namespace:                        name,
			WorkflowExecutionRetentionPeriod: durationpb.New(retention),
		})
	}
	if err != nil {
		return fmt.Errorf("register the namespace %q: %w", name, err)
	}
	return nil
}
