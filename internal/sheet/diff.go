package sheet

import (
	"slices"

	"planchat/internal/cleantext"
)

// Change is what happened to a sheet, a column or a row.
type Change string

// The changes.
const (
	Same    Change = "same"
	Added   Change = "added"
	Removed Change = "removed"
	Changed Change = "changed"
)

// maxShown bounds the text of a cell in a diff.
const maxShown = 500

// Diff is how two workbooks differ in their values and formulas.
type Diff struct {
	Sheets []SheetDiff `json:"sheets" nullable:"false" doc:"Only those that differ."`
}

// SheetDiff is a grid of the rows that differ, with all their cells.
type SheetDiff struct { //nolint:revive // The name is that of its schema in the API.
	Name         string       `json:"name"`
	Was          string       `json:"was,omitempty" doc:"The name before, if it was renamed."`
	Change       Change       `json:"change" enum:"added,removed,changed"`
	CellsChanged int          `json:"cells_changed" doc:"In the rows that stayed. It counts the values in added columns, and not those in removed ones."`
	RowsAdded    int          `json:"rows_added"`
	RowsRemoved  int          `json:"rows_removed"`
	RowsChanged  int          `json:"rows_changed"`
	Reordered    bool         `json:"reordered" doc:"The rows that stayed are in another order."`
	Columns      []ColumnDiff `json:"columns" nullable:"false"`
	Rows         []RowDiff    `json:"rows" nullable:"false" doc:"The first of the rows that were added, removed or changed."`
}

// ColumnDiff is one column of the grid.
type ColumnDiff struct {
	Name   string `json:"name"`
	Was    string `json:"was,omitempty" doc:"The heading before, if it was renamed."`
	Letter string `json:"letter" doc:"Where it is, or was if it was removed."`
	Change Change `json:"change" enum:"same,added,removed,changed" doc:"changed: it was renamed."`
}

// RowDiff is one row of the grid.
type RowDiff struct {
	Number int        `json:"number" doc:"Where it is, or was if it was removed, counting from 1."`
	Change Change     `json:"change" enum:"added,removed,changed"`
	Cells  []CellDiff `json:"cells" nullable:"false" doc:"One for each column."`
}

// CellDiff shows a formula with its value, and text that became a number or a date in quotes.
type CellDiff struct {
	Before  string `json:"before"`
	After   string `json:"after"`
	Changed bool   `json:"changed"`
}

// Compare matches sheets, columns and rows before it compares cells, so that a sort or a removal changes no cell.
// Of each sheet's rows that differ, it returns the first limit.
func Compare(before, after *Workbook, limit int) Diff {
	before.settle()
	after.settle()
	diff, nothing := Diff{Sheets: []SheetDiff{}}, &Sheet{book: &Workbook{}}
	sheets := newPairing(len(before.Sheets), len(after.Sheets))
	sheets.byKey(false, func(i int) string { return before.Sheets[i].Name }, func(i int) string { return after.Sheets[i].Name })
	sheets.byPlace(func(b, a int) bool {
		was, is := before.Sheets[b].Table().Names, after.Sheets[a].Table().Names
		return slices.ContainsFunc(is, func(name string) bool { return slices.Contains(was, name) }) || len(before.Sheets)+len(after.Sheets) == 2
	})
	for _, pair := range sheets.merged() {
		was, is, change := nothing, nothing, pair.change(Changed)
		if change != Added {
			was = before.Sheets[pair.before]
		}
		if change != Removed {
			is = after.Sheets[pair.after]
		}
		d := compareTables(was.Table(), is.Table(), limit)
		if d.Name, d.Change = is.Name, change; change == Removed {
			d.Name = was.Name
		} else if change == Changed && was.Name != is.Name {
			d.Was = was.Name
		}
		if change != Changed || d.Was != "" || d.Reordered || d.RowsAdded+d.RowsRemoved+d.RowsChanged > 0 ||
			slices.ContainsFunc(d.Columns, func(column ColumnDiff) bool { return column.Change != Same }) {
			diff.Sheets = append(diff.Sheets, d)
		}
	}
	return diff
}

func compareTables(was, is *Table, limit int) SheetDiff {
	d, columns := SheetDiff{Columns: []ColumnDiff{}, Rows: []RowDiff{}}, matchColumns(was, is)
	for _, c := range columns {
		switch change := c.change(Same); {
		case change == Removed:
			d.Columns = append(d.Columns, ColumnDiff{Name: was.Names[c.before], Letter: Letter(c.before), Change: Removed})
		case change == Same && was.Names[c.before] != is.Names[c.after]:
			d.Columns = append(d.Columns, ColumnDiff{Name: is.Names[c.after], Was: was.Names[c.before], Letter: Letter(c.after), Change: Changed})
		default:
			d.Columns = append(d.Columns, ColumnDiff{Name: is.Names[c.after], Letter: Letter(c.after), Change: change})
		}
	}
	last := -1
	for _, r := range matchRows(was, is, columns) {
		row, changed := RowDiff{Number: r.after + 1, Change: r.change(Changed)}, 0
		switch row.Change {
		case Added:
			d.RowsAdded++
		case Removed:
			d.RowsRemoved, row.Number = d.RowsRemoved+1, r.before+1
		default:
			d.Reordered, last = d.Reordered || r.before < last, r.before
			for _, c := range columns {
				if c.after >= 0 && differ(was.Cell(r.before, c.before), is.Cell(r.after, c.after)) {
					changed++
				}
			}
			if changed == 0 {
				continue
			}
			d.CellsChanged, d.RowsChanged = d.CellsChanged+changed, d.RowsChanged+1
		}
		if len(d.Rows) < limit {
			for _, c := range columns {
				row.Cells = append(row.Cells, compareCells(was.Cell(r.before, c.before), is.Cell(r.after, c.after)))
			}
			d.Rows = append(d.Rows, row)
		}
	}
	return d
}

// differ does not count a formula whose references only followed their cells.
func differ(a, b Cell) bool {
	if a.Formula != b.Formula {
		shape := func(formula string) string { return rewrite(formula, func(ref *reference) { ref.lost = true }) }
		if shape(a.Formula) != shape(b.Formula) {
			return true
		}
	}
	if a.Formula != "" && (a.Kind == Empty || b.Kind == Empty) {
		return false
	}
	return a.Kind != b.Kind || a.Value != b.Value && a.key(false) != b.key(false)
}

func compareCells(a, b Cell) CellDiff {
	show := func(cell, other Cell) string {
		text := cleantext.Shorten(cleantext.Clean(cell.shown()), maxShown)
		switch {
		case cell.Formula != "" && cell.Kind != Empty:
			return text + " (=" + cleantext.Shorten(cell.Formula, maxShown) + ")"
		case cell.Kind == Text && other.Kind != Text && other.Value == cell.Value:
			return `"` + text + `"`
		}
		return text
	}
	return CellDiff{show(a, b), show(b, a), differ(a, b)}
}
