package sheet

import (
	"slices"
	"strings"
)

// pair is an item's place before and after. It is -1 where the item is not.
type pair struct{ before, after int }

func (p pair) change(ifInBoth Change) Change {
	switch {
	case p.before < 0:
		return Added
	case p.after < 0:
		return Removed
	}
	return ifInBoth
}

// pairing finds which item of one list became which of another. Each step pairs some of those that are left.
type pairing struct{ afterOf, beforeOf []int }

func newPairing(before, after int) pairing {
	return pairing{slices.Repeat([]int{-1}, before), slices.Repeat([]int{-1}, after)}
}

func (p pairing) join(b, a int) { p.afterOf[b], p.beforeOf[a] = a, b }

// byKey pairs items with equal keys in their order, or only where just one has the key.
func (p pairing) byKey(unique bool, before, after func(int) string) {
	was, is := unpaired(p.afterOf, before), unpaired(p.beforeOf, after)
	equalBefore, equalAfter := make([][]int, len(p.afterOf)), make([][]int, len(p.beforeOf))
	for key, olds := range was {
		if unique && (len(olds) > 1 || key == "") {
			continue
		}
		news := is[key]
		for i := range min(len(olds), len(news)) {
			p.join(olds[i], news[i])
			equalBefore[olds[i]], equalAfter[news[i]] = olds, news
		}
	}
	if !p.straighten(equalBefore) {
		pairing{p.beforeOf, p.afterOf}.straighten(equalAfter)
	}
}

func unpaired(partners []int, keyOf func(int) string) map[string][]int {
	items := map[string][]int{}
	for i, partner := range partners {
		if partner < 0 {
			key := keyOf(i)
			items[key] = append(items[key], i)
		}
	}
	return items
}

// straighten exchanges earlier items for their equals so that no two pairs cross, and reports whether that can be done.
// Else an edit to the first of two equal rows would look as if the second had been edited, and the two had changed places.
func (p pairing) straighten(equals [][]int) bool {
	// Going backward finds each pair's latest choice that leaves one for all that follow.
	choices, limit := make([][]int, len(p.beforeOf)), len(p.afterOf)
	for a, b := range slices.Backward(p.beforeOf) {
		if b < 0 {
			continue
		}
		all := equals[b]
		if all == nil {
			all = []int{b}
		}
		n, _ := slices.BinarySearch(all, limit)
		if n == 0 {
			return false
		}
		choices[a], limit = all[:n], all[n-1]
	}
	for b := range p.afterOf {
		p.afterOf[b] = -1
	}
	// Going forward leaves room, where there is any, for the items that have no pair yet.
	next := 0
	for a, open := range choices {
		if open != nil {
			i, _ := slices.BinarySearch(open, next)
			next = open[min(i, len(open)-1)]
			p.join(next, a)
		}
		next++
	}
	return true
}

// byPlace pairs items that follow a pair, or come first.
func (p pairing) byPlace(alike func(b, a int) bool) {
	next := 0
	for a, b := range p.beforeOf {
		if b < 0 && next < len(p.afterOf) && p.afterOf[next] < 0 && alike(next, a) {
			b = next
			p.join(b, a)
		}
		if b >= 0 {
			next = b + 1
		}
	}
}

// merged is in the order of after, with each removed item behind the one that it followed.
func (p pairing) merged() (pairs []pair) {
	removedFrom := func(b int) {
		for ; b < len(p.afterOf) && p.afterOf[b] < 0; b++ {
			pairs = append(pairs, pair{b, -1})
		}
	}
	removedFrom(0)
	for a, b := range p.beforeOf {
		if pairs = append(pairs, pair{b, a}); b >= 0 {
			removedFrom(b + 1)
		}
	}
	return pairs
}

func matchColumns(was, is *Table) []pair {
	p := newPairing(len(was.Names), len(is.Names))
	p.byKey(false, func(c int) string { return was.Names[c] }, func(c int) string { return is.Names[c] })
	// A column was renamed if most of its values were there before.
	renamed := func(b, a int) bool {
		old, sample, kept := was.distinct(b), spread(is.Rows, 50), 0
		for _, r := range sample {
			if old[is.Cell(r, a).key(true)] {
				kept++
			}
		}
		return kept*2 >= len(sample) || folded(was.Names[b]) == folded(is.Names[a])
	}
	p.byPlace(renamed)
	// One that follows a removed column is not in its old place.
	const maxTries = 50
	tries := 0
	for a := range p.beforeOf {
		for b := 0; b < len(p.afterOf) && p.beforeOf[a] < 0 && tries < maxTries; b++ {
			if p.afterOf[b] < 0 {
				if tries++; len(is.Rows) > 0 && renamed(b, a) {
					p.join(b, a)
				}
			}
		}
	}
	return p.merged()
}

func (t *Table) distinct(column int) map[string]bool {
	keys := map[string]bool{}
	for _, r := range t.Rows {
		keys[t.Cell(r, column).key(true)] = true
	}
	return keys
}

// comparedRows leaves out the header, whose changes are those of the columns.
func (t *Table) comparedRows() []int {
	return slices.DeleteFunc(t.FilledRows(), func(r int) bool { return r == t.Header })
}

// matchRows pairs rows that are equal, then those that share a value that names them, then neighbours that are alike.
func matchRows(was, is *Table, columns []pair) []pair {
	old, now := was.comparedRows(), is.comparedRows()
	columns = slices.DeleteFunc(slices.Clone(columns), func(c pair) bool { return c.change(Same) != Same })
	p := newPairing(len(old), len(now))
	byColumns := func(columns []pair, unique, loose bool) {
		key := func(t *Table, r int, side func(pair) int) string {
			var key strings.Builder
			for _, c := range columns {
				if cell := t.Cell(r, side(c)); cell.Formula == "" {
					key.WriteString(cell.key(loose))
				}
				key.WriteByte(0)
			}
			return strings.TrimRight(key.String(), "\x00")
		}
		p.byKey(unique, func(i int) string { return key(was, old[i], func(c pair) int { return c.before }) },
			func(i int) string { return key(is, now[i], func(c pair) int { return c.after }) })
	}
	byColumns(columns, false, false)
	byColumns(columns, false, true)
	for _, c := range columns {
		if slices.Contains(p.beforeOf, -1) && slices.Contains(p.afterOf, -1) && len(was.distinct(c.before))*2 > len(was.Rows) {
			byColumns([]pair{c}, true, true)
		}
	}
	p.byPlace(func(b, a int) bool {
		return len(old) == len(now) || slices.ContainsFunc(columns, func(c pair) bool {
			cell := was.Cell(old[b], c.before)
			return !cell.Blank() && !differ(cell, is.Cell(now[a], c.after))
		})
	})
	rows := p.merged()
	for i, r := range rows {
		if r.before >= 0 {
			rows[i].before = old[r.before]
		}
		if r.after >= 0 {
			rows[i].after = now[r.after]
		}
	}
	return rows
}
