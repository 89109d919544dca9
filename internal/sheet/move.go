package sheet

import (
	"slices"
)

// move is where a sheet's rows, or its columns, go. All that refers to them follows.
type move struct {
	sheet   *Sheet
	columns bool
	// to is the new place of each. One that is removed has the complement (^) of the place that the next one takes.
	// Those past its end follow the last.
	to []int
	// sorts says that the order changes. A range of several rows then stays where it is.
	sorts bool
	// added is the new column, or -1.
	added int
}

func removal(s *Sheet, columns bool, removed []int) move {
	m := move{sheet: s, columns: columns, to: make([]int, slices.Max(removed)+2), added: -1}
	for _, i := range removed {
		m.to[i] = -1
	}
	next := 0
	for i, mark := range m.to {
		if mark < 0 {
			m.to[i] = ^next
		} else {
			m.to[i], next = next, next+1
		}
	}
	return m
}

// unmoved has the first n where they are.
func unmoved(n int) []int {
	to := make([]int, n)
	for i := range to {
		to[i] = i
	}
	return to
}

func (m move) place(i int) int {
	last := len(m.to) - 1
	if i <= last {
		return m.to[i]
	}
	return m.to[last] + i - last
}

// near is the place of one, or of the next if it is removed.
func (m move) near(i int) int {
	if place := m.place(i); place < 0 {
		return ^place
	}
	return m.place(i)
}

// follow moves a reference to the sheet. own is the row of its formula on that sheet, or -1.
func (m move) follow(ref *reference, own int) {
	a, b, limit := &ref.from.row, &ref.to.row, maxRows
	if m.columns {
		a, b, limit = &ref.from.column, &ref.to.column, maxColumns
	}
	if *a > *b {
		a, b = b, a
	}
	switch {
	case *a == whole:
	case m.sorts && (*a != *b || ref.from.fixedRow != ref.to.fixedRow):
		// The open end of a running total, as in SUM($B$2:B7), stays with its row.
		for _, end := range []*corner{&ref.from, &ref.to} {
			if end.row == own && !end.fixedRow {
				end.row = m.place(own)
			}
		}
	default:
		last := m.place(*b)
		if last < 0 {
			last = ^last - 1
		}
		if *a = m.near(*a); *b < limit-1 || *a >= limit-1 {
			*b = min(last, limit-1)
		}
		ref.lost = *b < *a
	}
}

func (m move) along(ref reference) span {
	if m.columns {
		return ref.columns()
	}
	return ref.rows()
}

// disturbed spans those that are removed or reordered. A new column disturbs only a range that reaches across it.
func (m move) disturbed() span {
	if m.added >= 0 {
		return span{m.added, m.added - 1}
	}
	disturbed := span{maxRows, -1}
	for i, place := range m.to {
		if place < 0 || m.sorts && place != i {
			disturbed = span{min(disturbed.first, i), i}
		}
	}
	return disturbed
}

func (m move) apply() error {
	if err := m.check(); err != nil {
		return err
	}
	s, w := m.sheet, m.sheet.book
	w.settle()
	disturbed := m.disturbed()
	follow := func(ref *reference, home *Sheet, row int) (outdates bool) {
		if w.target(*ref, home) != s {
			return false
		} else if home != s {
			row = -1
		}
		before := m.along(*ref)
		m.follow(ref, row)
		after := m.along(*ref)
		return (before.first < before.last || after.first < after.last) && before.first <= disturbed.last && disturbed.first <= before.last
	}
	leaving := func(home *Sheet, r, c int) bool {
		return home == s && (m.columns && m.place(c) < 0 || !m.columns && m.place(r) < 0)
	}
	if err := w.redirect(follow, leaving); err != nil {
		return err
	}
	s.changed, s.moved = true, true
	if m.columns {
		for r := range s.rows {
			s.rows[r].cells = rearranged(s.rows[r].cells, m)
		}
	} else {
		s.rows = rearranged(s.rows, m)
	}
	if w.parts != nil {
		m.applyToParts()
	}
	return nil
}

func rearranged[T any](items []T, m move) []T {
	size := 0
	for i := range items {
		size = max(size, m.place(i)+1)
	}
	// The room for one more is for a column that is added at the end.
	moved := make([]T, size, size+1)
	for i, item := range items {
		if place := m.place(i); place >= 0 {
			moved[place] = item
		}
	}
	return moved
}

// redirect changes the references of the cells that are not leaving.
// A formula that would lose what it reads gives way to its value, so that removing a column breaks no other.
func (w *Workbook) redirect(change func(ref *reference, home *Sheet, row int) (outdates bool), leaving func(home *Sheet, r, c int) bool) (err error) {
	frozen, first := 0, ""
	w.formulas(func(s *Sheet, r, c int, cell *Cell) {
		if leaving(s, r, c) {
			return
		}
		lost, outdated := false, false
		follow := func(ref *reference) {
			outdated = change(ref, s, r) || outdated
			lost = lost || ref.lost
		}
		formula := rewrite(cell.Formula, follow)
		if expanded := w.expand(cell.Formula, s, r, c); expanded != cell.Formula {
			rewrite(expanded, follow)
		}
		s.changed = s.changed || lost || outdated || formula != cell.Formula
		if cell.Formula = formula; lost && cell.Kind == Empty {
			err = invalid("The formula in %s!%s reads what would be removed, and has no value to keep until a spreadsheet program opens it.", s.Name, Address(r, c))
		} else if lost {
			*cell = Cell{Kind: cell.Kind, Value: cell.Value, style: cell.style}
			if frozen++; frozen == 1 {
				first = s.Name + "!" + Address(r, c)
			}
		} else if outdated {
			cell.dropValue()
		}
	})
	if frozen > 0 {
		w.note("%d formulas read what was removed, and now hold their last values instead. The first was in %s.", frozen, first)
	}
	return err
}

// check refuses to tear apart an array formula, to leave nothing of a table, and to sort merged rows.
func (m move) check() error {
	s := m.sheet
	torn := func(across span) bool {
		for i := across.first + 1; i <= min(across.last, len(m.to)); i++ {
			if (m.place(i) >= 0 || m.place(i-1) >= 0) && (m.place(i) != m.place(i-1)+1 || m.place(i-1) < 0) {
				return true
			}
		}
		return false
	}
	for r, row := range s.rows {
		for c, cell := range row.cells {
			if f := cell.form; f != nil && (!m.columns && torn(span{r, r + f.rows - 1}) || m.columns && torn(span{c, c + f.columns - 1})) {
				return invalid("That would tear apart the array formula in %s.", Address(r, c))
			}
		}
	}
	p := s.book.parts
	if p == nil {
		return nil
	}
	for _, table := range p.linked(s.part, "table") {
		if all := attribute(p.root(table), "ref"); all != "" && m.ranges(all, false) == "" {
			return invalid("That would remove all of the table in %s. Remove its sheet, or clear its cells.", all)
		}
	}
	for _, merged := range p.root(s.part).FindElements("mergeCells/mergeCell") {
		if ref, ok := parseReference(attribute(merged, "ref")); ok && m.sorts && torn(ref.rows()) {
			return invalid("The cells %s are merged across rows, so the rows can't be sorted.", ref)
		}
	}
	return nil
}
