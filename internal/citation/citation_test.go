package citation

import (
	"slices"
	"testing"
)

func TestNumbersAreReadAsModelsWriteThemAndNotFromCode(t *testing.T) {
	for text, want := range map[string][]int{
		"So it is [3]. And so [1][3].":        {1, 3},
		"Both [2, 5] and [7;8], [^9], 【10】":   {2, 5, 7, 8, 9, 10},
		"`list[1]` and\n```\nx[2]\n```\n[4]":  {4},
		"[a], [], [1.5], [99999999999999999]": nil,
	} {
		if got := Numbers(text); !slices.Equal(got, want) {
			t.Errorf("Numbers(%q) = %v, want %v", text, got, want)
		}
	}
}
