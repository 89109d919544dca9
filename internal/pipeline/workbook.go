package pipeline

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/file"
	"planchat/internal/problem"
	"planchat/internal/sheet"
)

const (
	// pageRows is how many of a sheet's changed rows come at once. The first page is stored, and the others are worked out when asked for.
	pageRows = 200
	// dryRunRows is the only page of a dry run, whose workbooks are not kept.
	dryRunRows = 2000
)

var (
	errNoSpreadsheet = problem.New(problem.Invalid, "not_a_spreadsheet", "A run takes an xlsx, CSV or TSV file.")
	errOnePage       = problem.New(problem.NotFound, "not_kept", "A dry run keeps only the first %d changed rows of a sheet.", dryRunRows)
	errNoChanges     = problem.Missing("step that has ended")
)

type workbook struct {
	*sheet.Workbook
	stored file.File
}

// open hands work some of the user's workbooks, once there is room for them in memory.
func (s *Store) open(ctx context.Context, userID uuid.UUID, fileIDs []uuid.UUID, work func([]workbook) error) (err error) {
	books, sizes := make([]workbook, len(fileIDs)), make([]int64, len(fileIDs))
	for i, id := range fileIDs {
		if books[i].stored, err = s.Files.Get(ctx, userID, id); err != nil {
			return err
		}
		if sizes[i] = books[i].stored.Size; books[i].stored.Kind != file.Spreadsheet {
			return errNoSpreadsheet
		}
	}
	leave, err := sheet.Admit(ctx, sizes...)
	if err != nil {
		return err
	}
	defer leave()
	for i, id := range fileIDs {
		stored, content, err := s.Files.Content(ctx, userID, id)
		if err == nil {
			books[i].Workbook, err = sheet.Read(stored.Name, content)
		}
		if err != nil {
			return err
		}
	}
	return work(books)
}

// sample stores some rows of each sheet as a new file.
func (s *Store) sample(ctx context.Context, userID uuid.UUID, w workbook, rows int) (uuid.UUID, error) {
	if err := w.Sample(rows); err != nil {
		return uuid.Nil, err
	}
	content, err := w.Bytes(w.Format)
	if err != nil {
		return uuid.Nil, err
	}
	return s.Files.Add(ctx, file.New{UserID: userID, Name: w.stored.Name, Content: content})
}

func (s *Store) compare(ctx context.Context, userID, beforeID, afterID uuid.UUID, offset, limit int) (diff sheet.Diff, err error) {
	err = s.open(ctx, userID, slices.Compact([]uuid.UUID{beforeID, afterID}), func(books []workbook) error {
		diff = sheet.Compare(books[0].Workbook, books[len(books)-1].Workbook, offset+limit)
		return nil
	})
	for i, changed := range diff.Sheets {
		diff.Sheets[i].Rows = changed.Rows[min(offset, len(changed.Rows)):]
	}
	return diff, err
}

// Changes returns how a step's output differs from its input, with each sheet's changed rows from offset on. Steps count from 1.
func (s *Store) Changes(ctx context.Context, userID, runID uuid.UUID, step, offset int) (sheet.Diff, error) {
	found, err := database.One[struct {
		FirstPage         sheet.Diff
		InputID, OutputID *uuid.UUID
	}](ctx, s.DB, errNoChanges, `
		SELECT changes, input_file_id, output_file_id FROM pipeline_steps s JOIN pipeline_runs r ON r.id = s.run_id
		WHERE r.id = $1 AND r.user_id = $2 AND s.step = $3 AND changes IS NOT NULL`, runID, userID, step)
	switch {
	case err != nil || offset == 0:
		return found.FirstPage, err
	case found.InputID == nil || found.OutputID == nil:
		return sheet.Diff{}, errOnePage
	default:
		return s.compare(ctx, userID, *found.InputID, *found.OutputID, offset, pageRows)
	}
}
