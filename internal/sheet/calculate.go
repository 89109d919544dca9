package sheet

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// calculable are the functions that are calculated here. Their time and memory are bounded by the cells that they read.
// Any other formula has no value until a spreadsheet program opens the file.
var calculable = strings.Fields(`SUM SUMIF SUMIFS SUMPRODUCT PRODUCT AVERAGE AVERAGEIF AVERAGEIFS MEDIAN MIN MAX MINIFS MAXIFS LARGE SMALL
	COUNT COUNTA COUNTBLANK COUNTIF COUNTIFS STDEV STDEV.S STDEV.P ROUND ROUNDUP ROUNDDOWN INT ABS MOD POWER SQRT SIGN
	IF IFS IFERROR IFNA AND OR NOT TRUE FALSE SWITCH CHOOSE ISBLANK ISNUMBER ISTEXT ISERROR ISNA VLOOKUP HLOOKUP XLOOKUP INDEX MATCH
	CONCAT CONCATENATE LEFT RIGHT MID LEN TRIM UPPER LOWER PROPER EXACT FIND SEARCH VALUE TEXT SUBSTITUTE
	DATE YEAR MONTH DAY HOUR MINUTE WEEKDAY DAYS EDATE EOMONTH`)

const (
	// effort bounds one calculation, in cells read. A formula counts as its length and perFormula more.
	effort     = 10_000_000
	perFormula = 20
	// rangeEffort bounds the cells read in ranges, apart from that, since a lookup in every row grows with the square.
	// One that is tested against a criterion counts perCriterion times.
	rangeEffort  = 1_000_000
	perCriterion = 5
	smallRange   = 20
	maxDepth     = 1000
	// exactPasses is how often changes are traced row by row. After that they count for their whole column, so that tracing ends.
	exactPasses = 4
)

// touch notes that some cells of a column have new values, and reports whether that is news.
func (s *Sheet) touch(rows span, column int) bool {
	if s.written == nil {
		s.written = map[int]span{}
	}
	before, known := s.written[column]
	if known {
		rows = span{min(rows.first, before.first), max(rows.last, before.last)}
	}
	s.written[column], s.changed = rows, true
	return !known || rows != before
}

// calculate drops the values that edits have outdated, and works out those that are missing.
func (w *Workbook) calculate() {
	if slices.ContainsFunc(w.Sheets, func(s *Sheet) bool { return s.moved || len(s.written) > 0 }) {
		w.outdate()
	} else if w.calculated {
		return
	}
	c := calculator{book: w, left: effort, leftForRanges: rangeEffort, tried: map[*Cell]bool{}, loaded: map[*Sheet]map[int]bool{}}
	w.formulas(func(s *Sheet, r, column int, _ *Cell) { c.value(s, r, column, 0) })
	for _, s := range w.Sheets {
		s.written, s.moved = nil, false
	}
	w.calculated = true
}

func (w *Workbook) outdate() {
	for pass, news := 0, true; news; pass++ {
		news = false
		w.formulas(func(s *Sheet, r, c int, cell *Cell) {
			// One that has no value at first may just have lost it.
			if cell.Kind == Empty && pass > 0 || cell.Kind != Empty && !w.readsChanges(w.expand(cell.Formula, s, r, c), s) {
				return
			}
			cell.dropValue()
			if pass < exactPasses {
				news = s.touch(span{r, r}, c) || news
			} else {
				news = s.touch(span{0, maxRows}, c) || news
			}
		})
	}
}

func (c *Cell) dropValue() { c.Kind, c.Value, c.stored = Empty, "", "" }

func (w *Workbook) readsChanges(formula string, home *Sheet) bool {
	if strings.Contains(formula, "INDIRECT(") || strings.Contains(formula, "OFFSET(") || home.moved && (strings.Contains(formula, "ROW(") || strings.Contains(formula, "COLUMN(")) {
		return true
	}
	return slices.ContainsFunc(references(formula), func(ref reference) bool {
		s, rows := w.target(ref, home), ref.rows()
		if s == nil {
			return false
		}
		for column, written := range s.written {
			if ref.columns().has(column) && written.first <= rows.last && rows.first <= written.last {
				return true
			}
		}
		return false
	})
}

// calculator hands excelize one formula at a time, with plain values for all that it reads.
type calculator struct {
	book    *Workbook
	scratch *excelize.File
	loaded  map[*Sheet]map[int]bool
	tried   map[*Cell]bool

	left, leftForRanges int
}

// value reports whether the cell has one that can be calculated with.
func (c *calculator) value(s *Sheet, r, column, depth int) bool {
	if known := s.Cell(r, column); known.Kind != Empty || known.Formula == "" {
		return known.Kind != Error && (known.Kind != Date || !c.book.parts.from1904)
	}
	cell := &s.rows[r].cells[column]
	if c.left < 0 || depth > maxDepth || c.tried[cell] || cell.form != nil && cell.form.rows > 0 {
		return false
	}
	formula := c.book.expand(cell.Formula, s, r, column)
	c.tried[cell], c.left = true, c.left-perFormula-len(formula)
	ready := isCalculable(formula)
	weight := 1
	if hasCriteria.MatchString(formula) {
		weight = perCriterion
	}
	formula = rewrite(formula, func(ref *reference) { ready = ready && c.provide(ref, s, weight, depth) })
	if !ready {
		return false
	}
	cell.Kind, cell.Value = c.evaluate(formula)
	if cell.Kind == Number {
		cell.stored, cell.form = cell.Value, &form{}
		cell.Kind, cell.Value = c.book.parts.shownAs(cell.number(), cell.style)
	}
	if c.loaded[s][column] {
		c.copy(s, r, column)
	}
	return cell.Kind != Empty && cell.Kind != Error
}

var hasCriteria = regexp.MustCompile(`[A-Z]IFS?\(`)

// shortReplacement ends a SUBSTITUTE that can't make its text much longer.
var shortReplacement = regexp.MustCompile(`, *"[^"]?" *\)`)

func isCalculable(formula string) bool {
	for _, word := range tokens.FindAllString(formula, -1) {
		name, isFunction := functionIn(word)
		_, isReference := parseReference(word)
		isConstant := strings.ContainsAny(word[:1], `"0123456789.`) || name == "TRUE" || name == "FALSE"
		if isFunction && !slices.Contains(calculable, name) || !isFunction && !isReference && !isConstant {
			return false
		}
	}
	return strings.Count(strings.ToUpper(formula), "SUBSTITUTE(") <= len(shortReplacement.FindAllString(formula, -1))
}

// provide puts what a reference reads into the scratch workbook, and points it there.
func (c *calculator) provide(ref *reference, home *Sheet, weight, depth int) bool {
	s := c.book.target(*ref, home)
	if s == nil {
		return false
	}
	rows, columns := ref.rows(), ref.columns()
	if ref.from.row == whole {
		rows.last = max(len(s.rows)-1, 1)
	}
	if size := (rows.last - rows.first + 1) * (columns.last - columns.first + 1); size > smallRange {
		if size*weight > c.leftForRanges {
			return false
		}
		c.leftForRanges -= size * weight
	} else {
		c.left -= size * weight
	}
	for column := columns.first; column <= columns.last; column++ {
		for r := rows.first; r <= rows.last; r++ {
			if !c.value(s, r, column, depth+1) {
				return false
			}
		}
		if !c.load(s, column) {
			return false
		}
	}
	*ref = area(rows, columns)
	ref.sheet = c.scratchName(s)
	return true
}

func (c *calculator) file() *excelize.File {
	if c.scratch == nil {
		c.scratch = excelize.NewFile()
	}
	return c.scratch
}

func (c *calculator) scratchName(s *Sheet) string {
	return "Values" + strconv.Itoa(slices.Index(c.book.Sheets, s))
}

func (c *calculator) load(s *Sheet, column int) bool {
	if c.loaded[s][column] {
		return true
	}
	if c.loaded[s] == nil {
		c.loaded[s] = map[int]bool{}
		_, _ = c.file().NewSheet(c.scratchName(s)) // The name is valid.
	}
	// excelize also makes the cells to the left.
	if c.left -= len(s.rows) * (column + 1); c.left < 0 {
		return false
	}
	c.loaded[s][column] = true
	for r := range s.rows {
		c.copy(s, r, column)
	}
	return true
}

func (c *calculator) copy(s *Sheet, r, column int) {
	var value any
	switch cell := s.Cell(r, column); cell.Kind {
	case Empty, Error:
		return
	case Number:
		value = cell.number()
	case Date:
		value = c.book.parts.serial(cell.Value)
	default:
		value = cell.JSON()
	}
	_ = c.file().SetCellValue(c.scratchName(s), Address(r, column), value) // The place and the value are valid.
}

// evaluate returns Empty where excelize fails, or may be wrong.
func (c *calculator) evaluate(formula string) (kind Kind, value string) {
	defer func() {
		if recover() != nil { // excelize panics on some odd arguments.
			kind, value = Empty, ""
		}
	}()
	run := func(formula string) (string, error) {
		if err := c.file().SetCellFormula("Sheet1", "A1", formula); err != nil {
			return "", err
		}
		return c.file().CalcCellValue("Sheet1", "A1", excelize.Options{RawCellValue: true})
	}
	result, err := run(formula)
	if err != nil {
		for _, code := range []string{"#DIV/0!", "#N/A"} {
			if result == code || err.Error() == code {
				return Error, code
			}
		}
		return Empty, ""
	}
	number, notNumber := strconv.ParseFloat(result, 64)
	switch {
	case len(result) > maxText, strings.HasPrefix(result, "#"), result == "" && !strings.ContainsAny(formula, `("&`):
		return Empty, ""
	case result == "TRUE" || result == "FALSE":
		return Bool, result
	case notNumber != nil:
		return Text, result
	}
	// The result is a string either way, and LEFT(A2,5) must stay "00123".
	if !strings.ContainsAny(formula, "+-*/") || strings.ContainsAny(formula, `("&`) {
		if code, _ := run("TYPE(" + formula + ")"); code == "2" {
			return Text, result
		}
	}
	cell, _ := CellOf(number)
	return cell.Kind, cell.Value
}
