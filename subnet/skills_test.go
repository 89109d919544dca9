package subnet_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"planchat/internal/agenttype"
	"planchat/internal/config"
	"planchat/subnet"
)

func TestASkillLoadsAsPeopleSaveIt(t *testing.T) {
	const (
		body     = "# Büro\n\nOpen at nine."
		whole    = "---\ndescription: Opening hours\n---\n" + body + "\n"
		explicit = "office: Opening hours"
		derived  = "office: Büro – Open at nine."
	)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(whole)
	if err != nil {
		t.Fatal(err)
	}
	for _, tc := range []struct{ name, file, content, listed string }{
		{"front matter", "office.md", whole, explicit},
		{"from Windows", "Office.MD", "\ufeff" + strings.ReplaceAll(whole, "\n", "\r\n"), explicit},
		{"as UTF-16", "office.markdown", utf16, explicit},
		{"with empty lines and spaces", "office.md", "\n\n" + strings.ReplaceAll(whole, "---", "--- "), explicit},
		{"in a folder of its own", "office/SKILL.md", whole, explicit},
		{"in a folder of many", "hr/berlin/office.md", whole, explicit},
		{"written for another program", "x.md", "---\nname: Office\ntags: [a]\nDescription: >\n  Opening\n  hours\n---\n" + body, explicit},
		{"named on a Mac", "Bu\u0308ro Zeiten_2.md", whole, "büro-zeiten-2: Opening hours"},
		{"a heading and a paragraph", "office.md", body, derived},
		{"front matter that says nothing", "office.md", "---\n---\n" + body, derived},
		{"an empty description", "office.md", "---\ndescription:\n---\n" + body, derived},
		{"markup first", "office.md", "<!-- draft -->\n\nBüro\n====\n\n![](a.png)\n\n```\n# no\n```\n**Open**\nat [nine](http://a).\n\n" + body, derived},
		{"a long paragraph", "office.md", strings.Repeat("ä", 500) + "\n" + body, "office: " + strings.Repeat("ä", 239) + "…"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			catalog := mustLoad(t, config.Agents{SkillsDir: folderOf(t, map[string]string{tc.file: tc.content})})
			if list := catalog.SkillList(agenttype.Assistant); !strings.Contains(list, "\n- "+tc.listed+"\n") {
				t.Errorf("the list lacks %q:\n%s", tc.listed, list)
			}
			name, _, _ := strings.Cut(tc.listed, ":")
			if text, err := catalog.SkillText(agenttype.Assistant, name); err != nil || !strings.HasSuffix(text, body) || strings.Contains(text, "---") {
				t.Errorf("got %q, %v", text, err)
			}
		})
	}
}

func TestAnOperatorsSkillsJoinOursAndOtherFilesAreLeftAlone(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"troubleshooting.md": "Call Ada.", "vpn/SKILL.md": "Use the VPN.", "vpn/notes.md": "", "..data/linked.md": "Linked.",
		"README.md": "Our skills.", "._vpn.md": "\x00\x05", "~$vpn.md": "", ".git/a.md": "", "__MACOSX/a.md": "", "logo.png": "\x89PNG", "a.md~": "",
	})
	if err := os.Symlink("..data/linked.md", filepath.Join(dir, "linked.md")); err != nil {
		t.Fatal(err)
	}
	catalog := mustLoad(t, config.Agents{SkillsDir: dir})
	if got, _ := catalog.Type(agenttype.Assistant); !slices.Equal(got.Skills, []string{"artifacts", "changing-services", "linked", "troubleshooting", "vpn"}) {
		t.Errorf("skills = %q", got.Skills)
	}
	if text, err := catalog.SkillText("worker", "Troubleshooting"); text != "Call Ada." {
		t.Errorf("the operator's skill should replace ours: got %q, %v", text, err)
	}
}

func TestABadSkillIsNamedWithItsFileAndLine(t *testing.T) {
	for _, tc := range []struct{ content, want string }{
		{" \n", ", line 1: the skill has no text"},
		{"---\ndescription: a\n---\n", ", line 1: the skill has no text"},
		{"```\ncode\n```", ", line 1: the skill needs a description"},
		{"\n---\ndescription: a\nText", ", line 2: the front matter that starts here needs a closing line"},
		{"---\nname: b\ndescription: Use when: it rains\n---\nText", ", line 3: the front matter is not valid YAML"},
		{"---\ndescription:rain\n---\nText", `, line 2: the front matter must be lines of "key: value"`},
		{"---\ndescription: [draft]\n---\nText", ", line 2: description must be text"},
		{"---\ndescription: Posting in #ops\n---\nText", ", line 2: description would end at the #"},
		{"---\ndescription: " + strings.Repeat("a", 1025) + "\n---\nText", ", line 2: description must have at most 1024"},
		{"---\nname: '?'\n---\nText", ", line 1: the skill's name needs a letter"},
		{"---\nname: A\n---\nText", `, line 1: the skill "a" is already in `},
		{"# Hours\n\nB\xfcro", ", line 3: is not UTF-8 text"},
		{"\ufeff# Hours\n\nB\xfcro", ", line 3: is not UTF-8 text"},
		{strings.Repeat("a", 1<<20+1), ": is larger than 1 MB"},
	} {
		t.Run(tc.want, func(t *testing.T) {
			dir := folderOf(t, map[string]string{"a.md": "Fine.", "b.md": tc.content})
			if _, err := subnet.Load(config.Agents{SkillsDir: dir}, builtins); err == nil || !strings.HasPrefix(err.Error(), filepath.Join(dir, "b.md")+tc.want) {
				t.Errorf("got %v", err)
			}
		})
	}
}
