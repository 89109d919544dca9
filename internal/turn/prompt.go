package turn

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"planchat/internal/account"
	"planchat/internal/agenttype"
	"planchat/internal/conversation"
	"planchat/internal/llm"
)

// Layer adds a paragraph to the system prompt of a step that is offered these tools, or returns "".
type Layer func(ctx context.Context, step *conversation.Step, offered []llm.Tool) (string, error)

// Prompt is the layers of the system prompt, in order. What changes least comes first, so that providers' caches hit.
type Prompt []Layer

func (p Prompt) build(ctx context.Context, step *conversation.Step, offered []llm.Tool) (string, error) {
	var paragraphs []string
	for _, layer := range p {
		text, err := layer(ctx, step, offered)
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
	return func(_ context.Context, step *conversation.Step, offered []llm.Tool) (string, error) {
		agent, _ := agents.Type(step.AgentType)
		// A model that is told of skills and can't load them makes their text up.
		if !slices.ContainsFunc(offered, func(tool llm.Tool) bool { return tool.Name == agenttype.LoadSkill }) {
			return agent.Prompt, nil
		}
		return agent.Prompt + "\n\n" + agents.SkillList(step.AgentType), nil
	}
}

// Circumstances says where, with whom and when. It differs by user and by day, so it goes last.
// It leaves out the time of day, which would end every cache.
func Circumstances(product string, accounts *account.Store) Layer {
	return func(ctx context.Context, step *conversation.Step, _ []llm.Tool) (string, error) {
		user, err := accounts.ByID(ctx, step.UserID)
		if err != nil {
			return "", err
		}
		return fmt.Sprintf("This chat is called %s. The user's name is %q. %s%s", product, user.Name, today(user), preferredLanguage(user)), nil
	}
}

func today(user account.User) string {
	const date = "Monday, 2 January 2006"
	zone, err := time.LoadLocation(user.TimeZone)
	if err != nil || user.TimeZone == "" {
		return fmt.Sprintf("Today is %s in UTC. Their time zone is unknown.", time.Now().UTC().Format(date))
	}
	now := time.Now().In(zone)
	return fmt.Sprintf("Today is %s in their time zone, %s (UTC%s).", now.Format(date), zone, now.Format("-07:00"))
}

var languageNames = map[string]string{"en": "English", "de": "German"}

func preferredLanguage(user account.User) string {
	tag := user.Language
	if tag == "auto" {
		tag = user.BrowserLanguage
	}
	if tag == "" {
		return ""
	}
	base, _, _ := strings.Cut(tag, "-")
	return " Where their messages leave the language open, use " + cmp.Or(languageNames[base], "the one with the code "+tag) + "."
}
