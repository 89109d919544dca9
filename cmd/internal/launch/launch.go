// Package launch starts planchat and a scripted model for the developers' tools.
package launch

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/pelletier/go-toml/v2"
)

// stopTimeout is how long planchat may take to shut down before it is killed.
const stopTimeout = time.Minute

// Table is a table of the config.
type Table = map[string]any

// ForgetSettings keeps the developer's own installation out of whatever this process starts.
func ForgetSettings() {
	for _, name := range []string{"CONFIG_PATH", "CONFIG_SECRETS_PATH", "DEV_ONLY_NO_AUTH"} {
		_ = os.Unsetenv(name) // It fails only on Windows.
	}
}

// Model serves a model until stop is called, and returns its base URL.
func Model(ctx context.Context, address string, model http.Handler) (baseURL string, stop func(), err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return "", nil, fmt.Errorf("start the scripted model: %w", err)
	}
	server := &http.Server{Handler: model, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // It ends with stop.
	return "http://" + listener.Addr().String() + "/v1", func() { _ = server.Close() }, nil
}

// WriteConfig writes config.toml into a folder, and returns its path.
func WriteConfig(folder string, config Table) (string, error) {
	path := filepath.Join(folder, "config.toml")
	text, err := toml.Marshal(config)
	if err == nil {
		err = os.WriteFile(path, text, 0o600)
	}
	if err != nil {
		return "", fmt.Errorf("write the config: %w", err)
	}
	return path, nil
}

// Serve prepares `planchat serve`, with the planchat that lies beside this program. It shuts down cleanly when ctx ends.
func Serve(ctx context.Context, configPath, dataDir, listen string) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("find this program: %w", err)
	}
	program := filepath.Join(filepath.Dir(self), "planchat")
	if _, err := os.Stat(program); err != nil {
		return nil, fmt.Errorf("find planchat, which `make build` writes: %w", err)
	}
	cmd := exec.CommandContext(ctx, program, "serve", "--config", configPath, "--data-dir", dataDir, "--listen", listen) //nolint:gosec // Our own program.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = stopTimeout
	cmd.Stderr = os.Stderr
	return cmd, nil
}
