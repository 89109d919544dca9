package agenttype

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"planchat/internal/gate"
	"planchat/internal/problem"
	"planchat/internal/risk"
	"planchat/internal/tool"
)

// LoadSkill names the tool that reads a skill.
const LoadSkill = "load_skill"

// Skill is a text that an agent reads when it needs it. Only its name and description take up room in the prompt.
type Skill struct {
	Name, Description, Text string
}

// SkillName gives the one spelling of a name: "VPN set_up" is "vpn-set-up".
func SkillName(written string) string {
	isGap := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }
	// macOS stores the accents of a file's name apart from their letters.
	return strings.Join(strings.FieldsFunc(norm.NFC.String(strings.ToLower(written)), isGap), "-")
}

// HasSkills reports whether a type has anything to load.
func (c *Catalog) HasSkills(typeName string) bool {
	agent, _ := c.Type(typeName)
	return len(agent.Skills) > 0
}

// SkillList returns the paragraph of the prompt that lists a type's skills, or "" if it has none.
func (c *Catalog) SkillList(typeName string) string {
	agent, _ := c.Type(typeName)
	if len(agent.Skills) == 0 {
		return ""
	}
	var list strings.Builder
	list.WriteString("Skills are your organisation's own guidance. When one fits the request, read it first with " + LoadSkill + ", and follow it:")
	for _, name := range agent.Skills {
		fmt.Fprintf(&list, "\n- %s: %s", name, c.skills[name].Description)
	}
	return list.String()
}

// LoadSkillTool returns the tool that gives an agent the text of one of its type's skills.
func (c *Catalog) LoadSkillTool() gate.Tool {
	return gate.NewTool(tool.Definition{
		Name:        LoadSkill,
		Description: "Read one of the skills that your instructions list.",
		Schema:      json.RawMessage(`{"type":"object","properties":{"name":{"type":"string"}},"required":["name"]}`),
		Risk:        risk.ReadOnly,
	}, c.loadSkill, nil)
}

func (c *Catalog) loadSkill(_ context.Context, call tool.Call) (tool.Result, error) {
	var arguments struct {
		Name string `json:"name"`
	}
	if err := json.Unmarshal(call.Arguments, &arguments); err != nil {
		return tool.Result{}, problem.New(problem.Invalid, "arguments_invalid", "The name must be a string.")
	}
	text, err := c.SkillText(call.AgentType, arguments.Name)
	return tool.Result{Text: text}, err
}

// SkillText returns the text of a skill. One that the type lacks reads as one that does not exist.
func (c *Catalog) SkillText(typeName, skillName string) (string, error) {
	agent, _ := c.Type(typeName)
	if name := SkillName(skillName); slices.Contains(agent.Skills, name) {
		return c.skills[name].Text, nil
	}
	if len(agent.Skills) == 0 {
		return "", problem.New(problem.NotFound, "skill_unknown", "You have no skills.")
	}
	return "", problem.New(problem.NotFound, "skill_unknown", "There is no such skill. Yours are: %s.", strings.Join(agent.Skills, ", "))
}
