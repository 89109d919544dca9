package file

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/uuid"
)

// Folder keeps [Bytes] on the disk.
type Folder string

// Put implements [Bytes]. An id always has the same content, so writing over it harms no reader.
func (f Folder) Put(_ context.Context, id uuid.UUID, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(f.path(id)), 0o700); err != nil {
		return err
	}
	out, err := os.OpenFile(f.path(id), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = out.Write(content)
	return errors.Join(err, out.Sync(), out.Close())
}

// Open implements [Bytes].
func (f Folder) Open(_ context.Context, id uuid.UUID, _ int64) (io.ReadSeekCloser, error) {
	return os.Open(f.path(id))
}

// Remove implements [Bytes].
func (f Folder) Remove(_ context.Context, id uuid.UUID) error {
	if err := os.Remove(f.path(id)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (f Folder) path(id uuid.UUID) string {
	return filepath.Join(string(f), id.String()[:2], id.String())
}
