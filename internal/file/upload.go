package file

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/google/uuid"

	"planchat/internal/config"
	"planchat/internal/extract"
	"planchat/internal/problem"
)

const (
	// unusedLifetime lets a draft keep its files over a weekend.
	unusedLifetime   = 7 * 24 * time.Hour
	maxUnusedBytes   = 2 << 30
	maxUnusedFiles   = 10_000
	maxUploadsAtOnce = 4
)

var (
	errTooManyUnused = problem.New(problem.TooMany, "too_many_unused_files",
		"Your uploads that nothing uses have reached %d GB or %d files. Use or delete some, or wait until they expire.", maxUnusedBytes>>30, maxUnusedFiles)
	errInUse = problem.New(problem.Conflict, "file_in_use", "The file is in use. It goes when the last chat or other thing that uses it does.")
	// ErrBrokenUpload means that the request did not bring a whole file.
	ErrBrokenUpload = problem.New(problem.Invalid, "upload_invalid", "Send the whole file as the field `file` of a multipart/form-data body.")
)

// Limits are what users can upload and attach.
type Limits struct {
	PerMessage       int   `json:"per_message"`
	ImagesPerMessage int   `json:"images_per_message"`
	ImageBytes       int64 `json:"image_bytes"`
	DocumentBytes    int64 `json:"document_bytes" doc:"Also for files of other kinds."`
	SpreadsheetBytes int64 `json:"spreadsheet_bytes"`
}

func limitsOf(files config.Files) Limits {
	return Limits{files.PerMessage, files.ImagesPerMessage, int64(files.ImageMB) << 20, int64(files.DocumentMB) << 20, int64(files.SpreadsheetMB) << 20}
}

// Largest is the size that no upload can pass.
func (l Limits) Largest() int64 { return max(l.ImageBytes, l.DocumentBytes, l.SpreadsheetBytes) }

// TooLarge names all the limits, since a file that is too large is not read far enough to know its kind.
func (l Limits) TooLarge() error {
	return problem.New(problem.TooLarge, "file_too_large", "The file is too large. An image can have %d MB, a document %d MB and a spreadsheet %d MB.",
		l.ImageBytes>>20, l.DocumentBytes>>20, l.SpreadsheetBytes>>20)
}

func (l Limits) of(kind extract.Kind) int64 {
	return map[extract.Kind]int64{Image: l.ImageBytes, Document: l.DocumentBytes, Other: l.DocumentBytes, Spreadsheet: l.SpreadsheetBytes}[kind]
}

// Upload is a file that a user sends.
type Upload struct {
	Name string
	From io.Reader
	// ExpectedSize only saves memory, and may be 0.
	ExpectedSize int64
	// ReadLater puts off reading the text until it is first needed.
	ReadLater bool
}

// uploadLanes let a few uploads of each user into memory at a time, and make the rest wait. Users whose ids begin alike share one.
type uploadLanes [256]chan struct{}

func newUploadLanes() (lanes uploadLanes) {
	for i := range lanes {
		lanes[i] = make(chan struct{}, maxUploadsAtOnce)
	}
	return lanes
}

// Upload stores a user's file, if its format and size are allowed. Unless something comes to use it, it expires.
func (s *Store) Upload(ctx context.Context, userID uuid.UUID, upload Upload) (File, error) {
	lane := s.lanes[userID[0]]
	select {
	case lane <- struct{}{}:
		defer func() { <-lane }()
	case <-ctx.Done():
		return File{}, ctx.Err()
	}
	file, err := s.receive(ctx, userID, upload.Name, upload.From, upload.ExpectedSize)
	if err != nil || upload.ReadLater {
		return file, err
	}
	return s.Examine(ctx, userID, file)
}

func (s *Store) receive(ctx context.Context, userID uuid.UUID, name string, from io.Reader, expectedSize int64) (File, error) {
	var full bool
	if err := s.DB.QueryRow(ctx, `SELECT count(*) >= $2 OR coalesce(sum(size), 0) >= $3 FROM files WHERE user_id = $1 AND expires_at IS NOT NULL`,
		userID, maxUnusedFiles, maxUnusedBytes).Scan(&full); err != nil {
		return File{}, fmt.Errorf("count unused uploads: %w", err)
	} else if full {
		return File{}, errTooManyUnused
	}
	content := bytes.NewBuffer(make([]byte, 0, min(max(0, expectedSize), s.Limits.Largest())+bytes.MinRead))
	size, err := content.ReadFrom(io.LimitReader(from, s.Limits.Largest()+1))
	if err != nil {
		return File{}, ErrBrokenUpload
	} else if size > s.Limits.Largest() {
		return File{}, s.Limits.TooLarge()
	}
	format, err := extract.Identify(cleanName(name), content.Bytes())
	if err != nil {
		return File{}, err
	} else if size > s.Limits.of(format.Kind) {
		return File{}, s.Limits.TooLarge()
	}
	id, err := s.Add(ctx, New{UserID: userID, Name: name, Content: content.Bytes(), expiresAt: new(time.Now().Add(unusedLifetime))})
	if err != nil {
		return File{}, err
	}
	return s.Get(ctx, userID, id)
}

// Delete deletes an upload that nothing uses.
func (s *Store) Delete(ctx context.Context, userID, id uuid.UUID) error {
	deleted, err := s.DB.Exec(ctx, `DELETE FROM files WHERE id = $1 AND user_id = $2 AND expires_at IS NOT NULL`, id, userID)
	if err != nil || deleted.RowsAffected() > 0 {
		return err
	}
	if _, err := s.Get(ctx, userID, id); err != nil {
		return err
	}
	return errInUse
}
