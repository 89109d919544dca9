package sso

import (
	"maps"
	"slices"
	"strings"
)

// claims are what an OpenID provider says of a user, as parsed JSON.
type claims map[string]any

func (c claims) text(name string) string {
	text, _ := c[name].(string)
	return text
}

// flag also reads "true" in quotes, as some providers send it.
func (c claims) flag(name string, whenAbsent bool) bool {
	value, present := c[name]
	if !present {
		return whenAbsent
	}
	return value == true || value == "true"
}

// find takes a name as it is, or else as a path with dots, such as Keycloak's realm_access.roles.
func (c claims) find(name string) any {
	if value, present := c[name]; present {
		return value
	}
	for key, value := range c {
		inner, isObject := value.(map[string]any)
		if rest, isWithin := strings.CutPrefix(name, key+"."); isObject && isWithin {
			return claims(inner).find(rest)
		}
	}
	return nil
}

// names reads one name, a list of them, or the keys of an object, which is how Zitadel sends roles.
func (c claims) names(claim string) (names []string) {
	switch value := c.find(claim).(type) {
	case string:
		return []string{value}
	case map[string]any:
		return slices.Sorted(maps.Keys(value))
	case []any:
		for _, item := range value {
			if name, ok := item.(string); ok {
				names = append(names, name)
			}
		}
	}
	return names
}

func (c claims) has(claim, name string) bool {
	return name != "" && slices.Contains(c.names(claim), name)
}
