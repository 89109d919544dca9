package turn

import (
	"context"
	"fmt"
	"strings"
	"time"

	"planchat/internal/account"
	"planchat/internal/agenttype"
	"planchat/internal/conversation"
)

// Layer adds a paragraph to the system prompt of a step, or returns "".
type Layer func(ctx context.Context, step *conversation.Step) (string, error)

// Prompt is the layers of the system prompt, in order. What changes least comes first, so that providers' caches hit.
type Prompt []Layer

func (p Prompt) build(ctx context.Context, step *conversation.Step) (string, error) {
	var paragraphs []string
	for _, layer := range p {
		text, err := layer(ctx, step)
		if err != nil {
			return "", err
		}
		if text != "" {
			paragraphs = append(paragraphs, text)
		}
	}
	return strings.Join(paragraphs, "\n\n"), nil
}

// AgentPrompt is the prompt of the step's type of agent, with the skills that it can load.
func AgentPrompt(agents *agenttype.Catalog) Layer {
	return func(_ context.Context, step *conversation.Step) (string, error) {
		agent, _ := agents.Type(step.AgentType)
		return strings.TrimSpace(strings.TrimSpace(agent.Prompt) + "\n\n" + agents.SkillList(step.AgentType)), nil
	}
}

var languages = map[string]string{"en": "English", "de": "German"}

// Circumstances says where, with whom and when. It differs by user and by day, so it goes last.
// It leaves out the time of day, which would end every cache.
func Circumstances(product string, accounts *account.Store) Layer {
	return func(ctx context.Context, step *conversation.Step) (string, error) {
		user, err := accounts.ByID(ctx, step.UserID)
		if err != nil {
			return "", err
		}
		zone, err := time.LoadLocation(user.TimeZone)
		if err != nil {
			zone = time.UTC
		}
		text := fmt.Sprintf("This chat is called %s. The user's name is %q. Today is %s in their time zone, %s.",
			product, user.Name, time.Now().In(zone).Format("Monday, 2 January 2006"), zone)
		if language := languages[user.Language]; language != "" {
			text += " They have set the interface to " + language + "."
		}
		return text, nil
	}
}
