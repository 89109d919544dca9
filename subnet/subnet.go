// Package subnet reads the agent types from chat.hcl and their skills from Markdown files: those built in, and the operator's.
package subnet

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"planchat/internal/agenttype"
	"planchat/internal/config"
)

//go:embed chat.hcl skills/*.md
var builtIn embed.FS

// Load reads the types and skills. Its error has a line for each mistake, with file and line.
func Load(cfg config.Agents, builtinTools []string) (*agenttype.Catalog, error) {
	var r report
	ours := folder{builtIn, "subnet"}
	skills := r.readSkills(ours, "skills")
	if cfg.SkillsDir != "" {
		if info, err := os.Stat(cfg.SkillsDir); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("agents.skills_dir must be a folder, and there is none at %s", cfg.SkillsDir)
		}
		maps.Copy(skills, r.readSkills(onDisk(cfg.SkillsDir), "."))
	}
	// A broken skill would show up again wherever a type names it.
	if err := r.err(); err != nil {
		return nil, err
	}

	source, name := ours, "chat.hcl"
	if cfg.File != "" {
		source, name = onDisk(filepath.Dir(cfg.File)), filepath.Base(cfg.File)
	}
	known := vocabulary{tools: builtinTools, skills: skills, maxSteps: cmp.Or(cfg.MaxSteps, config.Default().Agents.MaxSteps)}
	types := r.readTypes(source, name, known)
	if isPipeline := func(t agenttype.Type) bool { return t.Name == agenttype.Pipeline }; !slices.ContainsFunc(types, isPipeline) {
		builtInTypes := r.readTypes(ours, "chat.hcl", known)
		types = append(types, builtInTypes[slices.IndexFunc(builtInTypes, isPipeline)])
	}
	if err := r.err(); err != nil {
		return nil, err
	}
	return agenttype.NewCatalog(types, skills), nil
}

// folder is some files, and the path by which the operator knows them.
type folder struct {
	fs.FS
	path string
}

func onDisk(path string) folder { return folder{os.DirFS(path), path} }

func (f folder) pathOf(name string) string { return filepath.Join(f.path, name) }
