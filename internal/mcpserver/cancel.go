package mcpserver

import (
	"context"
	"sync"

	"github.com/google/uuid"
)

// requestKey names a request by its JSON-RPC id. Two connections of a client may use the same, and at worst one is told to repeat its call.
type requestKey struct {
	clientID uuid.UUID
	id       string
}

// openRequests are the calls that this process answers with no session, where the SDK can't tell which one a cancellation means.
// A client that has cancelled may leave its request open and drop the result, which must then wait for the repeat.
type openRequests struct{ byKey sync.Map }

func (o *openRequests) add(key requestKey, giveUp context.CancelFunc) (remove func()) {
	o.byKey.Store(key, &giveUp)
	return func() { o.byKey.CompareAndDelete(key, &giveUp) }
}

func (o *openRequests) giveUp(key requestKey) {
	if giveUp, isOpen := o.byKey.Load(key); isOpen {
		(*giveUp.(*context.CancelFunc))()
	}
}
