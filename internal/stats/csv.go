package stats

import (
	"maps"
	"math"
	"slices"
	"time"

	"planchat/internal/sheet"
)

var useHeadings = []any{"model_calls", "errors", "input_tokens", "output_tokens", "cost", "unpriced_calls", "first_token_p50_ms", "first_token_p95_ms"}

// CSV writes one of the report's lists, named as in its JSON. No name becomes a formula in a spreadsheet.
func (s Stats) CSV(list string) ([]byte, error) {
	book, err := sheet.FromRows(sheet.Rows{Name: list, Cells: s.rows(list)})
	if err != nil {
		return nil, err
	}
	return book.Bytes(sheet.CSV)
}

func (s Stats) rows(list string) [][]any {
	switch list {
	case "models":
		return table(s.Models, append([]any{"model"}, useHeadings...), func(m ModelFigures) []any { return append([]any{m.Model}, m.cells()...) })
	case "users":
		return table(s.Users, []any{"name", "email", "conversations", "messages", "tokens", "cost"}, func(u UserFigures) []any {
			return []any{u.Name, u.Email, float64(u.Conversations), float64(u.Messages), float64(u.Tokens), dollars(u.Cost)}
		})
	case "errors":
		return table(s.Errors, []any{"model", "code", "calls"}, func(e ErrorFigures) []any { return []any{e.Model, e.Code, float64(e.Calls)} })
	case "tools":
		return table(s.Tools, []any{"service", "tool", "calls", "failed"}, func(t ToolFigures) []any {
			return []any{t.Service, t.Tool, float64(t.Calls), float64(t.Failed)}
		})
	case "decisions":
		return table(slices.Sorted(maps.Keys(s.Decisions)), []any{"decision", "calls"}, func(d string) []any { return []any{d, float64(s.Decisions[d])} })
	default:
		return table(s.Series, append([]any{"start", "active_users", "conversations", "messages", "tool_calls"}, useHeadings...), func(f Figures) []any {
			return append([]any{f.Start.Format(time.RFC3339), float64(f.ActiveUsers), float64(f.Conversations), float64(f.Messages), float64(f.ToolCalls)}, f.cells()...)
		})
	}
}

func table[T any](items []T, headings []any, cells func(T) []any) [][]any {
	rows := [][]any{headings}
	for _, item := range items {
		rows = append(rows, cells(item))
	}
	return rows
}

func (u ModelUse) cells() []any {
	cells := []any{float64(u.ModelCalls), float64(u.Errors), float64(u.InputTokens), float64(u.OutputTokens), dollars(u.Cost), float64(u.UnpricedCalls), nil, nil}
	if u.FirstTokenP50 != nil {
		cells[6], cells[7] = float64(*u.FirstTokenP50), float64(*u.FirstTokenP95)
	}
	return cells
}

// dollars drops what adding up has left in the last digits.
func dollars(cost float64) float64 { return math.Round(cost*1e6) / 1e6 }
