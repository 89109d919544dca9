package conversation

import (
	"context"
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
	// Shown is how much of a file's text the model gets with its message.
	Shown string `json:"-"`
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

// loadContext also returns all the parts that the reply has so far.
func (s *Store) loadContext(ctx context.Context, q database.Querier, agentID, replyID uuid.UUID) (loaded Context, own []StepPart, err error) {
	rows, err := s.branches.read(ctx, q, agentID, replyID)
	if err != nil {
		return loaded, nil, err
	}
	loaded.Entries = make([]Entry, 0, len(rows))
	for _, row := range rows {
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
	loaded = loaded.From(newestCut(rows))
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
