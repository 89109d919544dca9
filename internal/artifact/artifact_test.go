package artifact_test

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"

	"planchat/internal/account"
	"planchat/internal/apptest/testdb"
	"planchat/internal/artifact"
	"planchat/internal/bus"
	"planchat/internal/database"
	"planchat/internal/event"
)

// shelf is a store with one user and conversation.
type shelf struct {
	*artifact.Store
	user, chat uuid.UUID
}

func must[T any](t *testing.T) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func openShelf(t *testing.T) shelf {
	db := must[*database.DB](t)(database.Open(t.Context(), testdb.URL(t), 4))
	t.Cleanup(db.Close)
	user := must[account.User](t)(account.NewStore(db, account.Options{}).Create(t.Context(), account.NewUser{Email: "ada@example.com"}))
	s := shelf{&artifact.Store{DB: db, Events: event.NewLog(db, bus.New(db))}, user.ID, uuid.New()}
	if _, err := db.Exec(t.Context(), `INSERT INTO conversations (id, user_id) VALUES ($1, $2)`, s.chat, s.user); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s shelf) publish(t *testing.T, draft artifact.Draft) (artifact.Published, error) {
	draft.UserID, draft.ConversationID = s.user, s.chat
	return s.Publish(t.Context(), draft)
}

func TestPublishing(t *testing.T) {
	t.Parallel()
	s := openShelf(t)
	type edits = []artifact.Edit
	for i, tc := range []struct {
		name  string
		draft artifact.Draft
		// want is the next version's content and handler, or part of the refusal.
		want    string
		refused bool
	}{
		{"edits apply in order", artifact.Draft{Edits: edits{{Find: "two", Replace: "2"}, {Find: "one\r\n2", Replace: "12"}}}, "12 one|f()", false},
		{"all replaces each", artifact.Draft{Edits: edits{{Find: "one", Replace: "$1", All: true}}}, "$1\ntwo $1|f()", false},
		{"the handler is edited too", artifact.Draft{Edits: edits{{Find: "f", Replace: "g", In: "handler"}}}, "one\ntwo one|g()", false},
		{"new content keeps the handler", artifact.Draft{Content: "new\x00"}, "new|f()", false},
		{"the handler can go", artifact.Draft{DropHandler: true}, "one\ntwo one|", false},
		{"an edit that is unclear", artifact.Draft{Edits: edits{{Find: "one"}}}, "edit 1 finds its text 2 times", true},
		{"an edit that misses", artifact.Draft{Edits: edits{{Find: "two"}, {Find: "two"}}}, `edit 2 does not find "two"`, true},
		{"an edit of nothing", artifact.Draft{Edits: edits{{Replace: "x", All: true}}}, "does not find", true},
		{"edits that multiply", artifact.Draft{Edits: edits{
			{Find: "o", Replace: strings.Repeat("o", 1<<12), All: true}, {Find: "o", Replace: strings.Repeat("o", 1<<19), All: true},
		}}, "at most 1 MiB", true},
		{"no content left", artifact.Draft{Content: " \n"}, "can't be empty", true},
		{"another kind", artifact.Draft{Kind: artifact.Markdown, Content: "x"}, "is of the kind html", true},
		{"state that is refused", artifact.Draft{Content: "x", State: artifact.Values{"": json.RawMessage("1")}}, "A key is text", true},
	} {
		t.Run(tc.name, func(t *testing.T) {
			first := must[artifact.Published](t)(s.publish(t, artifact.Draft{
				Name: fmt.Sprint("my-page-", i), Kind: artifact.HTML, Title: "Mine", Content: "one\r\ntwo one", Handler: "f()",
			}))
			tc.draft.Name, tc.draft.CallID = fmt.Sprint(" My_Page ", i), uuid.New()
			_, _ = s.publish(t, tc.draft) // As if a crash had lost its result.
			_, err := s.publish(t, tc.draft)
			now := must[artifact.Version](t)(s.Version(t.Context(), s.user, first.ID, 0))
			if tc.refused && (!strings.Contains(fmt.Sprint(err), tc.want) || now.Number != 1) {
				t.Errorf("got %v and version %d, want %q and no new version", err, now.Number, tc.want)
			}
			if !tc.refused && (err != nil || now.Number != 2 || now.Title != "Mine" || now.Content+"|"+now.Handler != tc.want) {
				t.Errorf("got %+v, %v; want version 2 with %q", now, err, tc.want)
			}
		})
	}

	for want, draft := range map[string]artifact.Draft{
		"needs its kind":   {Name: "new", Content: "x"},
		"A name has":       {Name: " - ", Kind: artifact.Markdown, Content: "x"},
		"have a handler":   {Name: "new", Kind: artifact.Markdown, Content: "x", Handler: "f()"},
		"has state":        {Name: "new", Kind: artifact.Markdown, Content: "x", State: artifact.Values{"a": json.RawMessage("1")}},
		"record on line 2": {Name: "new", Kind: artifact.Spreadsheet, Content: "a,b\n1,200,3"},
		"can't be empty":   {Name: "new", Kind: artifact.Spreadsheet, Content: "\uFEFF\n"},
		"has semicolons":   {Name: "new", Kind: artifact.Spreadsheet, Content: "Shop;Sum\nBonn;1,5"},
		"has tabs":         {Name: "new", Kind: artifact.Spreadsheet, Content: "Shop\tSum\nBonn\t2"},
	} {
		if _, err := s.publish(t, draft); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("publishing %+v gave %v, want %q", draft, err, want)
		}
	}
	if newest := must[[]artifact.Artifact](t)(s.List(t.Context(), s.user, s.chat))[0]; newest.Name == "new" {
		t.Errorf("a refused draft left %+v", newest)
	}
}

func TestAPagesStoreLosesNoChangeAndKeepsToItsLimits(t *testing.T) {
	t.Parallel()
	s := openShelf(t)
	id := must[artifact.Published](t)(s.publish(t, artifact.Draft{Name: "count", Kind: artifact.HTML, Content: "x"})).ID
	var counting sync.WaitGroup
	for range 12 {
		counting.Go(func() {
			if err := s.DB.InTx(t.Context(), func(tx *database.Tx) error {
				_, err := s.Change(t.Context(), tx, s.user, id, func(now artifact.Values) (artifact.Values, error) {
					count, _ := strconv.Atoi(string(now["count"]))
					return artifact.Values{"count": json.RawMessage(strconv.Itoa(count + 1))}, nil
				})
				return err
			}); err != nil {
				t.Error(err)
			}
		})
	}
	counting.Wait()

	many := func(keys, size int) artifact.Values {
		values := artifact.Values{"count": json.RawMessage("0")}
		for key := range keys {
			values[strconv.Itoa(key)] = json.RawMessage(strconv.Quote(strings.Repeat("x", size)))
		}
		return values
	}
	for name, changes := range map[string]artifact.Values{
		"too many keys": many(artifact.MaxKeys, 1), "a large value": many(1, artifact.MaxValueBytes), "too much in all": many(5, artifact.MaxValueBytes-2),
		"a key with NUL": {"a\x00": json.RawMessage("1")}, "no JSON": {"a": json.RawMessage("{")},
	} {
		if _, err := s.Set(t.Context(), s.user, id, changes); err == nil {
			t.Errorf("%s was stored", name)
		}
	}
	must[artifact.State](t)(s.Set(t.Context(), s.user, id, artifact.Values{"count": json.RawMessage(" 12 "), "never-set": nil}))
	if state := must[artifact.State](t)(s.State(t.Context(), s.user, id)); state.Revision != 12 || len(state.Values) != 1 || string(state.Values["count"]) != "12" {
		t.Errorf("the state is revision %d with %d keys and the count %s, want 12, 1 and 12", state.Revision, len(state.Values), state.Values["count"])
	}
}

func TestACellIsANumberOnlyIfNothingIsLost(t *testing.T) {
	t.Parallel()
	rows := must[[][]any](t)(artifact.Rows("\uFEFF2030, Name,c,d,e,f\n\n-1.50, \"a, b\",01234,1234567890123456,1e3, \n"))
	if got, want := string(must[[]byte](t)(json.Marshal(rows))), `[["2030","Name","c","d","e","f"],[-1.50,"a, b","01234","1234567890123456","1e3",null]]`; got != want {
		t.Errorf("rows = %s, want %s", got, want)
	}
}
