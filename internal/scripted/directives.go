package scripted

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var directive = regexp.MustCompile(`\[\[(say|think|hold|pace|count|call|finish|fail|fail-once|break-once)\]\]`)

// Direct answers by the directives in the last user message, and echoes a message that has none.
// Each takes the text up to the next one, without the space around it; what precedes the first is ignored.
// A batch of sheet_fill gets [Batch.Echo], and waits if one of its cells is a [[hold]].
//
//	[[say]] TEXT          answers TEXT, word by word; a second one goes on after a space
//	[[think]] TEXT        the same, as reasoning
//	[[hold]] NAME         waits for POST /control/release/NAME, which may also come first
//	[[pace]] MS           puts that many milliseconds between words
//	[[count]] N           answers "1 2 3" and so on up to N
//	[[call]] TOOL JSON    calls a tool; the results are then answered with "Result: …"
//	[[finish]] REASON     ends with this finish_reason, such as length or content_filter
//	[[fail]] STATUS       refuses every time
//	[[fail-once]] STATUS  refuses this message the first time; the default is 400, which clients don't retry
//	[[break-once]]        cuts the connection here the first time
func (m *Model) Direct(req Request) Reply {
	if last := req.Messages[len(req.Messages)-1]; last.Role == "tool" {
		return Say(Words("Result: " + last.Text)...)
	}
	if batch, ok := req.Batch(); ok {
		return m.answerBatch(batch)
	}
	text := req.LastUserText()
	found := directive.FindAllStringSubmatch(text, -1)
	if found == nil {
		return Say(Words("You said: " + text)...)
	}
	var reply Reply
	space := ""
	for i, argument := range directive.Split(text, -1)[1:] {
		argument = strings.TrimSpace(argument)
		number, _ := strconv.Atoi(argument) // Zero stands for the default.
		switch name := found[i][1]; name {
		case "say":
			reply, space = reply.Say(Words(space+argument)...), " "
		case "think":
			reply = reply.Think(Words(argument)...)
		case "hold":
			reply = reply.Wait(m.Hold(argument))
		case "pace":
			reply.Pace = time.Duration(number) * time.Millisecond
		case "count":
			reply, space = reply.Say(Words(space+Count(number))...), " "
		case "call":
			tool, arguments, _ := strings.Cut(argument, " ")
			reply = reply.Call(tool, cmp.Or(arguments, "{}"))
		case "finish":
			reply.FinishReason = argument
		case "fail", "fail-once":
			if name == "fail" || m.isFirstTime(name+text) {
				return failure(number)
			}
		case "break-once":
			if m.isFirstTime(name + text) {
				return reply.BreakOff()
			}
		}
	}
	return reply
}

func failure(status int) Reply {
	if status < http.StatusBadRequest || status > 599 {
		status = http.StatusBadRequest
	}
	return Fail(status, "The scripted model failed on purpose.")
}

// Count is the text that [[count]] answers, up to 100,000.
func Count(last int) string {
	var text strings.Builder
	for number := range min(last, 100_000) {
		fmt.Fprintf(&text, " %d", number+1)
	}
	return strings.TrimSpace(text.String())
}

// Hold returns the hold that [[hold]] NAME waits for.
func (m *Model) Hold(name string) *Hold {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.holds[name] == nil {
		m.holds[name] = NewHold()
	}
	return m.holds[name]
}

func (m *Model) isFirstTime(key string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.failures[key]++
	return m.failures[key] == 1
}

// HasDirective reports whether [Model.Direct] would do more than echo a message.
func HasDirective(text string) bool { return directive.MatchString(text) }
