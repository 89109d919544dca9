// Package backup saves and restores a data directory: the embedded PostgreSQL with Temporal's databases, the files and the key.
//
// A backup is a gzipped tar file, and holds them as of one instant while the server goes on running.
package backup

import (
	"archive/tar"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"time"

	"github.com/klauspost/compress/gzip"

	"planchat/internal/database"
	"planchat/internal/datadir"
	"planchat/internal/file"
	"planchat/internal/postgres"
)

const (
	format       = 1
	manifestName = "planchat-backup.json"
)

// Manifest is a backup's first entry.
type Manifest struct {
	Format    int       `json:"format"`
	Version   string    `json:"planchat_version"`
	System    string    `json:"system"`
	CreatedAt time.Time `json:"created_at"`
}

// system names what PostgreSQL's files depend on, besides its major version.
const system = runtime.GOOS + "/" + runtime.GOARCH

// Write backs up dir, whose PostgreSQL runs at url.
func Write(ctx context.Context, to io.Writer, dir datadir.Dir, url, version string) error {
	db, err := database.Open(ctx, url, 2)
	if err != nil {
		return err
	}
	defer db.Close()
	// A file is written before anything uses it, and removed after its row. So while none is removed,
	// a copy that follows the database's has every file that is in use.
	resume, err := file.PauseRemovals(ctx, db)
	if err != nil {
		return err
	}
	defer resume()

	compressed := gzip.NewWriter(to)
	archive := tar.NewWriter(compressed)
	if err := addManifest(archive, Manifest{format, version, system, time.Now().UTC()}); err != nil {
		return err
	}
	if err := addCluster(ctx, archive, url); err != nil {
		return err
	}
	for _, name := range []string{datadir.KeyFile, datadir.FilesFolder} {
		if err := addTree(ctx, archive, os.DirFS(string(dir)), name); err != nil {
			return fmt.Errorf("back up %s: %w", filepath.Join(string(dir), name), err)
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func addManifest(archive *tar.Writer, manifest Manifest) error {
	text, err := json.Marshal(manifest)
	if err == nil {
		err = archive.WriteHeader(&tar.Header{Name: manifestName, Mode: 0o600, Size: int64(len(text)), ModTime: manifest.CreatedAt})
	}
	if err == nil {
		_, err = archive.Write(text)
	}
	return err
}

func addCluster(ctx context.Context, archive *tar.Writer, url string) error {
	received, sent := io.Pipe()
	defer received.Close()
	go func() { sent.CloseWithError(postgres.Backup(ctx, url, sent)) }()
	for cluster := tar.NewReader(received); ; {
		entry, err := cluster.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.Copy(io.Discard, received) // PostgreSQL reports a damaged page only at the very end.
			return err
		}
		if err != nil {
			return err
		}
		if entry.Typeflag != tar.TypeReg && entry.Typeflag != tar.TypeDir {
			return fmt.Errorf("the cluster has a link or a tablespace at %s, which a backup can't hold", entry.Name)
		}
		header := tar.Header{Typeflag: entry.Typeflag, Name: path.Join(datadir.PostgresFolder, entry.Name), Mode: entry.Mode, Size: entry.Size, ModTime: entry.ModTime} //nolint:gosec // A name in the archive, not a path on the disk.
		if err := add(archive, &header, cluster); err != nil {
			return err
		}
	}
}

// addTree leaves out what is missing: a folder that was never needed, or an upload that was given up meanwhile.
func addTree(ctx context.Context, archive *tar.Writer, files fs.FS, root string) error {
	return fs.WalkDir(files, root, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			err = errors.Join(ctx.Err(), addFile(archive, files, name))
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
}

func addFile(archive *tar.Writer, files fs.FS, name string) error {
	content, err := files.Open(name)
	if err != nil {
		return err
	}
	defer content.Close()
	info, err := content.Stat()
	if err != nil {
		return err
	}
	return add(archive, &tar.Header{Name: name, Mode: 0o600, Size: info.Size(), ModTime: info.ModTime()}, content)
}

func add(archive *tar.Writer, header *tar.Header, content io.Reader) error {
	if err := archive.WriteHeader(header); err != nil {
		return err
	}
	_, err := io.CopyN(archive, content, header.Size)
	return err
}
