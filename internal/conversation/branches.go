package conversation

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/google/uuid"
	lru "github.com/hashicorp/golang-lru/v2"

	"planchat/internal/database"
)

const (
	// longBranch is the number of messages from which reading a branch again costs more than a millisecond.
	longBranch = 40
	// maxRemembered bounds the memory, since a branch is cut to about a model's window.
	maxRemembered = 128
)

// branchRow is a message on the way from a reply up to the start of its context.
type branchRow struct {
	Entry
	ID, ParentID uuid.UUID
	// CutSeq and CutStep are set on a reply that holds a summary.
	CutSeq  *int64
	CutStep int
}

// branches reads branches, and remembers the long ones, so that a step reads only what is new since the last.
//
// What it remembers can't go stale: it is a reply that has ended and all before it, whose parts never change.
// Their calls can, and are not in it.
type branches struct {
	once    sync.Once
	byAgent *lru.Cache[uuid.UUID, []branchRow]
}

// read returns a reply's branch, oldest first, at least as far back as its newest summary needs. The rows' parts are shared.
func (b *branches) read(ctx context.Context, q database.Querier, agentID, replyID uuid.UUID) ([]branchRow, error) {
	b.once.Do(func() { b.byAgent, _ = lru.New[uuid.UUID, []branchRow](maxRemembered) }) // It fails only for a size below 1.
	var knownUpTo uuid.UUID
	known, _ := b.byAgent.Get(agentID)
	if len(known) > 0 {
		knownUpTo = known[len(known)-1].ID
	}
	rows, err := database.All[branchRow](ctx, q, `
		WITH RECURSIVE branch AS (
			SELECT id, parent_id, seq, role, status, answers_wait, context_seq, context_step, context_seq AS floor FROM messages WHERE id = $1
			UNION ALL
			SELECT up.*, coalesce(branch.floor, up.context_seq) FROM branch, LATERAL (
				SELECT id, parent_id, seq, role, status, answers_wait, context_seq, context_step FROM messages WHERE id = branch.parent_id LIMIT 1) up
			WHERE (branch.floor IS NULL OR branch.seq > branch.floor) AND branch.parent_id <> $2)
		SELECT seq, role, status, answers_wait, (
			SELECT json_agg(json_build_object(`+partMembers+`, 'step', step, 'extras', extras) ORDER BY position)
			FROM message_parts WHERE message_id = branch.id), id, coalesce(parent_id, id), context_seq, coalesce(context_step, 0)
		FROM branch ORDER BY seq`, replyID, knownUpTo)
	if err != nil {
		return nil, fmt.Errorf("load the branch: %w", err)
	}
	if len(rows) < 2 {
		return nil, ErrSuperseded
	}
	if rows[0].ParentID == knownUpTo {
		rows = slices.Concat(known, rows)
	}
	// The reply's own summary hides messages that another version of it would need.
	if rows[len(rows)-1].CutSeq == nil {
		b.remember(agentID, rows[:len(rows)-2])
	}
	return rows, nil
}

func (b *branches) remember(agentID uuid.UUID, ended []branchRow) {
	if len(ended) > 0 {
		from := newestCut(ended).Seq
		ended = ended[slices.IndexFunc(ended, func(row branchRow) bool { return row.Seq >= from }):]
	}
	if len(ended) < longBranch {
		b.byAgent.Remove(agentID)
		return
	}
	b.byAgent.Add(agentID, ended)
}

// newestCut is where the context of a branch starts.
func newestCut(rows []branchRow) Cut {
	for _, row := range slices.Backward(rows) {
		if row.CutSeq != nil {
			return Cut{*row.CutSeq, row.CutStep}
		}
	}
	return Cut{Seq: rows[0].Seq}
}
