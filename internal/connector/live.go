package connector

import (
	"sync"
	"time"

	"github.com/google/uuid"
)

const (
	// unusedLifetime is how long a service that is one user's, or can be edited, keeps its sessions.
	unusedLifetime = 5 * time.Minute
	// retiredLifetime lets a call that has just found its tool be sent.
	retiredLifetime = 5 * time.Second
	// maxLivePerUser bounds the memory and the connections that one user's servers can take up.
	maxLivePerUser = 64
)

// liveKey is all that a running service depends on. So one that has been edited is not found again, in any process.
type liveKey struct {
	service uuid.UUID
	// name differs from user to user, and is in the service's tools and errors.
	name, description string
	edited            int64
	// holder is the user or the connection whose token it sends.
	holder     uuid.UUID
	canConnect bool
}

type liveService struct {
	*service
	startedBy uuid.UUID
	closesAt  time.Time
}

// live holds the services that are started on demand. The zero value is ready.
type live struct {
	closing sync.WaitGroup

	mu       sync.Mutex // guards the rest
	services map[liveKey]*liveService
	closed   bool
}

// get returns the service for a key, which start makes if there is none. start must not block.
func (l *live) get(key liveKey, userID uuid.UUID, start func() *service) *service {
	l.mu.Lock()
	defer l.mu.Unlock()
	found := l.services[key]
	if found == nil {
		if found = (&liveService{service: start(), startedBy: userID}); l.closed {
			found.close()
			return found.service
		}
		if l.services == nil {
			l.services = map[liveKey]*liveService{}
		}
		l.makeRoom(userID)
		l.services[key] = found
	}
	found.closesAt = time.Now().Add(unusedLifetime)
	return found.service
}

// makeRoom closes the idle service that a user has used least lately, if they have too many. The caller holds the lock.
func (l *live) makeRoom(userID uuid.UUID) {
	count, oldestKey, oldest := 0, liveKey{}, (*liveService)(nil)
	for key, found := range l.services {
		if found.startedBy != userID {
			continue
		}
		if count++; (oldest == nil || found.closesAt.Before(oldest.closesAt)) && !found.pool.busy() {
			oldestKey, oldest = key, found
		}
	}
	if count >= maxLivePerUser && oldest != nil {
		delete(l.services, oldestKey)
		l.closing.Go(oldest.close)
	}
}

// retire has a connector's services closed soon.
func (l *live) retire(service uuid.UUID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for key, found := range l.services {
		if key.service == service {
			found.closesAt = time.Now().Add(retiredLifetime)
		}
	}
}

// evict closes those whose time is up, unless they have a call open.
func (l *live) evict(now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for key, found := range l.services {
		if l.closed || now.After(found.closesAt) && !found.pool.busy() {
			delete(l.services, key)
			l.closing.Go(found.close)
		}
	}
}

func (l *live) close() {
	l.mu.Lock()
	l.closed = true
	l.mu.Unlock()
	l.evict(time.Now())
	l.closing.Wait()
}
