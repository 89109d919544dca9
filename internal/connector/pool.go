package connector

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	// idleLifetime is for all but a service's last session, which stays.
	idleLifetime = 10 * time.Minute
	// closingGrace lets the notice that a call is cancelled go out before its session closes.
	closingGrace = time.Second
	// queueTimeout is how long a call waits when all the sessions that a service may have are in use.
	queueTimeout = 30 * time.Second
)

// pool holds a service's sessions, and decides who may use which.
//
// Everyone shares one session as long as that is safe. It is not where a server keeps state by session, or asks
// questions in the old way, which does not say what call a question belongs to. There the pool isolates: a session
// serves one user for life, and one call at a time.
type pool struct {
	connect func() (*session, error)
	limit   int
	// working counts the goroutines that open and close sessions.
	working sync.WaitGroup

	// mu guards the rest, and the state of each session.
	mu       sync.Mutex
	sessions []*session
	opening  []*opening
	isolated bool
	// stateful says that the newest session has an id.
	stateful bool
	closed   bool
	// freed is closed and replaced whenever a place may have become free.
	freed chan struct{}
}

// opening is a session on its way. Its fields are set once done is closed.
type opening struct {
	done    chan struct{}
	session *session
	err     error
}

func newPool(connect func() (*session, error), limit int, isolated bool) *pool {
	return &pool{connect: connect, limit: limit, isolated: isolated, freed: make(chan struct{})}
}

func (p *pool) isolates() bool { return p.isolated || p.stateful }

// take finds or opens a session for a call, or with nil for listing the tools. It must be given back.
func (p *pool) take(ctx context.Context, call *openCall) (*session, error) {
	tooLong := time.After(queueTimeout)
	for {
		found, own, others, freed := p.place(call)
		switch {
		case found != nil:
			return found, nil
		case own != nil:
			return p.await(ctx, own, call)
		case others != nil:
			select {
			case <-others.done:
				if others.err != nil {
					return nil, others.err
				}
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		default:
			select {
			case <-freed:
			case <-tooLong:
				return nil, errBusy
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}
	}
}

// place returns one of: a session, a new one to await, another's to share, or the news of a free place.
func (p *pool) place(call *openCall) (found *session, own, others *opening, freed <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		refused := &opening{done: make(chan struct{}), err: errClosed}
		close(refused.done)
		return nil, nil, refused, nil
	}
	var usable []*session
	for _, s := range p.sessions {
		if s.retired || s.broken.Load() {
			s.retired = true
			p.settle(s)
		} else if usable = append(usable, s); found == nil && p.fits(s, call) {
			found = s
		}
	}
	switch {
	case found != nil:
		found.begin(call)
		return found, nil, nil, nil
	case len(p.opening) > 0 && (call == nil || !p.isolates()):
		return nil, nil, p.opening[0], nil
	case len(usable)+len(p.opening) >= p.limit && !p.evict(usable):
		return nil, nil, nil, p.freed
	}
	return nil, p.open(call), nil, nil
}

func (p *pool) fits(s *session, call *openCall) bool {
	return call == nil || !p.isolates() || len(s.calls) == 0 && (len(s.users) == 0 || s.users[call.UserID] && !s.spoiled())
}

// evict retires the session that has been idle longest, if any is idle.
func (p *pool) evict(usable []*session) bool {
	idle := slices.DeleteFunc(usable, (*session).busy)
	if len(idle) == 0 {
		return false
	}
	oldest := slices.MinFunc(idle, func(a, b *session) int { return a.idleSince.Compare(b.idleSince) })
	oldest.retired = true
	p.settle(oldest)
	return true
}

func (p *pool) open(call *openCall) *opening {
	o := &opening{done: make(chan struct{})}
	p.opening = append(p.opening, o)
	p.working.Go(func() {
		defer close(o.done)
		o.session, o.err = p.connect()
		p.mu.Lock()
		defer p.mu.Unlock()
		p.opening = slices.DeleteFunc(p.opening, func(other *opening) bool { return other == o })
		if o.err == nil {
			o.session.begin(call)
			p.sessions, p.stateful = append(p.sessions, o.session), o.session.ID() != ""
			if p.closed {
				p.remove(o.session)
			}
		}
		p.wake()
	})
	return o
}

func (p *pool) await(ctx context.Context, o *opening, call *openCall) (*session, error) {
	select {
	case <-o.done:
		return o.session, o.err
	case <-ctx.Done():
		go func() {
			if <-o.done; o.err == nil {
				p.giveBack(o.session, call, false)
			}
		}()
		return nil, ctx.Err()
	}
}

// giveBack ends a use. abandoned says that the call was sent and its answer never came.
func (p *pool) giveBack(s *session, call *openCall, abandoned bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if call == nil {
		s.listings--
	} else {
		delete(s.calls, call.token)
	}
	s.abandoned, s.idleSince = s.abandoned || abandoned, time.Now()
	s.retired = s.retired || p.isolates() && s.spoiled()
	p.settle(s)
	p.wake()
}

// discard hands a broken session out no more, and closes it once its calls have ended.
func (p *pool) discard(s *session) {
	s.broken.Store(true)
	p.mu.Lock()
	defer p.mu.Unlock()
	s.retired = true
	p.settle(s)
	p.wake()
}

// settle sets the time at which an idle session closes.
func (p *pool) settle(s *session) {
	if s.busy() || !slices.Contains(p.sessions, s) {
		return
	}
	lifetime := idleLifetime
	if s.retired {
		lifetime = closingGrace
	}
	if s.expiry != nil {
		s.expiry.Stop()
	}
	s.expiry = time.AfterFunc(time.Until(s.idleSince.Add(lifetime)), func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if !s.busy() && (s.retired || len(p.sessions) > 1) {
			p.remove(s)
		}
	})
}

func (p *pool) remove(s *session) {
	if i := slices.Index(p.sessions, s); i >= 0 {
		p.sessions = slices.Delete(p.sessions, i, i+1)
		p.working.Go(func() { _ = s.Close() }) // A server that takes no leave changes nothing.
	}
}

func (p *pool) wake() {
	close(p.freed)
	p.freed = make(chan struct{})
}

func (p *pool) close() {
	p.mu.Lock()
	p.closed = true
	for len(p.sessions) > 0 {
		p.remove(p.sessions[0])
	}
	p.wake()
	p.mu.Unlock()
	p.working.Wait()
}

// busy reports whether anything is under way.
func (p *pool) busy() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.opening) > 0 || slices.ContainsFunc(p.sessions, (*session).busy)
}

// callWith finds the call that a progress token stands for.
func (p *pool) callWith(s *session, token string) *openCall {
	p.mu.Lock()
	defer p.mu.Unlock()
	return s.calls[token]
}

// asker returns the call that a question must have come from, or nil if there is any doubt.
// A server that asks once will ask again, so the pool isolates from here on.
func (p *pool) asker(s *session) *openCall {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.isolated = true
	if len(s.calls) == 1 && !s.abandoned {
		for _, call := range s.calls {
			return call
		}
	}
	return nil
}

func (s *session) begin(call *openCall) {
	if call == nil {
		s.listings++
		return
	}
	s.calls[call.token] = call
	if len(s.users) < 2 { // Two are enough to know that it was shared.
		s.users[call.UserID] = true
	}
}

func (s *session) busy() bool { return len(s.calls) > 0 || s.listings > 0 }

// spoiled reports whether the session can't be one user's own.
func (s *session) spoiled() bool { return s.abandoned || len(s.users) > 1 }
