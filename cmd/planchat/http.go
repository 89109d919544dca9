package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"syscall"
	"time"

	"planchat/cmd/planchat/app"
	"planchat/internal/config"
)

// drainTime is how long requests in flight get when the server stops.
const drainTime = 3 * time.Second

// listen binds an address, and returns it with the port that a 0 stood for. setting is where the address was given.
func listen(ctx context.Context, address, setting string) (net.Listener, string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, "", fmt.Errorf("the port of %s is already in use: stop what listens there, or choose another with %s", address, setting)
	}
	if err != nil {
		return nil, "", err // It names the action and the address.
	}
	host, _, _ := net.SplitHostPort(address) // Both have just been parsed.
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return listener, net.JoinHostPort(host, port), nil
}

// serveHTTP serves until stop is called, which calls drain to end the responses that never would.
func serveHTTP(listener net.Listener, handler http.Handler, drain func()) (failed <-chan error, stop func()) {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	server.RegisterOnShutdown(drain)
	errs := make(chan error, 1)
	go func() { errs <- fmt.Errorf("serve HTTP: %w", server.Serve(listener)) }()
	return errs, func() {
		ctx, cancel := context.WithTimeout(context.Background(), drainTime)
		defer cancel()
		if server.Shutdown(ctx) != nil {
			_ = server.Close() // The listener is closed already, and only that could fail.
		}
	}
}

// serveMetrics serves those of whichever app is running, on a listener that no user needs to reach.
func serveMetrics(ctx context.Context, address string, current *atomic.Pointer[app.App]) (stop func(), err error) {
	if address == "" {
		return func() {}, nil
	}
	listener, address, err := listen(ctx, address, "[telemetry] metrics_listen or a worker's --metrics-listen")
	if err != nil {
		return nil, err
	}
	// If it fails, the scraper tells.
	_, stop = serveHTTP(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if application := current.Load(); application != nil {
			application.MetricsHandler().ServeHTTP(w, r)
		} else {
			http.Error(w, "starting", http.StatusServiceUnavailable)
		}
	}), func() {})
	fmt.Println("Metrics are at", config.URLOf(address)+"/metrics")
	return stop, nil
}
