package config

import "slices"

// Budget limits what each user's model calls may take over a rolling period.
type Budget struct {
	// Per is hour, day or month.
	Per    string `toml:"per"`
	Tokens *int64 `toml:"tokens"`
	// Cost is in US dollars.
	Cost *float64 `toml:"cost"`
}

func (r *report) checkBudgets(budgets []Budget) {
	for i, budget := range budgets {
		key := element("budgets", i)
		r.required(key+".per", budget.Per)
		r.oneOf(key+".per", budget.Per, "hour", "day", "month")
		if budget.Tokens == nil && budget.Cost == nil {
			r.fail(key, "must set tokens, cost or both")
		}
		if budget.Tokens != nil && *budget.Tokens < 1 {
			r.fail(key+".tokens", "must be at least 1: leave it out for no limit")
		}
		if budget.Cost != nil && (*budget.Cost < 0.01 || *budget.Cost > 1e9) {
			r.fail(key+".cost", "must be from 0.01 to a billion US dollars: leave it out for no limit")
		}
		if slices.ContainsFunc(budgets[:i], func(other Budget) bool {
			return other.Per == budget.Per && (other.Tokens != nil && budget.Tokens != nil || other.Cost != nil && budget.Cost != nil)
		}) {
			r.fail(key, "repeats a limit per %s", budget.Per)
		}
	}
}
