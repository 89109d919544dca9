package toolbox

import (
	"planchat/internal/agenttype"
	"planchat/internal/tool"
)

// LoadSkill returns load_skill, for the types of agent that have skills.
func LoadSkill(agents *agenttype.Catalog) Builtin {
	return Builtin{
		Tool: agents.LoadSkillTool(), Subject: "name", Optional: true,
		For: func(agent agenttype.Type, definition tool.Definition) (tool.Definition, bool) {
			return definition, agents.HasSkills(agent.Name)
		},
	}
}
