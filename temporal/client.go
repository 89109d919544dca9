// Package temporal connects planchat to a Temporal server: it runs the worker, and sends starts and signals.
//
// Nothing here needs the server to be up. While it is down, work waits in the outbox.
package temporal

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"

	"planchat/internal/config"
)

// Tuning overrides what tests need to be smaller. The zero value is production.
type Tuning struct {
	IdleTimeout time.Duration
	MaxHistory  int
	// StalledAfter is how old an unfinished reply must be before its workflow is looked for.
	StalledAfter time.Duration
}

// Client is the connection to Temporal.
type Client struct {
	sdk       client.Client
	taskQueue string
	tuning    Tuning
	working   atomic.Bool
}

// NewClient returns a client that connects when it is first used.
func NewClient(cfg config.Config, tuning Tuning) (*Client, error) {
	options := client.Options{HostPort: cfg.Temporal.Address, Namespace: cfg.Temporal.Namespace, Logger: sdkLogger{}}
	if cfg.Temporal.TLS {
		options.ConnectionOptions.TLS = &tls.Config{MinVersion: tls.VersionTLS12}
	} else {
		options.ConnectionOptions.TLSDisabled = true
	}
	if key := cfg.Secrets.TemporalAPIKey; key != "" {
		options.Credentials = client.NewAPIKeyStaticCredentials(key)
	}
	sdk, err := client.NewLazyClient(options)
	if err != nil {
		return nil, fmt.Errorf("set up the Temporal client: %w", err)
	}
	tuning.IdleTimeout = cmp.Or(tuning.IdleTimeout, 10*time.Minute)
	tuning.StalledAfter = cmp.Or(tuning.StalledAfter, 30*time.Second)
	return &Client{sdk: sdk, taskQueue: cfg.Temporal.TaskQueue, tuning: tuning}, nil
}

// Close ends the connection.
func (c *Client) Close() { c.sdk.Close() }

// Ready returns nil if Temporal answers and a worker, here or elsewhere, takes its tasks.
func (c *Client) Ready(ctx context.Context) error {
	queue, err := c.sdk.DescribeTaskQueue(ctx, c.taskQueue, enums.TASK_QUEUE_TYPE_ACTIVITY)
	if err != nil {
		return fmt.Errorf("ask Temporal for its workers: %w", err)
	}
	if len(queue.GetPollers()) == 0 && !c.working.Load() {
		return errors.New("no worker is running")
	}
	return nil
}

// sdkLogger moves all but the SDK's errors to the debug level. It logs each failed poll and
// retried activity, where planchat logs once that something is wrong.
type sdkLogger struct{}

func (sdkLogger) Debug(string, ...any)            {}
func (sdkLogger) Info(message string, kv ...any)  { slog.Debug(message, kv...) }
func (sdkLogger) Warn(message string, kv ...any)  { slog.Debug(message, kv...) }
func (sdkLogger) Error(message string, kv ...any) { slog.Error(message, kv...) }
