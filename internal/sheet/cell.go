package sheet

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// Kind is the type of a cell's value.
type Kind uint8

// The kinds. A formula whose value is not known yet is Empty.
const (
	Empty Kind = iota
	Text
	Number
	Date
	Bool
	Error
)

func (k Kind) String() string {
	return [...]string{"empty", "text", "number", "date", "boolean", "error"}[k]
}

// Cell is a value, and the formula that gave it, if any.
type Cell struct {
	Kind  Kind
	style int32
	// Value has one spelling in every file: -1234.5, 2024-01-31, 2024-01-31 09:30:00, 09:30:00, TRUE.
	Value string
	// Formula lacks the leading "=".
	Formula string

	// stored is the value as the file has it, and form how an xlsx file has it. Both are zero in a cell that was written.
	stored string
	form   *form
}

// form is shared by the cells of a sheet that are stored alike.
type form struct {
	// kind is the attribute t, and attributes are the others, as XML.
	kind, attributes  string
	formulaAttributes string
	// rows and columns are the size of an array formula.
	rows, columns int
}

// Blank reports whether there is nothing to see in the cell, and no formula.
func (c Cell) Blank() bool { return c.Formula == "" && strings.TrimSpace(c.Value) == "" }

// Fits reports whether the value is short enough for an xlsx file.
func (c Cell) Fits() bool { return len(c.Value) <= maxText || length(c.Value) <= maxText }

// JSON is the value as encoding/json should write it.
func (c Cell) JSON() any {
	switch c.Kind {
	case Empty:
		return nil
	case Number:
		return json.Number(c.Value)
	case Bool:
		return c.Value == "TRUE"
	default:
		return c.Value
	}
}

// TextCell is text, whatever it looks like.
func TextCell(text string) Cell {
	if text == "" {
		return Cell{}
	}
	return Cell{Kind: Text, Value: text}
}

// Formula marks a value for [CellOf] as a formula, with or without its "=".
type Formula string

// CellOf takes nil, a string, a bool, an int, a float64, a json.Number, a time.Time, a [Formula] or a Cell.
// A whole number of more than 15 digits becomes text, since a spreadsheet would round it.
func CellOf(value any) (Cell, error) {
	switch value := value.(type) {
	case nil:
		return Cell{}, nil
	case Cell:
		return value, nil
	case string:
		return TextCell(value), nil
	case bool:
		return Cell{Kind: Bool, Value: strings.ToUpper(strconv.FormatBool(value))}, nil
	case int:
		return CellOf(json.Number(strconv.Itoa(value)))
	case float64:
		if !math.IsInf(value, 0) && !math.IsNaN(value) {
			return Cell{Kind: Number, Value: decimal(value)}, nil
		}
	case json.Number:
		if digits := strings.TrimPrefix(string(value), "-"); len(digits) > maxDigits && !strings.ContainsAny(digits, ".eE") {
			return TextCell(string(value)), nil
		}
		if number, err := value.Float64(); err == nil {
			return CellOf(number)
		}
	case time.Time:
		return dateCell(value), nil
	case Formula:
		return Cell{Formula: strings.TrimPrefix(strings.TrimSpace(string(value)), "=")}, nil
	}
	return Cell{}, invalid("A cell can't hold %v.", value)
}

// maxDigits is the precision of a spreadsheet's numbers.
const maxDigits = 15

// decimal drops the noise of binary fractions, as a spreadsheet does.
func decimal(number float64) string {
	short := strconv.FormatFloat(number, 'g', maxDigits, 64)
	if size := math.Abs(number); strings.Contains(short, "e") && size < 1e21 && size > 1e-15 {
		number, _ = strconv.ParseFloat(short, 64)
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return short
}

func (c Cell) number() float64 {
	number, _ := strconv.ParseFloat(c.Value, 64)
	return number
}

func dateCell(moment time.Time) Cell {
	return Cell{Kind: Date, Value: strings.TrimSuffix(moment.Format(time.DateTime), " 00:00:00")}
}

// Letter names a column: A, B, ..., AA.
func Letter(column int) string {
	letter, _ := excelize.ColumnNumberToName(column + 1)
	return letter
}

// Address names a cell, such as B2.
func Address(row, column int) string { return Letter(column) + strconv.Itoa(row+1) }
