package sheet

import (
	"math"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"planchat/internal/problem"
)

// Table is a sheet seen as a header and records. An edit that moves rows or columns outdates it.
type Table struct {
	*Sheet
	Header int
	// Names are the headings, from column A on. One may be empty.
	Names []string
	// Rows are those of the records: below the header, not empty, and above any totals.
	Rows []int
	// Totals are the rows at the end that sum up the records. They are never sorted, filtered or filled.
	Totals []int
	// Spelling overrides what the values themselves show.
	Spelling Spelling

	read   map[int][]reading
	common *Spelling
}

// Table finds the header, below any title.
func (s *Sheet) Table() *Table { return s.TableAt(s.headerRow(), maxRows) }

// TableAt has its header and its last record where it is told.
func (s *Sheet) TableAt(header, last int) *Table {
	t := &Table{Sheet: s, Header: header, Names: make([]string, s.width()), read: map[int][]reading{}}
	for c := range t.Names {
		t.Names[c] = strings.Join(strings.Fields(s.Cell(header, c).Value), " ")
	}
	for r := header + 1; r <= min(last, len(s.rows)-1); r++ {
		if s.rows[r].width() > 0 {
			t.Rows = append(t.Rows, r)
		}
	}
	// Tax or a note may follow the first row of totals.
	const maxTotals = 8
	for i := max(2, len(t.Rows)-maxTotals); i < len(t.Rows); i++ {
		if s.sumsUp(t.Rows[i]) && !s.sumsUp(t.Rows[i-1]) && !s.sumsUp(t.Rows[1]) || s.saysTotal(t.Rows[i], t.Rows[:i]) {
			t.Rows, t.Totals = t.Rows[:i], t.Rows[i:]
		}
	}
	return t
}

// sumsUp reports whether a row has a formula over several cells above it in its own column.
func (s *Sheet) sumsUp(r int) (sums bool) {
	for c, cell := range s.rows[r].cells {
		for _, ref := range references(s.book.expand(cell.Formula, s, r, c)) {
			rows := ref.rows()
			sums = sums || s.book.target(ref, s) == s && ref.columns().has(c) && rows.first < rows.last && rows.last < r
		}
	}
	return sums
}

var totalLabels = []string{"total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt", "gesamtsumme", "insgesamt", "zwischensumme"}

// saysTotal reports whether a row is labelled as a total, and is emptier than the one above or does add up. Total is also a company.
func (s *Sheet) saysTotal(r int, above []int) bool {
	cells := s.rows[r].cells
	label := cells[slices.IndexFunc(cells, func(cell Cell) bool { return !cell.Blank() })].Value
	if !slices.Contains(totalLabels, strings.TrimSuffix(folded(label), ":")) {
		return false
	}
	for c, cell := range cells {
		sum := 0.0
		for _, other := range above {
			sum += s.Cell(other, c).number()
		}
		if cell.Kind == Number && math.Abs(cell.number()-sum) < 0.01 {
			return true
		}
	}
	return s.rows[r].filled() < s.rows[above[len(above)-1]].filled()
}

func (r row) filled() (count int) {
	for _, cell := range r.cells {
		if !cell.Blank() {
			count++
		}
	}
	return count
}

// headerRow is the first that is more than half as full as the fullest near the top, and is not a line such as "Date: 1 May".
func (s *Sheet) headerRow() int {
	const near = 50
	var rows, filled []int
	for r := 0; r < len(s.rows) && len(rows) < near; r++ {
		if count := s.rows[r].filled(); count > 0 {
			rows, filled = append(rows, r), append(filled, count)
		}
	}
	for i, r := range rows {
		fullest, apart := slices.Max(filled), i+1 < len(rows) && rows[i+1] > r+1
		labelled := slices.ContainsFunc(s.rows[r].cells, func(cell Cell) bool { return strings.HasSuffix(strings.TrimSpace(cell.Value), ":") })
		if filled[i] == fullest || filled[i]*2 > fullest && !apart && !labelled || filled[i] > 1 && i == 0 && !apart && !labelled && filled[1] == filled[0] {
			return r
		}
	}
	return 0
}

// Column finds a column by its heading, whatever the case and spacing, or else by its letter.
func (t *Table) Column(name string) (int, error) {
	found := matching(t.Names, name)
	if len(found) > 1 {
		return 0, invalid("The columns %s and %s are both called %q. Name one by its letter.", Letter(found[0]), Letter(found[1]), name)
	}
	if len(found) == 1 {
		return found[0], nil
	}
	if number, err := excelize.ColumnNameToNumber(strings.TrimSpace(name)); err == nil && number <= len(t.Names) {
		return number - 1, nil
	}
	return 0, invalid("The sheet %q has no column %q. Its header, in row %d, has %s.", t.Name, name, t.Header+1, t.headings())
}

// Columns finds several, or returns all of them if none is named.
func (t *Table) Columns(names []string) (columns []int, err error) {
	if len(names) == 0 {
		for c := range t.Names {
			columns = append(columns, c)
		}
	}
	for _, name := range names {
		c, err := t.Column(name)
		if err != nil {
			return nil, err
		}
		columns = append(columns, c)
	}
	return columns, nil
}

// Has reports whether a column has this heading.
func (t *Table) Has(name string) bool { return len(matching(t.Names, name)) > 0 }

// Label is a column's heading, or its letter if it has none or shares it.
func (t *Table) Label(column int) string {
	if name := t.Names[column]; name != "" && len(matching(t.Names, name)) == 1 {
		return name
	}
	return Letter(column)
}

// readings are those of a column's text, record by record.
func (t *Table) readings(column int) []reading {
	if t.read[column] == nil {
		t.read[column] = make([]reading, len(t.Rows))
		for i, r := range t.Rows {
			t.read[column][i] = t.reading(r, column)
		}
	}
	return t.read[column]
}

func (t *Table) reading(r, column int) reading {
	switch cell := t.Cell(r, column); {
	case cell.Kind == Text:
		return read(cell.Value)
	case t.book.parts == nil:
		return read(cell.stored)
	}
	return reading{}
}

func (t *Table) evidenceOf(column int) (spelling Spelling) {
	for _, reading := range t.readings(column) {
		spelling = spelling.with(reading.evidence())
	}
	return spelling
}

// spellingOf goes by the column's own values, and then by those of the other columns.
func (t *Table) spellingOf(column int) Spelling {
	return t.Spelling.or(t.evidenceOf(column)).or(t.commonSpelling())
}

// commonSpelling is what a sample of the records shows.
func (t *Table) commonSpelling() Spelling {
	if t.common == nil {
		t.common = &Spelling{}
		for _, r := range spread(t.Rows, 200) {
			for c := range t.rows[r].cells {
				*t.common = t.common.with(t.reading(r, c).evidence())
			}
		}
	}
	return *t.common
}

// spread picks n items evenly, from the first to the last.
func spread(items []int, n int) []int {
	if len(items) <= n {
		return items
	}
	picked := make([]int, n)
	for i := range picked {
		picked[i] = items[i*(len(items)-1)/max(n-1, 1)]
	}
	return picked
}

// values returns a column's cells, with text read as the number or date that it spells. It never guesses.
func (t *Table) values(column int) ([]Cell, error) {
	values, spelling := make([]Cell, len(t.Rows)), t.spellingOf(column)
	for i, reading := range t.readings(column) {
		r := t.Rows[i]
		values[i] = t.Cell(r, column)
		if values[i].Formula != "" && values[i].Kind == Empty {
			return nil, invalid("The formula in %s has no value until a spreadsheet program opens it. Use the columns that it reads instead.", Address(r, column))
		}
		if reading.kind == Empty {
			continue
		}
		var err error
		if values[i], err = t.decide(reading, spelling, r, column); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (t *Table) decide(reading reading, spelling Spelling, r, column int) (Cell, error) {
	if cell, sure := reading.as(spelling); sure {
		return cell, nil
	}
	return Cell{}, problem.New(problem.Invalid, "sheet_ambiguous", "In %s, %s, and the other values don't show which. Ask the user unless you know, and pass %s.",
		Address(r, column), reading.doubt(t.Cell(r, column).Value), map[Kind]string{Number: "decimal", Date: "date_order"}[reading.kind])
}

// FilledRows are all that have a value, the title and the header among them.
func (s *Sheet) FilledRows() (rows []int) {
	for r, row := range s.rows {
		if row.width() > 0 {
			rows = append(rows, r)
		}
	}
	return rows
}
