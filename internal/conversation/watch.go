package conversation

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"planchat/internal/bus"
	"planchat/internal/database"
	"planchat/internal/wake"
)

const (
	topicInterrupt = "conversation.interrupt"
	saveInterval   = time.Second
)

// openSteps are the steps that this process holds.
type openSteps struct {
	// check rings when one of them may no longer be wanted.
	check wake.Bell

	mu   sync.Mutex // guards held and interrupts
	held map[*Step]struct{}
	// interrupts counts the stops and deletions that this process has heard of.
	interrupts int
}

// Listen prepares the store to hear of stops and deletions in other processes. Call it before the bus runs.
func (s *Store) Listen() {
	s.steps.check = wake.NewBell()
	s.steps.held = map[*Step]struct{}{}
	bus.Handle(s.Bus, topicInterrupt, func(uuid.UUID) { s.steps.interrupt() })
}

// interrupt has every process check at once whether its work on the conversation is still wanted.
func (s *Store) interrupt(tx *database.Tx, conversationID uuid.UUID) {
	tx.AfterCommit(func() {
		s.steps.interrupt()
		s.Bus.Send(topicInterrupt, conversationID)
	})
}

func (o *openSteps) interrupt() {
	o.mu.Lock()
	o.interrupts++
	o.mu.Unlock()
	o.check.Ring()
}

func (o *openSteps) interruptCount() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.interrupts
}

// add is told the count of interrupts from before the claim: one that came in between found no step to check.
func (o *openSteps) add(step *Step, interruptsBefore int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.held[step] = struct{}{}
	if o.interrupts != interruptsBefore {
		o.check.Ring()
	}
}

func (o *openSteps) remove(step *Step) {
	o.mu.Lock()
	defer o.mu.Unlock()
	delete(o.held, step)
}

func (o *openSteps) all() []*Step {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Collect(maps.Keys(o.held))
}

// WatchSteps looks after the steps that this process holds, until ctx ends.
// Each second it saves their text, and then, or at once after an interrupt, tells those that are no longer wanted.
func (s *Store) WatchSteps(ctx context.Context) {
	var running sync.WaitGroup
	running.Go(func() {
		wake.Every(ctx, saveInterval, "save partial answers", func(ctx context.Context) error {
			s.steps.check.Ring()
			return s.saveDrafts(ctx, s.steps.all())
		})
	})
	for {
		select {
		case <-ctx.Done():
			running.Wait()
			return
		case <-s.steps.check:
			s.ringUnwanted(ctx, s.steps.all())
		}
	}
}

func (s *Store) ringUnwanted(ctx context.Context, steps []*Step) {
	if len(steps) == 0 {
		return
	}
	replyIDs := make([]uuid.UUID, len(steps))
	for i, step := range steps {
		replyIDs[i] = step.ReplyID
	}
	calls, err := database.Column[uuid.UUID](ctx, s.DB,
		`SELECT model_call_id FROM messages WHERE id = ANY($1) AND model_call_id IS NOT NULL AND NOT stop_requested`, replyIDs)
	if err != nil {
		return // The answers go on through an outage, and the next check comes in a second.
	}
	wanted := make(map[uuid.UUID]bool, len(calls))
	for _, id := range calls {
		wanted[id] = true
	}
	for _, step := range steps {
		if !wanted[step.ModelCallID] {
			step.Unwanted.Ring()
		}
	}
}

// saveDrafts writes all drafts that have grown in one statement. It passes over a locked row, whose step is ending.
func (s *Store) saveDrafts(ctx context.Context, steps []*Step) error {
	type saved struct {
		ReplyID     uuid.UUID `json:"id"`
		ModelCallID uuid.UUID `json:"model_call_id"`
		Draft       []Part    `json:"draft"`
	}
	var drafts []saved
	sizes := map[*Step]int{}
	for _, step := range steps {
		parts, size := step.written(), 0
		for _, part := range parts {
			size += len(part.Text)
		}
		if size > step.savedBytes {
			drafts, sizes[step] = append(drafts, saved{step.ReplyID, step.ModelCallID, parts}), size
		}
	}
	if len(drafts) == 0 {
		return nil
	}
	_, err := s.DB.Exec(ctx, `
		WITH held AS (
			SELECT m.id, new.draft FROM jsonb_to_recordset($1) AS new (id uuid, model_call_id uuid, draft jsonb),
				LATERAL (SELECT id FROM messages WHERE id = new.id AND model_call_id = new.model_call_id FOR NO KEY UPDATE SKIP LOCKED) m)
		UPDATE messages m SET draft = held.draft, attempt = latest_attempt, revision = revision + 1 FROM held WHERE m.id = held.id`, drafts)
	if err != nil {
		return fmt.Errorf("save drafts: %w", err)
	}
	for step, size := range sizes {
		step.savedBytes = size
	}
	return nil
}
