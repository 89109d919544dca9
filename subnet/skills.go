package subnet

import (
	"io/fs"
	"log/slog"
	"path"
	"slices"
	"strings"

	"planchat/internal/agenttype"
)

// maxFolderDepth also ends a loop of links.
const maxFolderDepth = 8

// readSkills returns the skills in and below dir, by name.
func (r *report) readSkills(from folder, dir string) map[string]agenttype.Skill {
	search := skillSearch{report: r, from: from}
	search.walk(dir, 0)
	if len(search.skipped) > 0 {
		slog.Warn("these files are not Markdown, so they are not skills", "folder", from.path,
			"count", len(search.skipped), "files", search.skipped[:min(10, len(search.skipped))])
	}

	skills, files := map[string]agenttype.Skill{}, map[string]string{}
	for _, name := range search.found {
		file := from.pathOf(name)
		text, ok := r.readText(from, name)
		if !ok {
			continue
		}
		skill, ok := r.parseSkill(file, text)
		if first, repeats := files[skill.Name]; ok && repeats {
			r.fail(file, 1, "the skill %q is already in %s: rename or remove one", skill.Name, first)
		} else if ok {
			skills[skill.Name], files[skill.Name] = skill, file
		}
	}
	return skills
}

// skillSearch finds the files that hold skills.
type skillSearch struct {
	*report
	from           folder
	found, skipped []string
}

func (s *skillSearch) walk(dir string, depth int) {
	if depth > maxFolderDepth {
		s.fail(s.from.pathOf(dir), 0, "is more than %d folders deep", maxFolderDepth)
		return
	}
	entries, err := fs.ReadDir(s.from, dir)
	if err != nil {
		s.failToRead(s.from.pathOf(dir), err)
		return
	}
	// The other files in a skill's own folder are its attachments, not skills.
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return isFolderSkill(e.Name()) }); i >= 0 && depth > 0 {
		entries = entries[i : i+1]
	}
	for _, entry := range entries {
		if isClutter(entry.Name()) {
			continue
		}
		name := path.Join(dir, entry.Name())
		// Stat follows links, which is how Kubernetes mounts a ConfigMap.
		switch info, err := fs.Stat(s.from, name); {
		case err == nil && info.IsDir():
			s.walk(name, depth+1)
		case isMarkdown(name):
			s.found = append(s.found, name)
		default:
			s.skipped = append(s.skipped, name)
		}
	}
}

func isMarkdown(name string) bool {
	return slices.Contains([]string{".md", ".markdown"}, strings.ToLower(path.Ext(name)))
}

func isFolderSkill(name string) bool { return strings.EqualFold(name, "SKILL.md") }

// isClutter tells what editors, archives, volumes and repositories leave in a folder.
func isClutter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~") || slices.Contains([]string{
		"__macosx", "lost+found", "node_modules", "thumbs.db", "desktop.ini", "readme.md", "license.md", "changelog.md", "contributing.md",
	}, strings.ToLower(name))
}
