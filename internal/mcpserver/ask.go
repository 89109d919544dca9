package mcpserver

import (
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/tool"
	"planchat/internal/toolcall"
)

const (
	// questionName is the key of the one input request that a result has.
	questionName = "user"
	// maxDialogRunes keeps what a dialog could cut short in the web UI, which shows all that is approved.
	maxDialogRunes = 7000
)

// answer is what a client says that its user chose.
type answer struct {
	tool.Answer
	ticket string
}

// answerIn returns nil for a request that claims no answer.
func answerIn(params *mcp.CallToolParamsRaw) *answer {
	if params.RequestState == "" && len(params.InputResponses) == 0 {
		return nil
	}
	response, _ := params.InputResponses[questionName].(*mcp.ElicitResult)
	return answerOf(params.RequestState, response)
}

func answerOf(ticket string, response *mcp.ElicitResult) *answer {
	given := &answer{Answer: tool.Answer{Action: tool.Cancel}, ticket: ticket}
	if response != nil && (response.Action == string(tool.Accept) || response.Action == string(tool.Decline)) {
		given.Action, given.Values = tool.Action(response.Action), tool.Encode(response.Content)
	}
	return given
}

// elicitation returns what the client is to ask its user, or nil if it can't.
func (e *exchange) elicitation(call toolcall.Brief) *mcp.ElicitParams {
	capabilities := e.req.ClientCapabilities()
	if capabilities == nil || capabilities.Elicitation == nil {
		return nil
	}
	links := capabilities.Elicitation.URL != nil
	forms := capabilities.Elicitation.Form != nil || !links // A client that names no mode has forms.
	words := wordsOf(e.client.User)
	if call.Approval != nil {
		if message := words.approval(*call.Approval); forms && utf8.RuneCountInString(message) <= maxDialogRunes {
			return &mcp.ElicitParams{Mode: "form", Message: message, RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`)}
		}
		return nil
	}
	switch question := call.Question; {
	case question.Kind == tool.AskForm && forms:
		return &mcp.ElicitParams{Mode: "form", Message: words.question(*question), RequestedSchema: question.Schema}
	case question.Kind == tool.AskLink && links:
		return &mcp.ElicitParams{Mode: "url", Message: words.question(*question), URL: question.URL, ElicitationID: question.ID.String()}
	default:
		return nil
	}
}

// link sends the user to the web UI. It is an error, so that no client takes the call for done.
func (e *exchange) link(call toolcall.Brief) *mcp.CallToolResult {
	need := "This call has not ended. It needs the user's answer to a question"
	if call.Approval != nil {
		need = "This call has not run. It needs the user's approval"
	} else if call.Question.Kind == tool.AskConnect {
		need = "This call has not run. It needs the user to connect to the service"
	}
	return failure(fmt.Sprintf("%s, at %s/inbox/%s\nShow them this link. Once they are done, repeat the call with the same arguments, within %.0f minutes.",
		need, e.URL, awaiting(call).ID, toolcall.RepeatWindow.Minutes()))
}
