package subnet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// report collects mistakes, so that one start shows them all.
type report struct{ mistakes []mistake }

type mistake struct {
	file string
	// line is 0 for a file that could not be read.
	line int
	text string
}

func (m mistake) Error() string {
	if m.line == 0 {
		return m.file + ": " + m.text
	}
	return fmt.Sprintf("%s, line %d: %s", m.file, m.line, m.text)
}

func (r *report) fail(file string, line int, format string, args ...any) {
	r.mistakes = append(r.mistakes, mistake{file, line, fmt.Sprintf(format, args...)})
}

func (r *report) failAt(at hcl.Range, format string, args ...any) {
	r.fail(at.Filename, at.Start.Line, format, args...)
}

// passes notes the first of HCL's complaints, since the rest mostly follow from it, and reports whether there were none.
func (r *report) passes(at hcl.Range, complaints hcl.Diagnostics) bool {
	if !complaints.HasErrors() {
		return true
	}
	first := complaints[0]
	r.failAt(*cmp.Or(first.Subject, &at), "%s. %s", first.Summary, first.Detail)
	return false
}

func (r *report) err() error {
	slices.SortStableFunc(r.mistakes, func(a, b mistake) int {
		return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.line, b.line))
	})
	all := make([]error, len(r.mistakes))
	for i, m := range r.mistakes {
		all[i] = m
	}
	return errors.Join(all...)
}
