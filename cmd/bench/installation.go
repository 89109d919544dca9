package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"planchat/cmd/internal/launch"
	"planchat/internal/account"
	"planchat/internal/database"
	"planchat/internal/datadir"
	"planchat/internal/llm"
	"planchat/internal/scripted"
)

// patience bounds each wait, so that a hang is a failure.
const patience = 2 * time.Minute

// installation is a fresh planchat with its embedded PostgreSQL and Temporal, and default settings but for titles.
type installation struct {
	url, modelURL   string
	temporalAddress string
	model           *model
	pid             int
	startTime       time.Duration
	http            *http.Client
	db              *database.DB
	accounts        *account.Store
	users           int
	checked         atomic.Int64
	cleanups        []func()

	// settings and providers are added to the config.
	settings   launch.Table
	providers  []launch.Table
	folder     string
	window     int
	stopServer func()
}

func (s *installation) start(ctx context.Context, opts options) error {
	launch.ForgetSettings()
	s.http = &http.Client{Transport: llm.NewTransport()}
	folder, err := os.MkdirTemp("", "planchat-bench-")
	if err != nil {
		return fmt.Errorf("make a data directory: %w", err)
	}
	s.atStop(func() { _ = os.RemoveAll(folder) }) // A leftover holds nothing of value.
	var stopModel func()
	s.model = newModel()
	if s.modelURL, stopModel, err = launch.Model(ctx, "127.0.0.1:0", s.model); err != nil {
		return err
	}
	s.atStop(stopModel)
	s.folder, s.window = folder, opts.window
	dataDir := filepath.Join(folder, "data")
	if err := s.serve(ctx); err != nil {
		return err
	}
	s.temporalAddress = datadir.Dir(dataDir).Addresses().Temporal
	databaseURL, err := datadir.Dir(dataDir).PostgresURL()
	if err != nil {
		return err
	}
	db, err := database.Open(ctx, databaseURL, 1)
	if err != nil {
		return err
	}
	s.atStop(db.Close)
	s.db, s.accounts = db, account.NewStore(db, account.Options{})
	return nil
}

// restart has a change of the settings take effect.
func (s *installation) restart(ctx context.Context) error {
	s.stopServer()
	s.db.Reset()
	s.url = ""
	return s.serve(ctx)
}

func (s *installation) serve(ctx context.Context) error {
	own := launch.Table{"name": "bench", "base_url": s.modelURL, "models": []launch.Table{{"id": scripted.DefaultModel, "context_window": s.window}}}
	config := launch.Table{
		"server":    launch.Table{"log_level": "warn"},
		"chat":      launch.Table{"titles": false},
		"providers": append([]launch.Table{own}, s.providers...),
	}
	maps.Copy(config, s.settings)
	configPath, err := launch.WriteConfig(s.folder, config)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	s.atStop(cancel)
	server, err := launch.Serve(ctx, configPath, filepath.Join(s.folder, "data"), "127.0.0.1:0")
	if err != nil {
		return err
	}
	began := time.Now()
	output, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return fmt.Errorf("start planchat: %w", err)
	}
	s.pid = server.Process.Pid
	s.stopServer = func() { cancel(); _ = server.Wait() } // It reports its own troubles.
	s.atStop(s.stopServer)
	for lines := bufio.NewScanner(output); s.url == "" && lines.Scan(); {
		_, s.url, _ = strings.Cut(lines.Text(), "planchat is running at ")
	}
	if s.url == "" {
		return errors.New("planchat did not start")
	}
	for {
		_, err := s.fetch(ctx, "/readyz", nil)
		if s.startTime = time.Since(began); err == nil || ctx.Err() != nil || s.startTime > patience {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func (s *installation) atStop(cleanup func()) { s.cleanups = append(s.cleanups, cleanup) }

func (s *installation) stop() {
	for _, cleanup := range slices.Backward(s.cleanups) {
		cleanup()
	}
}

// open returns the body of a successful response.
func (s *installation) open(ctx context.Context, method, path string, header http.Header, body io.Reader) (io.ReadCloser, error) {
	req, err := http.NewRequestWithContext(ctx, method, s.url+path, body)
	if err != nil {
		return nil, err
	}
	if header != nil {
		req.Header = header
	}
	response, err := s.http.Do(req)
	if err != nil {
		return nil, err
	}
	if response.StatusCode/100 != 2 {
		defer response.Body.Close()
		text, _ := io.ReadAll(response.Body) // The status says enough without it.
		return nil, fmt.Errorf("%s %s: %s %.300s", method, path, response.Status, text)
	}
	return response.Body, nil
}

func (s *installation) fetch(ctx context.Context, path string, header http.Header) ([]byte, error) {
	body, err := s.open(ctx, http.MethodGet, path, header, nil)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(body)
}
