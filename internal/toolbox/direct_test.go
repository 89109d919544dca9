package toolbox

import (
	"regexp"
	"strings"
	"testing"

	"planchat/internal/tool"
)

func TestDirectNamesFitEveryProviderAndNeverCollide(t *testing.T) {
	named := func(service, name string) string {
		return directName(tool.Definition{Service: tool.Service{ID: "app:" + service, Name: service}, Name: name})
	}
	if got := named("notes", "add_note"); got != "notes__add_note" {
		t.Errorf("a plain name became %s", got)
	}
	long := strings.Repeat("x", 100)
	pieces := []string{"a", "b", "a_", "_b", "a__b", "b__a", "a.b", "a_b", "a/b", "1a", "_1a", "-", "größe", "große", long, long + "y"}
	allowed, seen := regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_-]{0,63}$`), map[string]string{}
	for _, service := range pieces {
		for _, name := range pieces {
			got := named(service, name)
			if other, taken := seen[got]; taken || !allowed.MatchString(got) {
				t.Errorf("%s of %s is called %s, as is %q", name, service, got, other)
			}
			seen[got] = name + " of " + service
		}
	}
}
