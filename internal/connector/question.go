package connector

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/cleantext"
	"planchat/internal/tool"
)

const (
	maxRounds        = 10
	maxQuestions     = 20
	maxQuestionRunes = 8000
	maxLinkBytes     = 8 << 10
	maxStateBytes    = 1 << 20
)

var errWhoseQuestion = refusal("planchat can't tell which call this question belongs to, so nobody was asked. The call can be made again")

// dialogue is what a call remembers while it waits for the user. It is stored as JSON.
type dialogue struct {
	Rounds int `json:"rounds"`
	// State is the server's own.
	State string `json:"state"`
	// Open are the round's questions that have no answer yet. The user sees the first.
	Open    []openQuestion               `json:"open"`
	Answers map[string]*mcp.ElicitResult `json:"answers"`
	// LinksFirst says that the server refused the call until the user has followed its links. It takes no answers.
	LinksFirst bool `json:"links_first"`
}

type openQuestion struct {
	ID       string        `json:"id"`
	Question tool.Question `json:"question"`
}

func resume(resumed *tool.Resumed) (talk dialogue, err error) {
	if resumed == nil {
		return talk, nil
	}
	if json.Unmarshal([]byte(resumed.State), &talk) != nil || len(talk.Open) == 0 || talk.Answers == nil {
		return talk, errors.New("the call's stored state holds no question")
	}
	answered := 1
	if resumed.Answer.Action == tool.Cancel { // Nobody is there to answer the rest.
		answered = len(talk.Open)
	}
	for _, open := range talk.Open[:answered] {
		talk.Answers[open.ID] = responseOf(open.Question, resumed.Answer)
	}
	talk.Open = talk.Open[answered:]
	return talk, nil
}

// next returns a result if the server is not to be called now.
func (d *dialogue) next() (result tool.Result, over bool) {
	for _, answer := range d.Answers {
		if d.LinksFirst && answer.Action != string(tool.Accept) {
			return tool.Result{IsError: true, Text: "The service needs the user to follow a link first, and the user did not. The call was not carried out."}, true
		}
	}
	if len(d.Open) == 0 {
		return result, false
	}
	state, _ := json.Marshal(d) // All of it came from JSON.
	return tool.Result{Wait: &tool.Wait{Question: d.Open[0].Question, State: string(state)}}, true
}

func (d *dialogue) responses() mcp.InputResponseMap {
	if d.LinksFirst || len(d.Answers) == 0 {
		return nil
	}
	responses := mcp.InputResponseMap{}
	for id, answer := range d.Answers {
		responses[id] = answer
	}
	return responses
}

// needInput begins a round of the new revision.
func (d *dialogue) needInput(requests mcp.InputRequestMap, state string) error {
	*d = dialogue{Rounds: d.Rounds + 1, State: state, Answers: map[string]*mcp.ElicitResult{}}
	switch {
	case d.Rounds > maxRounds:
		return fmt.Errorf("the service asked for more than %d rounds of input", maxRounds)
	case len(requests) > maxQuestions || len(state) > maxStateBytes:
		return errors.New("the service asked for too much at once")
	case len(requests) == 0 && state == "": // To go on would be to send the very same call again.
		return errors.New("the service is not ready for it, and says to try later")
	}
	for _, id := range slices.Sorted(maps.Keys(requests)) {
		params, isQuestion := requests[id].(*mcp.ElicitParams)
		if !isQuestion {
			return errors.New("the service asked for sampling or roots, which planchat does not offer")
		}
		question, err := questionOf(params)
		if err != nil {
			return err
		}
		d.Open = append(d.Open, openQuestion{id, question})
	}
	return nil
}

// needLinks begins a round for a server on 2025-11-25 that has refused the call until its links are followed.
func (d *dialogue) needLinks(links []mcp.ElicitParams) error {
	requests := mcp.InputRequestMap{}
	for i, link := range links {
		link.Mode = "url"
		requests[fmt.Sprintf("%03d", i)] = &link
	}
	err := d.needInput(requests, "")
	d.LinksFirst = true
	return err
}

func questionOf(params *mcp.ElicitParams) (tool.Question, error) {
	question := tool.Question{Text: cleantext.Shorten(cleantext.Clean(params.Message), maxQuestionRunes)}
	switch params.Mode {
	case "url":
		link, err := url.Parse(params.URL)
		if err != nil || link.Scheme != "http" && link.Scheme != "https" || link.Hostname() == "" || link.User != nil || len(params.URL) > maxLinkBytes {
			return question, errors.New("the service's link is not a plain http or https address")
		}
		question.Kind, question.URL = tool.AskLink, link.String()
		return question, nil
	case "form", "":
		var err error
		question.Kind = tool.AskForm
		question.Schema, err = fitForm(params.RequestedSchema)
		return question, err
	default:
		return question, errors.New("the service's question is neither a form nor a link")
	}
}

func responseOf(question tool.Question, answer tool.Answer) *mcp.ElicitResult {
	response := &mcp.ElicitResult{Action: string(answer.Action)}
	if answer.Action == tool.Accept && question.Kind == tool.AskForm && len(answer.Values) > 0 && json.Unmarshal(answer.Values, &response.Content) != nil {
		return &mcp.ElicitResult{Action: string(tool.Cancel)}
	}
	return response
}
