package stats

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"planchat/internal/database"
)

// reading is a report in the making.
type reading struct {
	Stats
	db   *database.DB
	args []any
	from time.Time
	step time.Duration
	top  int
}

func (r *reading) at(start time.Time) *Figures { return &r.Series[start.Sub(r.from)/r.step] }

// modelRow is a row of stats_models.
type modelRow struct {
	Start                                  time.Time
	Model, ErrorCode                       string
	Band, Calls, InputTokens, OutputTokens int
	Cost                                   float64
	UnpricedCalls                          int
}

func (r *reading) readModels(ctx context.Context) error {
	rows, err := database.All[modelRow](ctx, r.db, `SELECT * FROM `+modelSums.rows(), r.args...)
	models, failures := map[string]*ModelUse{}, map[ErrorFigures]int{}
	for _, row := range rows {
		if models[row.Model] == nil {
			models[row.Model] = &ModelUse{}
		}
		for _, use := range []*ModelUse{&r.Total.ModelUse, &r.at(row.Start).ModelUse, models[row.Model]} {
			use.add(row)
		}
		if row.ErrorCode != "" {
			failures[ErrorFigures{Model: row.Model, Code: row.ErrorCode}] += row.Calls
		}
	}
	r.Total.finish()
	for i := range r.Series {
		r.Series[i].finish()
	}
	for model, use := range models {
		use.finish()
		r.Models = append(r.Models, ModelFigures{model, *use})
	}
	for failure, calls := range failures {
		r.Errors = append(r.Errors, ErrorFigures{failure.Model, failure.Code, calls})
	}
	slices.SortFunc(r.Models, func(a, b ModelFigures) int {
		return cmp.Or(b.InputTokens+b.OutputTokens-a.InputTokens-a.OutputTokens, cmp.Compare(a.Model, b.Model))
	})
	slices.SortFunc(r.Errors, func(a, b ErrorFigures) int {
		return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.Model, b.Model), cmp.Compare(a.Code, b.Code))
	})
	r.Models, r.Errors = first(r.Models, r.top), first(r.Errors, r.top)
	return err
}

func (u *ModelUse) add(row modelRow) {
	u.ModelCalls += row.Calls
	u.InputTokens += row.InputTokens
	u.OutputTokens += row.OutputTokens
	u.Cost += row.Cost
	u.UnpricedCalls += row.UnpricedCalls
	if row.ErrorCode != "" {
		u.Errors += row.Calls
	}
	if row.Band >= 0 {
		if u.bands == nil {
			u.bands = map[int]int{}
		}
		u.bands[row.Band] += row.Calls
	}
}

func (u *ModelUse) finish() { u.FirstTokenP50, u.FirstTokenP95 = u.percentile(50), u.percentile(95) }

func (u *ModelUse) percentile(percent int) *int {
	var all, seen int
	for _, calls := range u.bands {
		all += calls
	}
	for _, band := range slices.Sorted(maps.Keys(u.bands)) {
		if seen += u.bands[band]; seen*100 >= all*percent {
			return new(int(math.Round(math.Pow(bandRatio, float64(band)))))
		}
	}
	return nil
}

func (r *reading) readActivity(ctx context.Context) error {
	rows, err := database.All[struct {
		Start                          time.Time
		Users, Conversations, Messages int
	}](ctx, r.db, `SELECT start, count(*), sum(conversations)::bigint, sum(messages)::bigint FROM `+userSums.rows()+` GROUP BY 1`, r.args...)
	for _, row := range rows {
		point := r.at(row.Start)
		point.ActiveUsers, point.Conversations, point.Messages = row.Users, row.Conversations, row.Messages
		r.Total.Conversations += row.Conversations
		r.Total.Messages += row.Messages
	}
	return err
}

func (r *reading) readUsers(ctx context.Context) (err error) {
	r.Users, err = database.All[UserFigures](ctx, r.db, `
		SELECT id, name, email, conversations, messages, tokens, cost FROM users JOIN (
			SELECT user_id AS id, sum(conversations)::bigint AS conversations, sum(messages)::bigint AS messages, sum(tokens)::bigint AS tokens, sum(cost) AS cost
			FROM `+userSums.rows()+` GROUP BY 1) used USING (id)
		ORDER BY tokens DESC, email`, r.args...)
	r.Total.ActiveUsers = len(r.Users)
	return err
}

func (r *reading) readTools(ctx context.Context) error {
	rows, err := database.All[struct {
		Start                            time.Time
		Service, Tool, Decision, Outcome string
		Calls                            int
	}](ctx, r.db, `SELECT * FROM `+toolSums.rows(), r.args...)
	tools := map[[2]string]ToolFigures{}
	for _, row := range rows {
		r.Total.ToolCalls += row.Calls
		r.at(row.Start).ToolCalls += row.Calls
		r.Decisions[row.Decision] += row.Calls
		name := [2]string{row.Service, row.Tool}
		tool := ToolFigures{row.Service, row.Tool, tools[name].Calls + row.Calls, tools[name].Failed}
		if row.Outcome == "error" || row.Outcome == "unknown" {
			tool.Failed += row.Calls
		}
		tools[name] = tool
	}
	r.Tools = first(slices.SortedFunc(maps.Values(tools), func(a, b ToolFigures) int {
		return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.Service, b.Service), cmp.Compare(a.Tool, b.Tool))
	}), r.top)
	return err
}

// first never returns nil, which JSON would write as null.
func first[T any](all []T, count int) []T { return append([]T{}, all[:min(len(all), count)]...) }
