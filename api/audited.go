package api

import (
	"context"
	"log/slog"

	"github.com/google/uuid"

	"planchat/internal/account"
	"planchat/internal/audit"
	"planchat/internal/problem"
	"planchat/internal/risk"
)

var errReadingOff = problem.New(problem.Forbidden, "reading_off", "On this server, admins can't read other people's conversations.")

type auditKey struct{}

// auditEntry is the entry of the running operation, to which a handler may add the user, the conversation or a detail.
// Where the operation is not audited, what is written to it goes nowhere.
func auditEntry(ctx context.Context) *audit.Action {
	if entry, found := ctx.Value(auditKey{}).(*audit.Action); found {
		return entry
	}
	return &audit.Action{}
}

// isAudited says whether a call of the operation goes into the audit log.
func (op operation) isAudited(caller account.Caller) bool {
	return caller.Impersonation != nil || op.ReadsConversations || op.Audited && caller.Admin || op.Access == admins && op.Risk != risk.ReadOnly
}

func newEntry(op operation, caller account.Caller) audit.Action {
	entry := audit.Action{ID: uuid.New(), AdminID: caller.ActorID(), Name: op.ID, Outcome: audit.Unknown}
	if caller.Impersonation != nil {
		entry.UserID, entry.Impersonated = caller.ID, true
	}
	return entry
}

// audited does an operation's work only once its entry is stored, and then adds how it ended.
func (s *Server) audited(ctx context.Context, op operation, caller account.Caller, in any, work func(context.Context) error) error {
	entry := new(newEntry(op, caller))
	if target, hasID := in.(interface{ id() uuid.UUID }); hasID {
		entry.TargetID = target.id()
	}
	if err := audit.Record(ctx, s.Conversations.DB, *entry); err != nil {
		return err
	}
	err := s.checkReading(ctx, op, entry.TargetID)
	if err == nil {
		err = work(context.WithValue(ctx, auditKey{}, entry))
	}
	entry.Outcome = audit.Done
	if known, refused := problem.As(err); refused {
		entry.Outcome, entry.Cause = audit.Refused, known.Code
	} else if err != nil {
		entry.Outcome = audit.Failed
	}
	if err := audit.Record(context.WithoutCancel(ctx), s.Conversations.DB, *entry); err != nil {
		slog.ErrorContext(ctx, "an audit entry keeps an unknown outcome", "action", op.ID, "error", err)
	}
	return err
}

// checkReading refuses what the config forbids admins to read.
func (s *Server) checkReading(ctx context.Context, op operation, targetID uuid.UUID) error {
	if !op.ReadsConversations || s.Config.Admins.ReadConversations {
		return nil
	}
	if op.OwnerMayShow {
		if shown, err := s.Pings.Shows(ctx, targetID); shown || err != nil {
			return err
		}
	}
	return errReadingOff
}
