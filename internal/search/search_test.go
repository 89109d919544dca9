package search

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"planchat/internal/apptest/testdb"
	"planchat/internal/paging"
)

// shelf is one user with one conversation.
type shelf struct {
	*Index
	t            *testing.T
	user, chatID uuid.UUID
}

func newShelf(t *testing.T, index *Index) shelf {
	s := shelf{index, t, uuid.New(), uuid.New()}
	s.exec(`INSERT INTO users (id, email, name) VALUES ($1, $2, '')`, s.user, s.user.String()+"@example.com")
	s.exec(`INSERT INTO conversations (id, user_id) VALUES ($1, $2)`, s.chatID, s.user)
	return s
}

func (s shelf) exec(sql string, args ...any) {
	s.t.Helper()
	if _, err := s.DB.Exec(s.t.Context(), sql, args...); err != nil {
		s.t.Fatal(err)
	}
}

func (s shelf) say(texts ...string) {
	s.t.Helper()
	s.exec(`
		WITH said AS (SELECT gen_random_uuid() AS id, text FROM unnest($2::text[]) text),
			stored AS (INSERT INTO messages (id, conversation_id, role, status) SELECT id, $1, 'user', 'done' FROM said)
		INSERT INTO message_parts (message_id, position, step, type, text) SELECT id, 0, 0, 'text', text FROM said`, s.chatID, texts)
}

func (s shelf) search(query Query) SearchResults {
	s.t.Helper()
	if query.Limit == 0 {
		query.Limit = 200
	}
	results, err := s.Search(s.t.Context(), s.user, query)
	if err != nil {
		s.t.Fatalf("search for %q: %v", query.Text, err)
	}
	return results
}

// expect checks the snippets of the hits, in any order.
func (s shelf) expect(query string, want ...string) {
	s.t.Helper()
	var got []string
	for _, hit := range s.search(Query{Text: query}).Items {
		got = append(got, hit.Snippet)
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		s.t.Errorf("%q finds %q, want %q", query, got, want)
	}
}

func TestSearch(t *testing.T) {
	t.Parallel()
	index := &Index{DB: testdb.New(t)}
	for name, test := range map[string]func(shelf){
		"it ignores case and accents, and finds parts of words": findsHoweverItIsTyped,
		"signs and operators are plain text":                    takesSignsAsText,
		"the index agrees with reading every text":              agreesWithReading,
		"it finds only what the user can open":                  keepsToTheUsersChats,
		"it follows a message that grows or goes":               followsChanges,
		"pages run through the types and miss nothing":          pagesThroughTypes,
	} {
		t.Run(name, func(t *testing.T) { test(newShelf(t, index)) })
	}
}

func findsHoweverItIsTyped(s shelf) {
	queriesFor := map[string][]string{
		"Crème brûlée in Zürich":  {"creme", "BRULEE", "  zurich   crème ", "uric", "Zu\u0308rich"},
		"Die Hauptstraße in Łódź": {"strasse", "STRAẞE", "lodz"},
		"Привет, ΟΔΥΣΣΕΎΣ":        {"пРИВ", "οδυσσευς"},
		"İstanbul ve Iğdır":       {"istanbul", "IGDIR"},
		"Tiếng Việt ở Đà Nẵng":    {"viet da nang"},
		"我们明天去北京开会":               {"北京", "会", "去北京开", "明天 开会"},
		"東京タワーのガイド":               {"タワー", "ｶﾞｲﾄﾞ", "東京\u3000ガイド"},
		"서울에서 만나요":                {"서울"},
		"مَرْحَبًا بكم":           {"مرحبا"},
		"It’s ＡＢＣ１２３":             {"it's", "abc123"},
	}
	s.say(slices.Collect(maps.Keys(queriesFor))...)
	for text, queries := range queriesFor {
		for _, query := range queries {
			s.expect(query, text)
		}
	}
	for _, query := range []string{"creme lodz", "京北", "カイト", "", " \t", "\u0301", "\x00"} {
		s.expect(query)
	}
}

func takesSignsAsText(s shelf) {
	texts := []string{"100%", "a_b", `"hi"`, "o'k", `c:\d`, "x&y", "p|q", "!no", "(z)", "w:*", "<->", "-minus", ".*", "OR", "$1", "{,}", "';--"}
	s.say(append(texts, "1000 axb hi ok c:d x y p q no z wide minus")...)
	for _, text := range texts {
		s.expect(text, text)
	}
	s.expect("%", "100%")
	s.expect("_", "a_b")
	s.expect(`\`, `c:\d`)
	s.expect("'", "o'k", "';--")
	s.expect("100% OR a_b")
}

func agreesWithReading(s shelf) {
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []rune(`abÉß語😀'\:  `) //nolint:gosec // Seeded on purpose.
	word := func(length int) string {
		runes := make([]rune, length)
		for i := range runes {
			runes[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(runes)
	}
	texts := make([]string, 60)
	for i := range texts {
		texts[i] = word(1 + random.IntN(100))
	}
	s.say(texts...)
	for range 60 {
		query, want := word(1+random.IntN(5)), 0
		for _, text := range texts {
			if t := termsOf(query); len(t) > 0 && t.match(text) {
				want++
			}
		}
		if got := s.search(Query{Text: query}).Counts[Message]; got != want {
			s.t.Errorf("%q is found %d times, want %d", query, got, want)
		}
	}

	// More different keys than a tsvector can hold.
	huge := make([]rune, 120_000)
	for i := range huge {
		huge[i] = '一' + random.Int32N(20_000)
	}
	s.say(string(huge) + " needle")
	if got := s.search(Query{Text: "needle"}).Counts[Message]; got != 1 {
		s.t.Errorf("the end of a huge message is found %d times", got)
	}
}

func keepsToTheUsersChats(s shelf) {
	other, worker := newShelf(s.t, s.Index), s
	worker.chatID = uuid.New()
	s.exec(`INSERT INTO conversations (id, user_id, parent_id, title) VALUES ($1, $2, $3, 'secret')`, worker.chatID, s.user, s.chatID)
	s.exec(`UPDATE conversations SET title = 'secret' WHERE id = $1`, other.chatID)
	for _, table := range []string{"projects", "assistants"} {
		s.exec(`INSERT INTO `+table+` (id, user_id, name) VALUES (gen_random_uuid(), $1, 'secret')`, other.user)
	}
	worker.say("a worker's secret")
	other.say("another's secret")
	s.say("my secret")
	s.exec(`INSERT INTO message_parts (message_id, position, step, type, text)
		SELECT id, position, 0, type, 'unspoken' FROM messages, unnest('{note,reasoning,summary}'::text[]) WITH ORDINALITY AS part (type, position)
		WHERE conversation_id = $1`, s.chatID)
	if err := s.CatchUp(s.t.Context()); err != nil {
		s.t.Fatal(err)
	}
	s.expect("secret", "my secret")
	s.expect("unspoken")
}

func followsChanges(s shelf) {
	s.say("first")
	s.expect("first", "first")
	s.exec(`INSERT INTO message_parts (message_id, position, step, type, text)
		SELECT id, n, 1, type, text FROM messages, (VALUES (1, 'reasoning', 'hidden'), (2, 'text', 'second')) added (n, type, text)
		WHERE conversation_id = $1`, s.chatID)
	s.expect("second first", "first second")
	s.expect("hidden")
	s.exec(`DELETE FROM conversations WHERE id = $1`, s.chatID)
	s.expect("first")
}

func pagesThroughTypes(s shelf) {
	for _, table := range []string{"projects", "assistants"} {
		s.exec(`INSERT INTO `+table+` (id, user_id, name) SELECT gen_random_uuid(), $1, 'Café' FROM generate_series(1, 3)`, s.user)
	}
	s.exec(`UPDATE conversations SET title = 'cafés' WHERE id = $1`, s.chatID)
	s.say(slices.Repeat([]string{"cafe"}, countedMessages+3)...)

	overview := s.search(Query{Text: "cafe", PerType: 2, Request: paging.Request{Limit: 40}})
	if got := initials(overview); got != "ppaacmm" || overview.Counts[Project] != 3 || overview.Counts[Message] != countedMessages || !overview.MoreMessages {
		s.t.Errorf("the overview has %s, counted as %v and more: %t", got, overview.Counts, overview.MoreMessages)
	}
	if got := initials(s.search(Query{Text: "cafe", Type: Assistant})); got != "aaa" {
		s.t.Errorf("the filter leaves %s", got)
	}
	all, seen := "", map[uuid.UUID]bool{}
	for cursor := new(""); cursor != nil; {
		page := s.search(Query{Text: "cafe", Request: paging.Request{Limit: 5, Cursor: *cursor}})
		for _, hit := range page.Items {
			seen[hit.ID] = true
		}
		all, cursor = all+initials(page), page.NextCursor
	}
	if want := "pppaaac" + strings.Repeat("m", countedMessages+3); all != want || len(seen) != len(want) {
		s.t.Errorf("the pages have %s, of which %d differ", all, len(seen))
	}
}

func initials(results SearchResults) (letters string) {
	for _, hit := range results.Items {
		letters += string(hit.Type[0])
	}
	return letters
}
