package subnet

import (
	"maps"
	"slices"
	"strings"

	"planchat/internal/agenttype"
)

const spawnAgent = "spawn_agent"

// notForWorkers says why a spawned type can't have a tool.
var notForWorkers = map[string]string{
	spawnAgent:     "workers are one level deep",
	"ask_question": "a worker has no user to ask",
}

// resolveLists fills a type's tools, skills and spawns with names that exist.
func (r *report) resolveLists(d *definition, known vocabulary, types []string) {
	skills := slices.Sorted(maps.Keys(known.skills))
	for i, skill := range d.skills {
		if skill.name != agenttype.All {
			d.skills[i].name = agenttype.SkillName(skill.name)
		}
	}
	d.Tools = r.resolve(d.tools, "built-in tool", append([]string{agenttype.All}, known.tools...))
	d.Spawns = r.resolve(d.spawns, "agent", types)
	d.Skills = r.resolve(d.skills, "skill", append([]string{agenttype.All}, skills...))
	if slices.Contains(d.Skills, agenttype.All) {
		d.Skills = skills
	}
	if len(d.Skills) > 0 && !d.Allows(agenttype.LoadSkill) {
		r.failAt(d.skills[0].at, "agent %q has skills, so its tools must include %s", d.Name, agenttype.LoadSkill)
	}
}

func (r *report) resolve(mentions []mention, noun string, known []string) (names []string) {
	for _, m := range mentions {
		if !slices.Contains(known, m.name) {
			r.failAt(m.at, "there is no %s %q (known: %s)", noun, m.name, strings.Join(known, ", "))
		} else if !slices.Contains(names, m.name) {
			names = append(names, m.name)
		}
	}
	return names
}

func (r *report) checkSpawning(inOrder []*definition, defined map[string]*definition, known vocabulary) {
	spawned := map[string]bool{}
	for _, d := range inOrder {
		for _, m := range d.spawns {
			if m.name == agenttype.Assistant {
				r.failAt(m.at, "agent %q can't be spawned: it is the one that users talk to", m.name)
			} else if m.name == agenttype.Pipeline {
				r.failAt(m.at, "agent %q can't be spawned: it does the steps of runs", m.name)
			} else if defined[m.name] != nil {
				spawned[m.name] = true
			}
		}
	}
	for _, d := range inOrder {
		if spawned[d.Name] {
			r.checkWorker(d, known)
		} else if len(d.spawns) > 0 && d.Name == agenttype.Pipeline {
			r.failAt(d.spawns[0].at, "agent %q can't spawn: a step ends with its reply", d.Name)
		} else if len(d.Spawns) > 0 && !d.Allows(spawnAgent) {
			r.failAt(d.spawns[0].at, "agent %q spawns others, so its tools must include %s", d.Name, spawnAgent)
		}
	}
}

// checkWorker checks a type that is spawned. For it, "*" means the tools that a worker can have.
func (r *report) checkWorker(d *definition, known vocabulary) {
	if d.Description == "" {
		r.failAt(d.header, "agent %q is spawned, so it needs a description that says what it is for", d.Name)
	}
	if len(d.spawns) > 0 {
		r.failAt(d.spawns[0].at, "agent %q is spawned, so it can't spawn: %s", d.Name, notForWorkers[spawnAgent])
	}
	for _, m := range d.tools {
		if reason, barred := notForWorkers[m.name]; barred {
			r.failAt(m.at, "agent %q is spawned, so it can't have %s: %s", d.Name, m.name, reason)
		}
	}
	if slices.Contains(d.Tools, agenttype.All) {
		d.Tools = slices.DeleteFunc(slices.Clone(known.tools), func(name string) bool { return notForWorkers[name] != "" })
	}
}
