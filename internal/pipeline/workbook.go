package pipeline

import (
	"context"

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

func (s *Store) load(ctx context.Context, userID, fileID uuid.UUID) (workbook, error) {
	stored, content, err := s.Files.Content(ctx, userID, fileID)
	if err != nil {
		return workbook{}, err
	}
	if stored.Kind != file.Spreadsheet {
		return workbook{}, errNoSpreadsheet
	}
	read, err := sheet.Read(stored.Name, content)
	return workbook{read, stored}, err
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

// comparing bounds the comparisons in a process, each of which holds two whole workbooks in memory.
var comparing = make(chan struct{}, 2)

func (s *Store) compare(ctx context.Context, userID, beforeID, afterID uuid.UUID, offset, limit int) (sheet.Diff, error) {
	select {
	case comparing <- struct{}{}:
		defer func() { <-comparing }()
	case <-ctx.Done():
		return sheet.Diff{}, ctx.Err()
	}
	before, err := s.load(ctx, userID, beforeID)
	after := before
	if err == nil && afterID != beforeID {
		after, err = s.load(ctx, userID, afterID)
	}
	if err != nil {
		return sheet.Diff{}, err
	}
	diff := sheet.Compare(before.Workbook, after.Workbook, offset+limit)
	for i, changed := range diff.Sheets {
		diff.Sheets[i].Rows = changed.Rows[min(offset, len(changed.Rows)):]
	}
	return diff, nil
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
