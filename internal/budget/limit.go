package budget

import (
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"planchat/internal/config"
)

// Period is how far back a limit counts.
type Period string

// The periods.
const (
	Hour  Period = "hour"
	Day   Period = "day"
	Month Period = "month"
)

var lengthOf = map[Period]time.Duration{Hour: time.Hour, Day: 24 * time.Hour, Month: 30 * 24 * time.Hour}

// Unit is what a limit counts.
type Unit string

// The units.
const (
	// Tokens are those of input and output together, cached ones included.
	Tokens Unit = "tokens"
	// Cost is in US dollars. A call whose price is unknown costs nothing.
	Cost Unit = "cost"
)

// Limit is how much a user may use over a rolling period.
type Limit struct {
	Per    Period  `json:"per" enum:"hour,day,month" doc:"Rolling. A month is 30 days."`
	Unit   Unit    `json:"unit" enum:"tokens,cost" doc:"Input and output tokens together, or US dollars."`
	Amount float64 `json:"amount"`
}

func (l Limit) String() string {
	english := message.NewPrinter(language.English)
	if l.Unit == Cost {
		return english.Sprintf("$%.2f per %s", l.Amount, l.Per)
	}
	return english.Sprintf("%.0f tokens per %s", l.Amount, l.Per)
}

func configured(budgets []config.Budget) (limits []Limit) {
	for _, budget := range budgets {
		if budget.Tokens != nil {
			limits = append(limits, Limit{Period(budget.Per), Tokens, float64(*budget.Tokens)})
		}
		if budget.Cost != nil {
			limits = append(limits, Limit{Period(budget.Per), Cost, *budget.Cost})
		}
	}
	return limits
}
