package connector

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/cleantext"
	"planchat/internal/problem"
	"planchat/internal/tool"
)

const (
	// maxPrompts and maxPromptArguments bound what one service adds to the palette. The rest is left out.
	maxPrompts         = 500
	maxPromptArguments = 50
	maxLabelRunes      = 100
	maxHintRunes       = 300
)

var (
	errNoPrompt     = problem.Missing("prompt")
	errPromptNoText = fault("prompt_without_text", "gave no text for this prompt.")
)

// ServicePrompt is a text that a service writes for the start of a message.
type ServicePrompt struct {
	Name        string           `json:"name"`
	Title       string           `json:"title"`
	Description string           `json:"description"`
	Arguments   []PromptArgument `json:"arguments"`
}

// PromptArgument is something that a prompt asks for.
type PromptArgument struct {
	Name        string `json:"name"`
	Title       string `json:"title"`
	Description string `json:"description"`
	Required    bool   `json:"required"`
}

// WrittenPrompt is a service's prompt with its arguments filled in.
type WrittenPrompt struct{ Service, Title, Text string }

// Prompts lists the prompts of one of the user's services.
func (d *Directory) Prompts(ctx context.Context, userID uuid.UUID, serviceID string) ([]ServicePrompt, error) {
	reached, err := d.switchedOn(ctx, userID, serviceID)
	if err != nil {
		return nil, err
	}
	return reached.prompts(ctx, userID)
}

// WritePrompt has a service fill in one of its prompts. Of what it sends, the text and the text of embedded resources are kept.
func (d *Directory) WritePrompt(ctx context.Context, userID uuid.UUID, serviceID, name string, given map[string]string) (WrittenPrompt, error) {
	s, err := d.switchedOn(ctx, userID, serviceID)
	if err != nil {
		return WrittenPrompt{}, err
	}
	prompts, err := s.prompts(ctx, userID)
	i := slices.IndexFunc(prompts, func(prompt ServicePrompt) bool { return prompt.Name == name })
	if i < 0 {
		return WrittenPrompt{}, cmp.Or[error](err, errNoPrompt)
	}
	arguments, err := prompts[i].pick(given)
	if err != nil {
		return WrittenPrompt{}, err
	}
	var written *mcp.GetPromptResult
	if err := s.query(ctx, userID, func(ctx context.Context, session *session) (err error) {
		written, err = session.GetPrompt(ctx, &mcp.GetPromptParams{Name: name, Arguments: arguments})
		return err
	}); err != nil {
		return WrittenPrompt{}, err
	}
	text := s.hide.Replace(textOfPrompt(written))
	if text == "" {
		return WrittenPrompt{}, s.explain(ctx, errPromptNoText)
	}
	return WrittenPrompt{Service: s.Name, Title: prompts[i].Title, Text: text}, nil
}

func (s *service) prompts(ctx context.Context, userID uuid.UUID) (prompts []ServicePrompt, err error) {
	err = s.query(ctx, userID, func(ctx context.Context, session *session) error {
		prompts = []ServicePrompt{}
		if offers := session.InitializeResult().Capabilities; offers == nil || offers.Prompts == nil {
			return nil
		}
		count := 0
		for listed, err := range session.Prompts(ctx, nil) {
			if count++; err != nil || count > maxPrompts {
				return err
			}
			if listed != nil && listed.Name != "" && len(listed.Name) <= maxNameBytes {
				prompts = append(prompts, describePrompt(listed))
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return prompts, nil
}

// query makes requests that change nothing, on a session that the user may use.
// It tries twice, since a session can be left over from before the server's restart.
func (s *service) query(ctx context.Context, userID uuid.UUID, request func(context.Context, *session) error) error {
	ctx, cancel := context.WithTimeout(ctx, 2*s.patience)
	defer cancel()
	open := newOpenCall(ctx, tool.Call{Caller: tool.Caller{UserID: userID}})
	defer open.end()
	for again := true; ; again = false {
		session, err := s.pool.take(ctx, open)
		if err != nil {
			return s.explain(ctx, err)
		}
		_, err = s.deliver(ctx, func(ctx context.Context) error { return request(ctx, session) })
		broke := err != nil && serverError(err) == nil && worthRepeating(err)
		if broke {
			s.pool.discard(session)
		}
		s.pool.giveBack(session, open, err != nil && ctx.Err() != nil)
		if err == nil {
			return nil
		}
		if !again || !broke {
			return s.explain(ctx, err)
		}
	}
}

func describePrompt(listed *mcp.Prompt) ServicePrompt {
	line := func(text string, limit int) string { return cleantext.Shorten(cleantext.Line(text), limit) }
	prompt := ServicePrompt{
		Name: listed.Name, Title: line(cmp.Or(listed.Title, listed.Name), maxLabelRunes), Description: line(listed.Description, maxHintRunes),
		Arguments: []PromptArgument{},
	}
	for _, argument := range listed.Arguments {
		if argument != nil && len(argument.Name) <= maxNameBytes && len(prompt.Arguments) < maxPromptArguments {
			prompt.Arguments = append(prompt.Arguments, PromptArgument{
				argument.Name, line(cmp.Or(argument.Title, argument.Name), maxLabelRunes), line(argument.Description, maxHintRunes), argument.Required,
			})
		}
	}
	return prompt
}

// pick keeps the arguments that the prompt takes and that are not blank.
func (p ServicePrompt) pick(given map[string]string) (map[string]string, error) {
	arguments := map[string]string{}
	for _, argument := range p.Arguments {
		if value := strings.TrimSpace(given[argument.Name]); value != "" {
			arguments[argument.Name] = value
		} else if argument.Required {
			return nil, problem.New(problem.Invalid, "argument_missing", "The prompt needs a value for %q.", argument.Name)
		}
	}
	return arguments, nil
}

func textOfPrompt(written *mcp.GetPromptResult) string {
	var texts []string
	for _, message := range written.Messages {
		if message == nil {
			continue
		}
		switch content := message.Content.(type) {
		case *mcp.TextContent:
			texts = append(texts, content.Text)
		case *mcp.EmbeddedResource:
			if content.Resource != nil && content.Resource.Text != "" {
				texts = append(texts, content.Resource.Text)
			}
		}
	}
	return strings.TrimSpace(cleantext.Clean(strings.Join(texts, "\n\n")))
}
