package connector

import (
	"fmt"
	"strings"

	"github.com/google/uuid"
)

const (
	maxTeamPrefix = 24
	// ownPrefix is for a personal connector whose name is taken, and sharedPrefix for one that another user has published.
	ownPrefix    = "me"
	sharedPrefix = "shared"
	// chatService is planchat's own API.
	chatService = "chat"
)

// teamName is a team that a user is in, or has a published connector of.
type teamName struct {
	ID       uuid.UUID
	Name     string
	Personal bool
}

// reservedNames holds, in lower case, what a personal connector must give way to.
func reservedNames(apps []entry) map[string]bool {
	names := map[string]bool{chatService: true}
	for _, app := range apps {
		names[strings.ToLower(app.Name)] = true
	}
	return names
}

// teamPrefixes tells one user's teams apart. Teams that the user knows nothing of change no name.
func teamPrefixes(teams []teamName) map[uuid.UUID]string {
	prefixes := map[uuid.UUID]string{}
	for _, team := range teams {
		prefix := slug(team.Name)
		if team.Personal {
			prefix = sharedPrefix
		}
		prefixes[team.ID] = prefix
	}
	// A team can be named like another's longer prefix, and ids can begin alike. Each round takes a byte more.
	for length := 3; length <= len(uuid.Nil); length++ {
		if !lengthenShared(prefixes, length) {
			break
		}
	}
	return prefixes
}

// lengthenShared adds the start of its team's id to each prefix that is not unique, and reports whether there was one.
func lengthenShared(prefixes map[uuid.UUID]string, length int) (found bool) {
	uses := map[string]int{ownPrefix: 1}
	for _, prefix := range prefixes {
		uses[prefix]++
	}
	for id, prefix := range prefixes {
		if uses[prefix] > 1 {
			prefixes[id], found = fmt.Sprintf("%s-%x", prefix, id[:length]), true
		}
	}
	return found
}

func slug(name string) string {
	plain := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, strings.ToLower(name))
	return plain[:min(len(plain), maxTeamPrefix)]
}

func serviceName(r record, userID uuid.UUID, prefixes map[uuid.UUID]string, taken map[string]bool) string {
	switch {
	case r.TeamID != userID:
		return prefixes[r.TeamID] + "/" + r.Name
	case taken[r.Name]:
		return ownPrefix + "/" + r.Name
	default:
		return r.Name
	}
}
