package sheet

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Rewrite changes the text in a column, but no formula, and returns how many cells that changed.
func (t *Table) Rewrite(column int, change func(string) string) (changed int, err error) {
	for _, r := range t.Rows {
		cell := t.Cell(r, column)
		if t.book.parts == nil && cell.stored != "" { // In a text file, a number is text too.
			cell = TextCell(cell.stored)
		}
		if cell.Kind != Text || cell.Formula != "" {
			continue
		}
		if text := change(cell.Value); text != cell.Value {
			if err := t.Set(r, column, TextCell(text)); err != nil {
				return changed, err
			}
			changed++
		}
	}
	delete(t.read, column)
	return changed, nil
}

// Convert turns a column's values into numbers, dates or text. It returns how many it changed, and the rows that it could not.
// It refuses a value that could be read in two ways.
func (t *Table) Convert(column int, to Kind) (changed int, failed []int, err error) {
	t.book.settle()
	spelling := t.spellingOf(column)
	for i, reading := range t.readings(column) {
		r := t.Rows[i]
		cell := t.Cell(r, column)
		var value Cell
		switch {
		case cell.Blank(), cell.Formula != "":
			continue
		case to == Text && t.book.parts == nil && cell.stored != "":
			continue
		case to == Text || cell.Kind == to:
			value = Cell{Kind: to, Value: cell.Value}
		case to == Date && t.book.dateIn(cell.Value).Kind == Date:
			value = t.book.dateIn(cell.Value)
		case reading.kind != to:
			failed = append(failed, r)
			continue
		default:
			if value, err = t.decide(reading, spelling, r, column); err != nil {
				return 0, nil, err
			}
		}
		// A text file gets the one spelling that leaves no doubt.
		if t.book.parts == nil && cell.stored != "" && cell.stored != t.book.dialect.spell(value, false) {
			t.rows[r].cells[column] = Cell{}
		} else if cell.Kind == to {
			continue
		}
		if err := t.Set(r, column, value); err != nil {
			return 0, nil, err
		}
		changed++
	}
	delete(t.read, column)
	return changed, failed, nil
}

// dateIn reads 20240131, or a date that lost its format and shows as a number of days, such as 45322.
func (w *Workbook) dateIn(digits string) Cell {
	if moment, err := time.Parse("20060102", digits); err == nil && moment.Year() >= 1000 {
		return dateCell(moment)
	}
	if days, _ := strconv.Atoi(digits); len(digits) == 5 && days >= 10_000 {
		return dateCell(cmp.Or(w.parts, &parts{}).epoch().AddDate(0, 0, days))
	}
	return Cell{}
}

var plainFormat = regexp.MustCompile(`^(?:[€$£¥]? ?[#,]*0+(?:\.0*#*)? ?[%€$£¥]?|(?:(?:y{2,4}|m{1,4}|d{1,4}|hh?|ss?)[-/.:, ]{0,2})+)$`)

// SetFormat gives a cell a number format, such as #,##0.00 or yyyy-mm-dd.
func (s *Sheet) SetFormat(r, c int, code string) error {
	if code = strings.ToLower(strings.TrimSpace(code)); len(code) > 40 || !plainFormat.MatchString(code) {
		return invalid("%q is not a number format such as #,##0.00, 0.0%%, 0.00 € or yyyy-mm-dd.", code)
	}
	if err := s.book.needXLSX("number formats"); err != nil {
		return err
	}
	cell, err := s.at(r, c)
	if err == nil && s.book.parts.format(cell.style).code != code {
		cell.style, s.changed = s.book.parts.derive(cell.style, code), true
	}
	return err
}
