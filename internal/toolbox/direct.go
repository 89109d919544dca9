package toolbox

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"sync"

	"planchat/internal/gate"
	"planchat/internal/llm"
	"planchat/internal/tool"
)

const (
	maxNameLength    = 64
	maxServiceLength = 24
	hashLength       = 8
)

var notInName = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// directName is what a picked tool is called for the model: service__tool, where every provider takes that and
// no other tool could have it, and else a cleaned form with a hash. It depends on no other tool, so it never shifts.
func directName(definition tool.Definition) string {
	plain := definition.Service.Name + "__" + definition.Name
	name := directPrefix(definition.Service) + notInName.ReplaceAllString(definition.Name, "_")
	if name == plain && len(name) <= maxNameLength && strings.Index(name, "__") == strings.LastIndex(name, "__") {
		return name
	}
	sum := sha256.Sum256(tool.Encode([]string{definition.Service.ID, definition.Name}))
	return fmt.Sprintf("%.*s_%x", maxNameLength-hashLength-1, name, sum[:hashLength/2])
}

// directPrefix starts with a letter or an underscore, as Gemini demands.
func directPrefix(service tool.Service) string {
	name := notInName.ReplaceAllString(service.Name, "_")
	if strings.IndexAny(name, "0123456789-") == 0 {
		name = "_" + name
	}
	return fmt.Sprintf("%.*s__", maxServiceLength, name)
}

// picked returns the tools that the user has picked one by one. It asks their services side by side, and passes over one that fails.
func (b *Box) picked(ctx context.Context, caller tool.Caller, services []tool.Service) []llm.Tool {
	byService := make([][]llm.Tool, len(services))
	var asking sync.WaitGroup
	for i, service := range services {
		if caller.Choice.Services[service.ID].Mode != tool.Only {
			continue
		}
		asking.Go(func() {
			tools, err := b.toolsOn(ctx, caller, service)
			if err != nil {
				slog.InfoContext(ctx, "left out a service's tools", "service", service.Name, "error", err)
			}
			for _, t := range tools {
				byService[i] = append(byService[i], llm.Tool{Name: directName(t.Definition), Description: t.Description, Schema: t.Schema})
			}
		})
	}
	asking.Wait()
	return slices.Concat(byService...)
}

func (b *Box) findDirect(ctx context.Context, caller tool.Caller, name string) (gate.Tool, error) {
	services, err := b.Directory.Services(ctx, caller.UserID)
	if err != nil {
		return gate.Tool{}, err
	}
	missing := tool.Invalid("There is no tool %s. A service's tools are found with list_tools, and called with call_tool.", quoted(name))
	for _, service := range services {
		if !strings.HasPrefix(name, directPrefix(service)) {
			continue
		}
		tools, err := b.reach(ctx, caller, service)
		if err != nil {
			missing = err
		}
		if i := slices.IndexFunc(tools, func(t gate.Tool) bool { return directName(t.Definition) == name }); i >= 0 {
			return tools[i], nil
		}
	}
	return gate.Tool{}, missing
}
