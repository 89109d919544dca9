package audit

import (
	"context"
	"strconv"
	"time"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/paging"
	"planchat/internal/problem"
	"planchat/internal/sheet"
)

const maxExported = 100_000

var errTooMany = problem.New(problem.TooLarge, "export_too_large", "An export can have at most %d entries. Choose a shorter period.", maxExported)

// CSV writes all entries that match, or refuses: it never leaves some out. No name becomes a formula in a spreadsheet.
func CSV(ctx context.Context, q database.Querier, filter Filter) ([]byte, error) {
	list, err := List(ctx, q, filter, paging.Request{Limit: maxExported})
	if err != nil {
		return nil, err
	}
	if list.NextCursor != nil {
		return nil, errTooMany
	}
	rows := [][]any{{
		"time", "kind", "name", "service", "admin", "user", "impersonated", "detail", "origin", "risk", "decision", "cause", "outcome",
		"conversation_id", "target_id", "id",
	}}
	for _, e := range list.Items {
		rows = append(rows, []any{
			e.CreatedAt.UTC().Format(time.RFC3339), e.Kind, e.Name, e.Service, e.AdminEmail, e.UserEmail, strconv.FormatBool(e.Impersonated), e.Detail,
			e.Origin, e.Risk, e.Decision, e.Cause, e.Outcome, cell(e.ConversationID), cell(e.TargetID), e.ID.String(),
		})
	}
	book, err := sheet.FromRows(sheet.Rows{Name: "audit", Cells: rows})
	if err != nil {
		return nil, err
	}
	return book.Bytes(sheet.CSV)
}

func cell(id *uuid.UUID) any {
	if id == nil {
		return nil
	}
	return id.String()
}
