package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// place is where a key was written.
type place struct {
	file string
	line int
}

func (p place) String() string {
	if p.line == 0 {
		return p.file
	}
	return fmt.Sprintf("%s, line %d", p.file, p.line)
}

// report collects mistakes, so that one start shows them all.
type report struct {
	// places is keyed by paths such as "providers[0].models[1].id".
	places   map[string]place
	mistakes []mistake
}

type mistake struct {
	at   place
	text string
}

// fail notes a mistake in a key. The text continues a sentence that starts with the key's name.
func (r *report) fail(key, format string, args ...any) {
	r.failAt(r.placeOf(key), key+" "+fmt.Sprintf(format, args...))
}

func (r *report) failAt(at place, text string) {
	r.mistakes = append(r.mistakes, mistake{at, text})
}

// placeOf finds a key or, if it was left out, the table that lacks it.
func (r *report) placeOf(key string) place {
	for {
		if at, found := r.places[key]; found || key == "" {
			return at
		}
		key = key[:max(0, strings.LastIndexAny(key, ".["))]
	}
}

func (r *report) err() error {
	slices.SortStableFunc(r.mistakes, func(a, b mistake) int {
		return cmp.Or(cmp.Compare(a.at.file, b.at.file), cmp.Compare(a.at.line, b.at.line))
	})
	var all []error
	for _, m := range r.mistakes {
		all = append(all, fmt.Errorf("%s: %s", m.at, m.text))
	}
	return errors.Join(all...)
}
