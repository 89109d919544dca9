package tool

import "encoding/json"

// QuestionKind says how a question is answered.
type QuestionKind string

// The kinds of question.
const (
	// AskText takes one of the choices, or any text.
	AskText QuestionKind = "text"
	// AskForm takes values that fit a schema.
	AskForm QuestionKind = "form"
	// AskLink has the user do something on another site.
	AskLink QuestionKind = "link"
	// AskConnect has the user connect to a service, which answers it.
	AskConnect QuestionKind = "connect"
)

// Question is something that a tool asks the user.
type Question struct {
	Kind    QuestionKind    `json:"kind" enum:"text,form,link,connect"`
	Text    string          `json:"text"`
	Choices []string        `json:"choices,omitempty"`
	Schema  json.RawMessage `json:"schema,omitempty" doc:"For a form: a flat JSON Schema, as in MCP's elicitation."`
	URL     string          `json:"url,omitempty" doc:"For a link: an http or https address."`
	Connect *ConnectRequest `json:"connect,omitempty" doc:"For connect. Connecting answers the question, and accept only has the call tried again."`
}

// Action is what became of a question, in MCP's words.
type Action string

// The actions.
const (
	Accept  Action = "accept"
	Decline Action = "decline"
	// Cancel means that the user never chose: the question expired, or the turn was stopped.
	Cancel Action = "cancel"
)

// Answer is the user's reply to a [Question].
type Answer struct {
	Action Action `json:"action" enum:"accept,decline,cancel"`
	// Text answers [AskText]. With any other kind it is a note for the model.
	Text   string          `json:"text,omitempty" maxLength:"200000"`
	Values json.RawMessage `json:"values,omitempty" doc:"For a form: an object that fits its schema."`
}
