// Package workbench is the sheet tools, which work on the spreadsheets that are attached to a conversation.
//
// An attachment never changes: each edit stores a new version of it, in one transaction with the call's result.
// So a call may be made again after any crash, and a branch of the conversation sees only its own edits.
package workbench

import (
	"context"
	"crypto/sha256"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"planchat/internal/budget"
	"planchat/internal/conversation"
	"planchat/internal/database"
	"planchat/internal/file"
	"planchat/internal/provider"
	"planchat/internal/sheet"
	"planchat/internal/tool"
	"planchat/internal/wake"
)

// Bench is what the tools work with.
type Bench struct {
	DB            *database.DB
	Files         *file.Store
	Conversations *conversation.Store
	Models        *provider.Registry
	Budgets       *budget.Budgets
}

// longestPause is well below the shortest call_timeout.
const longestPause = 250 * time.Millisecond

// place are the arguments that say where a tool works.
type place struct {
	File      string
	Sheet     string
	HeaderRow int `json:"header_row"`
	LastRow   int `json:"last_row"`
	sheet.Spelling
}

// desk is a workbook that one call has open.
type desk struct {
	*sheet.Workbook
	place
	version version
	name    string
}

func (d *desk) table() (*sheet.Table, error) {
	s, err := d.Workbook.Sheet(d.place.Sheet)
	if err != nil {
		return nil, err
	}
	t := s.Table()
	if d.HeaderRow > 0 || d.LastRow > 0 {
		header, last := t.Header, sheet.MaxCells
		if d.HeaderRow > 0 {
			header = d.HeaderRow - 1
		}
		if d.LastRow > 0 {
			last = d.LastRow - 1
		}
		t = s.TableAt(header, last)
	}
	t.Spelling = d.Spelling
	return t, nil
}

// open hands work the workbook as the caller's branch has it.
func (b *Bench) open(ctx context.Context, call tool.Call, work func(*desk) error) error {
	where, err := tool.Decode[place](call)
	if err != nil {
		return err
	}
	v, err := b.find(ctx, call, where.File)
	if err != nil {
		return err
	}
	stored, err := b.Files.Get(ctx, call.UserID, v.FileID)
	if err != nil {
		return err
	}
	leave, err := admit(ctx, call, stored.Size)
	if err != nil {
		return err
	}
	defer leave()
	_, content, err := b.Files.Content(ctx, call.UserID, v.FileID)
	if err != nil {
		return err
	}
	book, err := sheet.Read(stored.Name, content)
	if err != nil {
		return err
	}
	return work(&desk{book, where, v, stored.Name})
}

// admit waits for room in memory, which is no reason to time out.
func admit(ctx context.Context, call tool.Call, size int64) (leave func(), err error) {
	waiting, admitted := context.WithCancel(ctx)
	defer admitted()
	go func() {
		for wake.After(waiting, longestPause) {
			call.Progress(tool.Progress{})
		}
	}()
	return sheet.Admit(ctx, size)
}

// edit stores what change makes of the workbook, or nothing if it fails. It returns the call's result.
func (b *Bench) edit(ctx context.Context, call tool.Call, change func(*desk) (string, error)) (result string, err error) {
	for {
		err = b.open(ctx, call, func(d *desk) error {
			if result, err = change(d); err != nil {
				return err
			}
			content, err := d.Bytes(d.Format)
			if err != nil {
				return err
			}
			result = strings.Join(append([]string{result}, d.Notes...), "\n")
			return b.store(ctx, call, d.version, d.Format.Rename(d.name), content, result)
		})
		if !errors.Is(err, errOvertaken) {
			return result, err
		}
	}
}

// find returns the current version of a spreadsheet. A download stands for the attachment that it was made from.
func (b *Bench) find(ctx context.Context, call tool.Call, reference string) (version, error) {
	var candidates []file.File
	if strings.TrimSpace(reference) != "" {
		named, err := b.Files.Resolve(ctx, call.Caller, reference)
		if err != nil {
			return version{}, err
		} else if named.Kind != file.Spreadsheet {
			return version{}, tool.Invalid("%q is not a spreadsheet. These tools work on xlsx, CSV and TSV files.", named.Name)
		}
		candidates = append(candidates, named)
	} else {
		attachments, err := b.Files.Attachments(ctx, call.Caller)
		if err != nil {
			return version{}, err
		}
		for _, attachment := range attachments {
			if attachment.Kind == file.Spreadsheet {
				candidates = append(candidates, attachment.File)
			}
		}
	}
	sources, err := b.sourcesOf(ctx, call.ConversationID, candidates)
	switch sources = slices.Compact(sources); {
	case err != nil:
		return version{}, err
	case len(sources) == 0:
		return version{}, tool.Invalid("No spreadsheet is attached to this conversation.")
	case len(sources) > 1:
		return version{}, tool.Invalid("Several spreadsheets are attached. Pass the handle of one as file.")
	}
	return current(ctx, b.DB, call.Caller, sources[0])
}

// awaitTurn lets the sheet calls of one step run in the order in which the model wrote them, as it expects.
func (b *Bench) awaitTurn(ctx context.Context, call tool.Call) error {
	for pause := 5 * time.Millisecond; ; pause = min(pause*3/2, longestPause) {
		var waits bool
		if err := b.DB.QueryRow(ctx, `
			SELECT EXISTS (SELECT FROM tool_calls WHERE message_id = $2 AND request_name = ANY ($3) AND status IN ('pending', 'running')
				AND seq < (SELECT seq FROM tool_calls WHERE id = $1))`, call.ID, call.ReplyID, ToolNames).Scan(&waits); err != nil || !waits {
			return err
		}
		call.Progress(tool.Progress{}) // Waiting is no reason to time out.
		if !wake.After(ctx, pause) {
			return ctx.Err()
		}
	}
}

// digest is an id that stands for its parts.
func digest(parts ...any) uuid.UUID {
	return uuid.NewHash(sha256.New(), uuid.Nil, tool.Encode(parts), 8)
}
