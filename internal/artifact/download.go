package artifact

import (
	"cmp"
	"context"
	"time"

	"github.com/google/uuid"

	"planchat/internal/sheet"
)

// File is a version, ready to be saved.
type File struct {
	Name, MediaType string
	Content         []byte
}

var extensions = map[Kind]string{Markdown: ".md", Mermaid: ".mmd", HTML: ".html"}

// Download returns a version as a file: its source, or for a spreadsheet "xlsx" (the default) or "csv".
func (s *Store) Download(ctx context.Context, userID, id uuid.UUID, number int, format string) (File, error) {
	a, err := s.Get(ctx, userID, id)
	if err != nil {
		return File{}, err
	}
	version, err := s.Version(ctx, userID, id, number)
	switch {
	case err != nil:
		return File{}, err
	case a.Kind == Spreadsheet:
		return spreadsheetFile(a.Name+"."+cmp.Or(format, "xlsx"), version)
	case format != "":
		return File{}, invalid("Only a spreadsheet has a choice of formats.")
	}
	return File{a.Name + extensions[a.Kind], "text/plain; charset=utf-8", []byte(version.Content)}, nil
}

func spreadsheetFile(name string, version Version) (File, error) {
	format, known := sheet.FormatOf(name)
	if !known {
		return File{}, invalid("A spreadsheet downloads as xlsx or csv.")
	}
	rows, err := Rows(version.Content)
	if err != nil {
		return File{}, err
	}
	for _, row := range rows[1:] {
		for i, cell := range row {
			text, _ := cell.(string)
			if day, err := time.Parse(time.DateOnly, text); err == nil && day.Year() > 1900 { // Excel has no earlier ones.
				row[i] = day
			}
		}
	}
	book, err := sheet.FromRows(sheet.Rows{Name: version.Title, Cells: rows})
	if err != nil {
		return File{}, err
	}
	content, err := book.Bytes(format)
	return File{name, format.MediaType(), content}, err
}
