// Package archive opens the ZIP archives that Office files are, and refuses those that unpack to too much.
package archive

import (
	"archive/zip"
	"bytes"
	"errors"

	"planchat/internal/problem"
)

// The limits of one archive.
const (
	MaxUnpacked = 512 << 20
	MaxEntries  = 10_000
)

// The reasons why an archive does not open.
var (
	ErrTooLarge = problem.New(problem.TooLarge, "archive_too_large",
		"The file unpacks to more than %d MB, or to more than %d parts. Split it.", MaxUnpacked>>20, MaxEntries)
	ErrDamaged = problem.New(problem.Invalid, "file_damaged", "The file is damaged. Open it, and save it again.")
)

// Open unpacks nothing: it goes by the sizes that the archive states, and reading an entry fails past its stated size.
func Open(content []byte) (*zip.Reader, error) {
	reader, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, ErrDamaged
	}
	var total uint64
	for _, entry := range reader.File {
		total += min(entry.UncompressedSize64, MaxUnpacked+1)
	}
	if total > MaxUnpacked || len(reader.File) > MaxEntries {
		return nil, ErrTooLarge
	}
	return reader, nil
}
