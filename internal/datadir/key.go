package datadir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"planchat/internal/config"
	"planchat/internal/secret"
)

// nextKeyFile holds a new key from before the database is changed to it, so that a crash can't lose it.
const nextKeyFile = "encryption.key.next"

// EncryptionKey returns the directory's key, and makes it on first use.
// Only the server that has claimed the directory can be the first.
func (d Dir) EncryptionKey() (string, error) { return d.key(KeyFile) }

// HasEncryptionKey reports whether the directory's key has been made.
func (d Dir) HasEncryptionKey() bool {
	_, err := os.Stat(d.path(KeyFile))
	return err == nil
}

// RotateEncryptionKey replaces the directory's key once change has succeeded. After a failure, the next call has the same two keys.
func (d Dir) RotateEncryptionKey(change func(from, to string) error) error {
	from, err := d.key(KeyFile)
	if err != nil {
		return err
	}
	to, err := d.key(nextKeyFile)
	if err != nil {
		return err
	}
	if err := change(from, to); err != nil {
		return err
	}
	return os.Rename(d.path(nextKeyFile), d.path(KeyFile))
}

func (d Dir) key(name string) (string, error) {
	text, err := os.ReadFile(d.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		text = []byte(secret.NewKey() + "\n")
		err = d.write(name, text)
	}
	if err != nil {
		return "", fmt.Errorf("load the encryption key: %w", err)
	}
	key := strings.TrimSpace(string(text))
	if !config.IsEncryptionKey(key) {
		return "", fmt.Errorf("%s is not 32 bytes in base64: restore it from a backup", d.path(name))
	}
	return key, nil
}
