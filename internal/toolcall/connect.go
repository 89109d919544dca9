package toolcall

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/tool"
)

// ConnectState begins the state of a wait for a connection. Such a wait is the gate's, and the tool is not told of it.
const ConnectState = "connect "

// OpenWait is a wait that has no answer yet.
type OpenWait struct{ ID, CallID uuid.UUID }

// Block has the call wait for a connection, after which it passes the gate again.
func (c *Locked) Block(blocked *tool.Blocked) {
	c.Suspend(tool.Wait{
		Question: tool.Question{Kind: tool.AskConnect, Text: blocked.Problem.Message, Connect: &blocked.Need},
		State:    ConnectState + blocked.Need.ConnectorID.String(),
	})
}

// Unblock lets the calls go on that wait for a connector: one user's, or with nil everyone's.
func (s *Store) Unblock(ctx context.Context, connectorID uuid.UUID, userID *uuid.UUID) error {
	waits, err := database.All[OpenWait](ctx, s.DB, `
		SELECT id, call_id FROM waits WHERE closed_at IS NULL AND state = $1 AND user_id = coalesce($2, user_id)`, ConnectState+connectorID.String(), userID)
	if err != nil {
		return fmt.Errorf("find the calls that wait for a connection: %w", err)
	}
	return s.whileOpen(ctx, waits, func(call *Locked) { call.answer(tool.Answer{Action: tool.Accept}) })
}

// Withdraw ends waiting calls whose service is no longer what their user was asked about. why is a sentence.
func (s *Store) Withdraw(ctx context.Context, waits []OpenWait, why string) error {
	return s.whileOpen(ctx, waits, func(call *Locked) {
		if call.Open.Held {
			call.EndUnknown(why)
			return
		}
		call.Decide(Refuse, "withdrawn")
		call.End(Refused, Result{Text: "Refused: " + why})
		call.wakeCaller()
	})
}

func (s *Store) whileOpen(ctx context.Context, waits []OpenWait, fn func(*Locked)) error {
	for _, w := range waits {
		err := s.Change(ctx, w.CallID, func(call *Locked) error {
			if call.Open != nil && call.Open.ID == w.ID {
				fn(call)
			}
			return nil
		})
		if err := UnlessGone(err); err != nil {
			return err
		}
	}
	return nil
}
