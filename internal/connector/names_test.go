package connector

import (
	"maps"
	"slices"
	"testing"

	"github.com/google/uuid"
)

func TestNoTwoTeamsShareAPrefix(t *testing.T) {
	for _, tc := range []struct {
		teams []teamName
		want  []string
	}{
		{
			[]teamName{{ID: uuid.UUID{0xa1}, Name: "Acme"}, {ID: uuid.UUID{0xb2}, Name: "ACME"}, {ID: uuid.UUID{0xc3}, Name: "Acme a10000"}},
			[]string{"acme-a10000-a1000000", "acme-a10000-c3000000", "acme-b20000"},
		},
		{
			[]teamName{{ID: uuid.UUID{0xa1}, Name: "Me"}, {ID: uuid.UUID{0xb2}, Name: "me-a10000"}},
			[]string{"me-a10000-a1000000", "me-a10000-b2000000"},
		},
		{
			[]teamName{{ID: uuid.UUID{0xa1, 0, 0, 1}, Name: "Acme"}, {ID: uuid.UUID{0xa1, 0, 0, 2}, Name: "Acme"}},
			[]string{"acme-a10000-a1000001", "acme-a10000-a1000002"},
		},
	} {
		got := slices.Sorted(maps.Values(teamPrefixes(tc.teams)))
		if !slices.Equal(got, tc.want) {
			t.Errorf("got %v, want %v", got, tc.want)
		}
	}
}
