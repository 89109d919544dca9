// Package wake tells goroutines in this process to look again.
//
// A wake-up carries nothing and never waits for its receiver. Several may arrive as one.
package wake

import (
	"maps"
	"slices"
	"sync"
)

// Bell holds at most one unheard ring.
type Bell chan struct{}

// NewBell returns a silent bell.
func NewBell() Bell { return make(Bell, 1) }

// Ring wakes whoever waits on the bell, now or next.
func (b Bell) Ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}

// Group keeps bells by key. The zero value is ready.
type Group[K comparable] struct {
	mu    sync.RWMutex // guards bells
	bells map[K]map[Bell]struct{}
}

// Join returns a bell that rings for key until leave is called.
func (g *Group[K]) Join(key K) (bell Bell, leave func()) {
	bell = NewBell()
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.bells == nil {
		g.bells = map[K]map[Bell]struct{}{}
	}
	if g.bells[key] == nil {
		g.bells[key] = map[Bell]struct{}{}
	}
	g.bells[key][bell] = struct{}{}
	return bell, func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.bells[key], bell)
		if len(g.bells[key]) == 0 {
			delete(g.bells, key)
		}
	}
}

// Ring rings every bell of key.
func (g *Group[K]) Ring(key K) {
	g.mu.RLock()
	defer g.mu.RUnlock()
	for bell := range g.bells[key] {
		bell.Ring()
	}
}

// Has reports whether anyone waits for key.
func (g *Group[K]) Has(key K) bool {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return len(g.bells[key]) > 0
}

// Keys lists what is waited for.
func (g *Group[K]) Keys() []K {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return slices.Collect(maps.Keys(g.bells))
}
