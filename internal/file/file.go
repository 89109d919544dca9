// Package file keeps users' files: a row in PostgreSQL, and the bytes in a folder.
//
// The row comes first and goes first, so bytes that no row accounts for never stay.
package file

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/problem"
)

// ErrNotFound is also the answer for another user's file.
var ErrNotFound = problem.Missing("file")

// File describes stored bytes.
type File struct {
	ID        uuid.UUID
	Name      string
	MediaType string
	Size      int64
}

// Store keeps files. Processes of one installation must share its folder.
type Store struct {
	DB     *database.DB
	Folder string
}

// New is a file to store. It is deleted with its conversation, if it has one.
type New struct {
	UserID, ConversationID uuid.UUID
	Name, MediaType        string
	Content                []byte
}

// Add stores a file, and returns its id once the bytes are on the disk.
func (s *Store) Add(ctx context.Context, file New) (uuid.UUID, error) {
	id := uuid.New()
	_, err := s.DB.Exec(ctx, `INSERT INTO files (id, user_id, conversation_id, name, media_type, size) VALUES ($1, $2, $3, $4, $5, $6)`,
		id, file.UserID, uuid.NullUUID{UUID: file.ConversationID, Valid: file.ConversationID != uuid.Nil}, file.Name, file.MediaType, len(file.Content))
	if err != nil {
		return id, fmt.Errorf("add a file: %w", err)
	}
	if err := writeDurably(s.path(id), file.Content); err != nil {
		return id, fmt.Errorf("write a file: %w", err)
	}
	// A sweep may have come between the row's deletion and the write.
	_, err = s.DB.Exec(ctx, `INSERT INTO file_removals SELECT $1 WHERE NOT EXISTS (SELECT FROM files WHERE id = $1) ON CONFLICT DO NOTHING`, id)
	return id, err
}

func writeDurably(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = out.Write(content)
	return errors.Join(err, out.Sync(), out.Close())
}

// Open returns one of the user's files and its bytes, which the caller closes.
func (s *Store) Open(ctx context.Context, userID, id uuid.UUID) (File, io.ReadSeekCloser, error) {
	file, err := database.One[File](ctx, s.DB, ErrNotFound, `SELECT id, name, media_type, size FROM files WHERE id = $1 AND user_id = $2`, id, userID)
	if err != nil {
		return file, nil, err
	}
	content, err := os.Open(s.path(id))
	if errors.Is(err, fs.ErrNotExist) {
		return file, nil, problem.New(problem.NotFound, ErrNotFound.Code, "The file is not in this server's data directory.")
	}
	return file, content, err
}

// Read returns at most limit bytes of one of the user's files, from offset on.
func (s *Store) Read(ctx context.Context, userID, id uuid.UUID, offset, limit int64) (File, []byte, error) {
	file, content, err := s.Open(ctx, userID, id)
	if err != nil {
		return file, nil, err
	}
	defer content.Close()
	if _, err := content.Seek(offset, io.SeekStart); err != nil {
		return file, nil, err
	}
	data, err := io.ReadAll(io.LimitReader(content, limit))
	return file, data, err
}

// Sweep removes the bytes of the files that have been deleted.
func (s *Store) Sweep(ctx context.Context) error {
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		ids, err := database.Column[uuid.UUID](ctx, tx,
			`DELETE FROM file_removals WHERE id IN (SELECT id FROM file_removals LIMIT 10000 FOR UPDATE SKIP LOCKED) RETURNING id`)
		for _, id := range ids {
			if err := os.Remove(s.path(id)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		return err
	})
}

func (s *Store) path(id uuid.UUID) string {
	return filepath.Join(s.Folder, id.String()[:2], id.String())
}
