// Package risk names how much harm a tool or an operation can do.
package risk

// Level is a degree of risk.
type Level string

// The levels, from harmless to costly.
const (
	ReadOnly    Level = "read_only"
	Mutating    Level = "mutating"
	Destructive Level = "destructive"
	Purchase    Level = "purchase"
)
