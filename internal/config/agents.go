package config

// MostSteps is the highest step limit that can be set.
const MostSteps = 10_000

// Agents names the files that define the agent types and their skills.
type Agents struct {
	// File replaces the built-in chat.hcl.
	File string `toml:"file"`
	// SkillsDir holds skills to add to the built-in ones.
	SkillsDir string `toml:"skills_dir"`
	// MaxSteps is the step limit of a type that sets none.
	MaxSteps int `toml:"max_steps"`
}

func (r *report) checkAgents(agents *Agents) {
	r.path("agents.file", &agents.File)
	r.path("agents.skills_dir", &agents.SkillsDir)
	if agents.MaxSteps < 1 || agents.MaxSteps > MostSteps {
		r.fail("agents.max_steps", "must be from 1 to %d", MostSteps)
	}
}
