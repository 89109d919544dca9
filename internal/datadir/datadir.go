// Package datadir is the folder that holds an installation's state, and settles which process runs what in it.
//
// One server at a time claims the folder. Short commands and workers join that server's PostgreSQL,
// and a short command that finds no server runs the cluster itself while a starting server waits.
package datadir

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// What a directory holds that can't be made anew.
const (
	PostgresFolder = "postgres"
	FilesFolder    = "files"
	KeyFile        = "encryption.key"
)

// Dir is the absolute path of a data directory.
type Dir string

func (d Dir) path(name string) string { return filepath.Join(string(d), name) }

// Addresses are where the last server in this directory could be reached.
type Addresses struct {
	URL      string `json:"url,omitempty"`
	Temporal string `json:"temporal,omitempty"`
}

// Addresses returns what [Dir.Publish] last wrote, or nothing.
func (d Dir) Addresses() Addresses {
	var addresses Addresses
	text, _ := os.ReadFile(d.path("addresses.json")) // They are hints, which the next server writes anew.
	_ = json.Unmarshal(text, &addresses)
	return addresses
}

// Publish tells other processes where the server is.
func (d Dir) Publish(addresses Addresses) error {
	text, err := json.Marshal(addresses)
	if err != nil {
		return fmt.Errorf("encode the server's addresses: %w", err)
	}
	return d.write("addresses.json", text)
}

// write replaces a file whole or not at all.
func (d Dir) write(name string, content []byte) error {
	draft, err := os.OpenFile(d.path(name+".new"), os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	if err == nil {
		_, err = draft.Write(content)
		err = errors.Join(err, draft.Sync(), draft.Close())
	}
	if err == nil {
		err = os.Rename(draft.Name(), d.path(name))
	}
	if err != nil {
		return fmt.Errorf("write to the data directory: %w", err)
	}
	return nil
}
