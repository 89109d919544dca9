package conversation

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/toolcall"
)

// Context is what a model is shown of a branch: a summary of the older part, if there is one, and the rest in full.
type Context struct {
	Summary string
	// Entries start with a message that is not a reply, and end with the reply that is being written.
	Entries []Entry
}

// Entry is a message as the model's context needs it.
type Entry struct {
	Seq    int64
	Role   Role
	Status Status
	// AnswersWait marks a user's message whose text is in the results of the reply before it.
	AnswersWait bool
	Parts       []StepPart
}

// StepPart is a part, with the step that made it.
type StepPart struct {
	Part
	Step     int                `json:"step"`
	Extras   string             `json:"extras"`
	Exchange *toolcall.Exchange `json:"-"`
}

// Cut is where a context starts: at a message, and at a step of the reply to it. A step holds its calls
// together with their results, so no cut can part them.
type Cut struct {
	Seq  int64
	Step int
}

// From returns what the context has from a cut on.
func (c Context) From(cut Cut) Context {
	c.Entries = slices.Clone(c.Entries[c.indexOf(cut):])
	c.Entries[1].Parts = slices.DeleteFunc(slices.Clone(c.Entries[1].Parts), func(part StepPart) bool {
		return part.Step < cut.Step || part.Type == PartSummary
	})
	return c
}

// Before returns what [Context.From] leaves out. A cut inside a reply has the message that it answers on both sides.
func (c Context) Before(cut Cut) []Entry {
	i := c.indexOf(cut)
	reply := c.Entries[i+1]
	reply.Parts = slices.DeleteFunc(slices.Clone(reply.Parts), func(part StepPart) bool { return part.Step >= cut.Step })
	if len(reply.Parts) == 0 {
		return c.Entries[:i]
	}
	return append(slices.Clone(c.Entries[:i+1]), reply)
}

func (c Context) indexOf(cut Cut) int {
	return slices.IndexFunc(c.Entries, func(entry Entry) bool { return entry.Seq == cut.Seq })
}

// loadContext also returns all the parts that the reply has so far. It reads no further back than the branch's newest summary needs.
func loadContext(ctx context.Context, q database.Querier, replyID uuid.UUID) (loaded Context, own []StepPart, err error) {
	rows, err := database.All[struct {
		Entry
		CutSeq  *int64
		CutStep int
	}](ctx, q, `
		WITH RECURSIVE branch AS (
			SELECT id, parent_id, seq, role, status, answers_wait, context_seq, context_step, context_seq AS floor FROM messages WHERE id = $1
			UNION ALL
			SELECT up.*, coalesce(branch.floor, up.context_seq) FROM branch, LATERAL (
				SELECT id, parent_id, seq, role, status, answers_wait, context_seq, context_step FROM messages WHERE id = branch.parent_id LIMIT 1) up
			WHERE branch.floor IS NULL OR branch.seq > branch.floor)
		SELECT seq, role, status, answers_wait, (
			SELECT json_agg(json_build_object(`+partMembers+`, 'step', step, 'extras', extras) ORDER BY position)
			FROM message_parts WHERE message_id = branch.id), context_seq, coalesce(context_step, 0)
		FROM branch ORDER BY seq`, replyID)
	if err != nil {
		return loaded, nil, fmt.Errorf("load the branch: %w", err)
	}
	if len(rows) < 2 {
		return loaded, nil, ErrSuperseded
	}
	cut := Cut{Seq: rows[0].Seq}
	for _, row := range rows {
		if row.CutSeq != nil {
			cut = Cut{*row.CutSeq, row.CutStep}
		}
		own = row.Parts
		row.Parts = nil
		for _, part := range own {
			if part.Type == PartSummary {
				loaded.Summary = part.Text
			} else {
				row.Parts = append(row.Parts, part)
			}
		}
		loaded.Entries = append(loaded.Entries, row.Entry)
	}
	loaded = loaded.From(cut)
	return loaded, own, loaded.fillExchanges(ctx, q)
}

func (c Context) fillExchanges(ctx context.Context, q database.Querier) error {
	var parts []*StepPart
	var ids []uuid.UUID
	for _, entry := range c.Entries {
		for i, part := range entry.Parts {
			if part.Call != nil {
				parts, ids = append(parts, &entry.Parts[i]), append(ids, part.Call.ID)
			}
		}
	}
	exchanges, err := toolcall.Exchanges(ctx, q, ids)
	for _, part := range parts {
		part.Exchange = exchanges[part.Call.ID]
	}
	return err
}
