// Package sheet reads, edits, compares and writes spreadsheets: xlsx, CSV and TSV.
//
// What an edit does not touch is written back as it was read. So the package keeps an xlsx file's own parts and
// stored values, and uses excelize only where something new is made: a blank workbook, or a formula's value.
// Rows and columns count from 0 here, and from 1 and A in every text.
package sheet

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"planchat/internal/problem"
)

// The limits. Those of rows, columns and text are Excel's own.
const (
	// MaxCells also counts the gaps in a row, and one more for each row.
	MaxCells   = 10_000_000
	maxArea    = 4 * MaxCells
	maxSheets  = 1000
	maxRows    = excelize.TotalRows
	maxColumns = excelize.MaxColumns
	maxText    = excelize.TotalCellChars
)

var errTooLarge = problem.New(problem.TooLarge, "sheet_too_large",
	"A spreadsheet can have 10 million cells in 1,000 sheets, each of 1,048,576 rows and 16,384 columns at most. Split this one.")

// Format is a kind of file, named by its extension.
type Format string

// The formats.
const (
	XLSX Format = "xlsx"
	CSV  Format = "csv"
	TSV  Format = "tsv"
)

// FormatOf goes by a file's name.
func FormatOf(name string) (Format, bool) {
	format := Format(strings.ToLower(strings.TrimPrefix(path.Ext(strings.TrimSpace(name)), ".")))
	return format, format == XLSX || format == CSV || format == TSV
}

// MediaType is what a file of this format is served as.
func (f Format) MediaType() string {
	return map[Format]string{
		XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", CSV: "text/csv", TSV: "text/tab-separated-values",
	}[f]
}

// Rename gives a file's name this format's extension.
func (f Format) Rename(name string) string {
	if _, known := FormatOf(name); known {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return name + "." + string(f)
}

// Workbook is a spreadsheet in memory. It is not safe for concurrent use, and is to be dropped once an edit has failed.
type Workbook struct {
	// Format becomes xlsx once an edit needs what a text file can't hold.
	Format Format
	Sheets []*Sheet
	// Notes say what the edits did beyond what they were asked to.
	Notes []string

	cells      int
	calculated bool
	dialect    dialect
	// parts is nil for a text file.
	parts *parts
}

// Sheet is a grid of cells.
type Sheet struct {
	Name   string
	Hidden bool

	book *Workbook
	rows []row
	// part is the sheet's path in an xlsx file, and prefix that of its XML elements.
	part, prefix string
	changed      bool
	// written and moved are what has happened since the formulas were last calculated.
	written map[int]span
	moved   bool
}

type row struct {
	cells []Cell
	// attributes are its height and the like, as XML.
	attributes string
}

// span is from first to last, both included.
type span struct{ first, last int }

func (s span) has(i int) bool { return s.first <= i && i <= s.last }

// Read goes by the content, and by the name only to tell CSV from TSV. Its errors are all fit for users.
func Read(name string, content []byte) (*Workbook, error) {
	format, _ := FormatOf(name)
	switch {
	case bytes.HasPrefix(content, []byte("PK\x03\x04")):
		w, err := readXLSX(content)
		if err == nil {
			err = w.checkArea()
		}
		if err != nil {
			return nil, unreadable(err)
		}
		w.calculate()
		return w, nil
	case bytes.HasPrefix(content, []byte("\xd0\xcf\x11\xe0")):
		return nil, problem.New(problem.Invalid, "sheet_old_or_encrypted",
			"The workbook has a password, or is in the old .xls format. Save it as .xlsx, without a password.")
	case format == XLSX:
		return nil, errDamaged
	case format != TSV:
		format = CSV
	}
	return readText(content, format)
}

var errDamaged = problem.New(problem.Invalid, "sheet_damaged", "The file is damaged, or is not a spreadsheet. Open it, and save it again as .xlsx or .csv.")

func unreadable(err error) error {
	if _, explained := problem.As(err); explained {
		return err
	}
	return fmt.Errorf("%w (%w)", errDamaged, err)
}

func invalid(format string, args ...any) error {
	return problem.New(problem.Invalid, "sheet_invalid", format, args...)
}

// Bytes writes the workbook. A text file holds only the first sheet, and its formulas' values.
func (w *Workbook) Bytes(format Format) ([]byte, error) {
	if format != XLSX {
		return w.Sheets[0].Bytes(format)
	}
	if err := cmp.Or(w.checkArea(), w.toXLSX()); err != nil {
		return nil, err
	}
	w.settle()
	return w.writeXLSX()
}

// settle brings up to date what follows from the cells.
func (w *Workbook) settle() {
	if w.parts != nil {
		w.nameTableColumns()
		w.calculate()
	}
}

// Sheet finds a sheet, whatever the case and spacing of its name. With no name, it is the first that shows and has cells.
func (w *Workbook) Sheet(name string) (*Sheet, error) {
	if strings.TrimSpace(name) == "" {
		return w.Sheets[max(0, slices.IndexFunc(w.Sheets, func(s *Sheet) bool { return !s.Hidden && s.height() > 0 }))], nil
	}
	names := make([]string, len(w.Sheets))
	for i, s := range w.Sheets {
		names[i] = s.Name
	}
	if found := matching(names, name); len(found) > 0 {
		return w.Sheets[found[0]], nil
	}
	return nil, invalid("There is no sheet %q. The sheets are %s.", name, listed(names))
}

// named finds a sheet as a formula does, or returns nil.
func (w *Workbook) named(name string) *Sheet {
	if i := slices.IndexFunc(w.Sheets, func(s *Sheet) bool { return strings.EqualFold(s.Name, name) }); i >= 0 {
		return w.Sheets[i]
	}
	return nil
}

// matching returns where the name is, or else where it is but for case and spacing.
func matching(names []string, name string) (found []int) {
	for _, form := range []func(string) string{func(text string) string { return text }, folded} {
		for i, candidate := range names {
			if form(candidate) == form(name) {
				found = append(found, i)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

func folded(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }

// Cell returns the zero Cell where there is none.
func (s *Sheet) Cell(row, column int) Cell {
	if row < 0 || row >= len(s.rows) || column < 0 || column >= len(s.rows[row].cells) {
		return Cell{}
	}
	return s.rows[row].cells[column]
}

// at makes room for a cell, within the limits.
func (s *Sheet) at(r, column int) (*Cell, error) {
	if r < 0 || r >= maxRows || column < 0 || column >= maxColumns {
		return nil, errTooLarge
	}
	if more := r + 1 - len(s.rows); more > 0 {
		s.book.cells += more
		s.rows = append(s.rows, make([]row, more)...)
	}
	cells := &s.rows[r].cells
	if more := column + 1 - len(*cells); more > 0 {
		s.book.cells += more
		*cells = append(*cells, make([]Cell, more)...)
	}
	if s.book.cells > MaxCells {
		return nil, errTooLarge
	}
	return &(*cells)[column], nil
}

// checkArea bounds the work that goes over every column of every row, filled or not.
func (w *Workbook) checkArea() error {
	area := 0
	for _, s := range w.Sheets {
		if area += s.width() * s.height(); area > maxArea {
			return problem.New(problem.TooLarge, errTooLarge.Code, "The sheet %q reaches to %s, and a workbook can span 40 million cells. Clear any stray cells, or split it.",
				s.Name, Address(s.height()-1, s.width()-1))
		}
	}
	return nil
}

// height leaves out the rows at the end that have only a format.
func (s *Sheet) height() int {
	height := len(s.rows)
	for height > 0 && s.rows[height-1].width() == 0 {
		height--
	}
	return height
}

func (s *Sheet) width() (width int) {
	for _, row := range s.rows {
		width = max(width, row.width())
	}
	return width
}

func (r row) width() int {
	width := len(r.cells)
	for width > 0 && r.cells[width-1].Blank() {
		width--
	}
	return width
}

// formulas visits the cells that have one.
func (w *Workbook) formulas(visit func(s *Sheet, row, column int, cell *Cell)) {
	for _, s := range w.Sheets {
		for r, row := range s.rows {
			for c := range row.cells {
				if row.cells[c].Formula != "" {
					visit(s, r, c, &row.cells[c])
				}
			}
		}
	}
}

func (w *Workbook) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(w.Notes, note) {
		w.Notes = append(w.Notes, note)
	}
}
