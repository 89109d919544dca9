// Package layout_test holds the rules about which package may import which, and that the docs hang together.
package layout_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers are in the order in which imports may run.
var layers = []string{"test", "cmd", "api", "temporal", "workflows", "activities", "subnet", "internal"}

// layerOf puts what imports nothing of ours, such as the migrations, with internal.
func layerOf(pkg string) int {
	top, _, _ := strings.Cut(pkg, "/")
	if i := slices.Index(layers, top); i >= 0 {
		return i
	}
	return len(layers) - 1
}

func TestImportsRunOneWay(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-e", "-f", `{{.ImportPath}} {{ne .Doc ""}} {{len .GoFiles}} {{join .Imports " "}}`, "planchat/...")
	output, err := list.Output()
	if err != nil || len(output) == 0 {
		t.Fatalf("list the packages: %v", err)
	}
	for line := range strings.Lines(string(output)) {
		fields := strings.Fields(line)
		pkg, documented, hasSource := strings.TrimPrefix(fields[0], "planchat/"), fields[1] == "true", fields[2] != "0"
		if hasSource && !documented {
			t.Errorf("%s has no package comment", pkg)
		}
		for _, path := range fields[3:] {
			imported, ours := strings.CutPrefix(path, "planchat/")
			switch {
			case imported == "temporal/embedded" && pkg != "cmd/planchat":
				t.Errorf("%s imports the Temporal server, which takes minutes to compile", pkg)
			case strings.HasPrefix(pkg, "internal/apptest"):
			case strings.HasPrefix(path, "go.temporal.io/") && strings.HasPrefix(pkg, "internal/"):
				t.Errorf("%s imports %s: control flow belongs in workflows", pkg, path)
			case ours && layerOf(imported) < layerOf(pkg):
				t.Errorf("%s imports %s, which is above it", pkg, imported)
			}
		}
	}
}
