package sheet

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// order puts numbers before dates before text. Text is compared by its bytes.
func order(a, b Cell) int {
	rank := [...]int{Number: 0, Date: 1, Text: 2, Bool: 3, Error: 4, Empty: 5}
	if a.Kind == Number && b.Kind == Number {
		return cmp.Compare(a.number(), b.number())
	}
	return cmp.Or(rank[a.Kind]-rank[b.Kind], strings.Compare(a.Value, b.Value))
}

// SortKey is a column to sort by.
type SortKey struct {
	Column     string `json:"column"`
	Descending bool   `json:"descending"`
}

// Sort is stable, ignores case, puts Ä with A and 9 before 10, and empty cells last. Formulas keep reading the cells that they read.
func (t *Table) Sort(keys []SortKey) error {
	t.book.settle()
	var comparisons []func(a, b int) int
	for _, key := range keys {
		compare, err := t.comparison(key)
		if err != nil {
			return err
		}
		comparisons = append(comparisons, compare)
	}
	sorted := unmoved(len(t.Rows))
	slices.SortFunc(sorted, func(a, b int) int {
		for _, compare := range comparisons {
			if result := compare(a, b); result != 0 {
				return result
			}
		}
		return a - b
	})
	m := move{sheet: t.Sheet, to: unmoved(len(t.rows) + 1), sorts: true, added: -1}
	for place, i := range sorted {
		m.to[t.Rows[i]] = t.Rows[place]
	}
	return m.apply()
}

func (t *Table) comparison(key SortKey) (func(a, b int) int, error) {
	column, err := t.Column(key.Column)
	if err != nil {
		return nil, err
	}
	values, err := t.values(column)
	collator, buffer := collate.New(language.Und, collate.IgnoreCase, collate.Numeric), &collate.Buffer{}
	for i, value := range values {
		if value.Blank() {
			values[i] = Cell{}
		} else if value.Kind == Text {
			values[i].Value = string(bytes.Clone(collator.KeyFromString(buffer, strings.TrimSpace(value.Value))))
			buffer.Reset()
		}
	}
	return func(a, b int) int {
		if key.Descending && values[a].Kind != Empty && values[b].Kind != Empty {
			a, b = b, a
		}
		return order(values[a], values[b])
	}, err
}

// Condition is a test of one column. Text is compared whatever its case and spacing.
type Condition struct {
	Column string `json:"column"`
	// Is is one of [Tests].
	Is    string `json:"is"`
	Value any    `json:"value"`
}

// Tests are what a [Condition] can ask.
var Tests = []string{"=", "!=", "<", "<=", ">", ">=", "in", "contains", "not_contains", "starts_with", "ends_with", "empty", "not_empty"}

// Where returns the rows of the records that meet all the conditions.
func (t *Table) Where(conditions []Condition) ([]int, error) {
	t.book.settle()
	found := unmoved(len(t.Rows))
	for _, condition := range conditions {
		meets, err := t.test(condition)
		if err != nil {
			return nil, err
		}
		found = slices.DeleteFunc(found, func(i int) bool { return !meets(i) })
	}
	for n, i := range found {
		found[n] = t.Rows[i]
	}
	return found, nil
}

func (t *Table) test(c Condition) (func(record int) bool, error) {
	column, err := t.Column(c.Column)
	if err != nil {
		return nil, err
	}
	text := func(i int) string { return folded(t.Cell(t.Rows[i], column).shown()) }
	if c.Is == "empty" || c.Is == "not_empty" {
		return func(i int) bool { return (text(i) == "") == (c.Is == "empty") }, nil
	}
	wanted, err := c.wanted()
	if err != nil {
		return nil, err
	}
	part := folded(wanted[0].Value)
	if has := map[string]func(text, part string) bool{
		"contains": strings.Contains, "not_contains": strings.Contains, "starts_with": strings.HasPrefix, "ends_with": strings.HasSuffix,
	}[c.Is]; has != nil {
		return func(i int) bool { return has(text(i), part) != (c.Is == "not_contains") }, nil
	}
	var values []Cell
	if slices.ContainsFunc(wanted, func(cell Cell) bool { return cell.Kind == Number || cell.Kind == Date }) {
		if values, err = t.values(column); err != nil {
			return nil, err
		}
	}
	if c.Is == "=" || c.Is == "!=" || c.Is == "in" {
		keys := map[string]bool{}
		for _, cell := range wanted {
			keys[cell.key(true)] = true
		}
		return func(i int) bool {
			return (keys[text(i)] || values != nil && (keys[values[i].key(true)] || values[i].Kind == Date && keys[day(values[i])])) != (c.Is == "!=")
		}, nil
	}
	if values == nil {
		return nil, invalid("%s needs a number, or a date such as 2024-01-31.", c.Is)
	}
	return func(i int) bool {
		value := values[i]
		if value.Kind == Date && day(wanted[0]) == wanted[0].Value {
			value.Value = day(value)
		}
		result := order(value, wanted[0])
		return value.Kind == wanted[0].Kind && (result < 0 && c.Is[0] == '<' || result > 0 && c.Is[0] == '>' || result == 0 && len(c.Is) == 2)
	}, nil
}

func day(date Cell) string {
	day, _, _ := strings.Cut(date.Value, " ")
	return day
}

func (c Condition) wanted() (cells []Cell, err error) {
	values, isList := c.Value.([]any)
	if !isList {
		values = []any{c.Value}
	}
	if c.Value == nil || len(values) == 0 || isList && c.Is != "in" || !slices.Contains(Tests, c.Is) {
		return nil, invalid("The test %q of %q needs one value, and the test \"in\" a list.", c.Is, c.Column)
	}
	for _, value := range values {
		cell, err := CellOf(value)
		if err != nil {
			return nil, err
		}
		if cell.Kind == Text {
			cell = Parse(strings.TrimSpace(cell.Value))
		}
		cells = append(cells, cell)
	}
	return cells, nil
}

// key is the same for equal values. A loose one ignores case and spacing.
func (c Cell) key(loose bool) string {
	switch {
	case c.Kind == Number:
		return decimal(c.number())
	case loose:
		return folded(c.shown())
	}
	return c.shown()
}

// RemoveRows closes the gaps.
func (s *Sheet) RemoveRows(rows []int) error {
	if len(rows) == 0 {
		return nil
	}
	return removal(s, false, rows).apply()
}

// Others returns the records that are not among some rows, which are in order.
func (t *Table) Others(rows []int) []int {
	return slices.DeleteFunc(slices.Clone(t.Rows), func(r int) bool {
		_, found := slices.BinarySearch(rows, r)
		return found
	})
}

// Duplicates returns the records that repeat an earlier one in some columns, or a later one. Those that are empty in all of them repeat nothing.
func (t *Table) Duplicates(columns []int, exact, keepLast bool) (rows []int) {
	t.book.settle()
	seen, records := map[string]bool{}, slices.Clone(t.Rows)
	if keepLast {
		slices.Reverse(records)
	}
	for _, r := range records {
		var key []byte
		filled := false
		for _, c := range columns {
			cell := t.Cell(r, c)
			key, filled = strconv.AppendQuote(key, cell.key(!exact)), filled || !cell.Blank()
		}
		if seen[string(key)] && filled {
			rows = append(rows, r)
		}
		seen[string(key)] = true
	}
	slices.Sort(rows)
	return rows
}

// Sample cuts each sheet down to n records, spread from its first to its last. Titles, headers and totals stay.
// So does all of a sheet that the formulas of another look things up in.
func (w *Workbook) Sample(n int) error {
	lookedUp := map[*Sheet]bool{}
	w.formulas(func(s *Sheet, r, c int, cell *Cell) {
		for _, ref := range references(w.expand(cell.Formula, s, r, c)) {
			if other := w.target(ref, s); other != nil && other != s && len(other.rows) < len(s.rows) {
				lookedUp[other] = true
			}
		}
	})
	for _, s := range w.Sheets {
		if t := s.Table(); !lookedUp[s] {
			if err := s.RemoveRows(t.Others(spread(t.Rows, n))); err != nil {
				return err
			}
		}
	}
	return nil
}
