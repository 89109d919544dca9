package config

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
)

// Options are what [Load] takes from the command line and the rest of the program.
type Options struct {
	// Path is the settings file. It wins over CONFIG_PATH.
	Path string
	// Listen, DataDir and ExternalURL win over the keys of the same names.
	Listen, DataDir, ExternalURL string
	// Presets maps each provider preset to its base URL, or to "" if the operator must give one.
	Presets map[string]string
}

// Load reads the settings file and the secrets file, if any are named, and checks them.
// Its error has a line for each mistake, with file, line and key, and never holds a secret.
//
// Auth.ExternalURL stays empty unless it is set: see [URLOf].
func Load(opts Options) (Config, error) {
	cfg := Default()
	r := report{places: map[string]place{}}
	for _, path := range []string{cmp.Or(opts.Path, os.Getenv("CONFIG_PATH")), os.Getenv("CONFIG_SECRETS_PATH")} {
		if path != "" {
			r.read(path, &cfg)
		}
	}
	if opts.Listen != "" {
		cfg.Server.Listen = opts.Listen
		r.places["server.listen"] = place{file: "--listen"}
	}
	if opts.ExternalURL != "" {
		cfg.Auth.ExternalURL = opts.ExternalURL
		r.places["auth.external_url"] = place{file: "--external-url"}
	}
	if err := r.err(); err != nil {
		return Config{}, err
	}
	r.check(&cfg, opts)
	if err := r.err(); err != nil {
		return Config{}, err
	}

	var err error
	if cfg.Auth.DevOnlyNoAuth, err = devOnlyNoAuth(cfg, r.places); err != nil {
		return Config{}, err
	}
	if cfg.Server.DataDir, err = dataDir(cmp.Or(opts.DataDir, cfg.Server.DataDir)); err != nil {
		return Config{}, fmt.Errorf("find the data directory (--data-dir names one): %w", err)
	}
	return cfg, nil
}

// URLOf returns the URL at which this machine reaches a listen address, the default of [auth] external_url.
func URLOf(listen string) string {
	host, port, _ := net.SplitHostPort(listen) // Load has checked it.
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	if port == "80" {
		address := net.JoinHostPort(host, port)
		return "http://" + address[:len(address)-len(":80")]
	}
	return "http://" + net.JoinHostPort(host, port)
}

func devOnlyNoAuth(cfg Config, places map[string]place) (bool, error) {
	on, err := strconv.ParseBool(cmp.Or(os.Getenv("DEV_ONLY_NO_AUTH"), "0"))
	if err != nil {
		return false, errors.New("DEV_ONLY_NO_AUTH must be 1 or 0")
	}
	if !on {
		return false, nil
	}
	if at, found := places["auth"]; found {
		return false, fmt.Errorf("%s: DEV_ONLY_NO_AUTH is refused beside an [auth] section", at)
	}
	if host, _, _ := net.SplitHostPort(cfg.Server.Listen); !isLoopback(host) {
		return false, fmt.Errorf("DEV_ONLY_NO_AUTH is refused on %s: it needs a loopback address such as 127.0.0.1", cfg.Server.Listen)
	}
	if external, _ := url.Parse(cfg.Auth.ExternalURL); external.Host != "" && !isLoopback(external.Hostname()) {
		return false, fmt.Errorf("DEV_ONLY_NO_AUTH is refused at %s: it needs a loopback address such as 127.0.0.1", external)
	}
	return true, nil
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

func dataDir(named string) (string, error) {
	switch shared := os.Getenv("XDG_DATA_HOME"); {
	case named != "":
	case shared != "":
		named = filepath.Join(shared, "planchat")
	case os.Geteuid() == 0:
		named = "/var/lib/planchat"
	default:
		named = "~/.local/share/planchat"
	}
	return resolve(".", named)
}

// resolve makes a path absolute. It may start with ~, or be relative to base.
func resolve(base, path string) (string, error) {
	if path == "~" || len(path) > 1 && path[:2] == "~/" {
		home, err := os.UserHomeDir()
		return filepath.Join(home, path[1:]), err
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	return filepath.Abs(path)
}
