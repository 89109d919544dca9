package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/uuid"

	"planchat/internal/datadir"
	"planchat/internal/file"
)

const littleSpace = 1 << 30

func (e *exam) storage(ctx context.Context) {
	if e.cfg.Files.S3.URL != "" {
		e.bucket(ctx)
	} else {
		e.folder()
	}
}

func (e *exam) bucket(ctx context.Context) {
	bucket, id, probe := file.NewBucket(e.cfg.Files.S3, e.cfg.Secrets.S3SecretKey), uuid.New(), []byte("planchat doctor")
	err := bucket.Put(ctx, id, probe)
	if err == nil {
		err = errors.Join(readBack(ctx, bucket, id, len(probe)), bucket.Remove(ctx, id))
	}
	if err != nil {
		e.fail(fmt.Errorf("%s: %w", e.cfg.Files.S3.URL, err),
			"Check [files.s3] and [secrets] s3_secret_key. The bucket must exist, and the key must be allowed to put, get and delete objects.")
		return
	}
	e.ok("%s stores, returns and deletes a file", e.cfg.Files.S3.URL)
}

func readBack(ctx context.Context, bucket *file.Bucket, id uuid.UUID, size int) error {
	content, err := bucket.Open(ctx, id, int64(size))
	if err != nil {
		return err
	}
	defer content.Close()
	_, err = io.ReadFull(content, make([]byte, size))
	return err
}

// folder creates no folder, which would belong to whoever runs the doctor.
func (e *exam) folder() {
	folder := filepath.Join(e.cfg.Server.DataDir, datadir.FilesFolder)
	nearest := folder
	probe, err := os.CreateTemp(nearest, ".doctor-")
	for errors.Is(err, fs.ErrNotExist) && nearest != filepath.Dir(nearest) {
		nearest = filepath.Dir(nearest)
		probe, err = os.CreateTemp(nearest, ".doctor-")
	}
	var disk syscall.Statfs_t
	if err == nil {
		err = errors.Join(probe.Close(), os.Remove(probe.Name()), syscall.Statfs(nearest, &disk))
	}
	switch free := float64(disk.Bavail) * float64(disk.Bsize); {
	case err != nil:
		e.fail(err, "Let the user that runs planchat write there, or choose another folder with --data-dir.")
	case free < littleSpace:
		e.note(fmt.Sprintf("%s has only %.0f MB free", folder, free/1e6), "Make room, or set [retention] or [files.s3].")
	default:
		e.ok("%s can be written, and has %.0f GB free", folder, free/1e9)
	}
}
