package sheet

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// reference is a cell or a range, as a formula names it.
type reference struct {
	// sheet is empty for the formula's own.
	sheet    string
	from, to corner
	// lost says that what it named is gone.
	lost bool
}

// corner has no row in A:B, and no column in 1:2.
type corner struct {
	row, column           int
	fixedRow, fixedColumn bool
}

const whole = -1

func (r reference) rows() span    { return between(r.from.row, r.to.row, maxRows) }
func (r reference) columns() span { return between(r.from.column, r.to.column, maxColumns) }

func between(a, b, limit int) span {
	if a == whole {
		return span{0, limit - 1}
	}
	return span{min(a, b), max(a, b)}
}

func area(rows, columns span) reference {
	return reference{from: corner{row: rows.first, column: columns.first}, to: corner{row: rows.last, column: columns.last}}
}

// tokens finds a formula's texts, errors and words. A word is a reference, a name, a number, or a function with its "(".
var tokens = regexp.MustCompile(`"(?:[^"]|"")*"|#[A-Z/0]+[!?]?|(?:'(?:[^']|'')*'|\[(?:'.|\[(?:'.|[^\]'])*\]|[^\[\]'])*\]|[\pL\pM\pN_.$\\!:])+\(?`)

func parseReference(word string) (ref reference, ok bool) {
	if i := strings.LastIndexByte(word, '!'); i >= 0 {
		if ref.sheet, word = word[:i], word[i+1:]; len(ref.sheet) > 2 && ref.sheet[0] == '\'' {
			ref.sheet = strings.ReplaceAll(ref.sheet[1:len(ref.sheet)-1], "''", "'")
		}
	}
	from, to, isRange := strings.Cut(word, ":")
	if ref.from, ok = parseCorner(from); !ok || !isRange {
		ref.to = ref.from
		return ref, ok && ref.from.row != whole && ref.from.column != whole
	}
	ref.to, ok = parseCorner(to)
	return ref, ok && (ref.from.row == whole) == (ref.to.row == whole) && (ref.from.column == whole) == (ref.to.column == whole)
}

func parseCorner(text string) (corner, bool) {
	c := corner{row: whole, column: whole}
	letters := strings.TrimRight(text, "0123456789")
	if digits := text[len(letters):]; digits != "" {
		number, err := strconv.Atoi(digits)
		if err != nil || number < 1 || number > maxRows {
			return c, false
		}
		c.row = number - 1
		letters, c.fixedRow = strings.CutSuffix(letters, "$")
	}
	if letters == "" {
		return c, c.row != whole
	}
	letters, c.fixedColumn = strings.CutPrefix(letters, "$")
	number, err := excelize.ColumnNameToNumber(letters)
	c.column = number - 1
	return c, err == nil && len(letters) <= 3
}

// ParseRange reads A1, A1:C5, A:C or 2:9, and returns the first and last row and column.
func ParseRange(text string) (top, left, bottom, right int, err error) {
	ref, ok := parseReference(strings.ReplaceAll(text, " ", ""))
	if !ok || ref.sheet != "" {
		return 0, 0, 0, 0, invalid("%q is not a cell or a range, such as B2, A1:C5, A:C or 2:9. Name the sheet apart from it.", text)
	}
	return ref.rows().first, ref.columns().first, ref.rows().last, ref.columns().last, nil
}

func (r reference) String() string {
	if r.lost {
		return "#REF!"
	}
	text := r.from.String()
	if r.to != r.from || r.from.row == whole || r.from.column == whole {
		text += ":" + r.to.String()
	}
	if r.sheet == "" {
		return text
	}
	// A name such as Q1 needs its quotes too.
	if _, isCell := parseCorner(r.sheet); isCell || !plainName.MatchString(r.sheet) {
		return "'" + strings.ReplaceAll(r.sheet, "'", "''") + "'!" + text
	}
	return r.sheet + "!" + text
}

var plainName = regexp.MustCompile(`^[A-Za-z]{2}\w*$`)

func (c corner) String() (text string) {
	if c.fixedColumn {
		text = "$"
	}
	if c.column != whole {
		text += Letter(c.column)
	}
	if c.fixedRow {
		text += "$"
	}
	if c.row != whole {
		text += strconv.Itoa(c.row + 1)
	}
	return text
}

// rewrite lets change edit each reference, and leaves the rest of the formula as it is written.
func rewrite(formula string, change func(*reference)) string {
	if formula == "" {
		return ""
	}
	return tokens.ReplaceAllStringFunc(formula, func(word string) string {
		rest := ""
		if i := strings.LastIndexByte(word, ':'); i > 0 && strings.HasSuffix(word, "(") { // A1:INDEX(
			word, rest = word[:i], word[i:]
		}
		ref, ok := parseReference(word)
		if !ok || word[0] == '"' {
			return word + rest
		}
		changed := ref
		if change(&changed); changed == ref {
			return word + rest
		}
		return changed.String() + rest
	})
}

func references(formula string) (refs []reference) {
	rewrite(formula, func(ref *reference) { refs = append(refs, *ref) })
	return refs
}

// shifted is the formula as if it were copied so many rows down and columns to the right.
func shifted(formula string, down, right int) string {
	return rewrite(formula, func(ref *reference) {
		for _, c := range []*corner{&ref.from, &ref.to} {
			if c.row != whole && !c.fixedRow {
				c.row += down
				ref.lost = ref.lost || c.row < 0 || c.row >= maxRows
			}
			if c.column != whole && !c.fixedColumn {
				c.column += right
				ref.lost = ref.lost || c.column < 0 || c.column >= maxColumns
			}
		}
	})
}

// target is the sheet that a reference in a formula of home names. It is nil for another workbook's.
func (w *Workbook) target(ref reference, home *Sheet) *Sheet {
	if ref.sheet == "" {
		return home
	}
	return w.named(ref.sheet)
}
