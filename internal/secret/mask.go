package secret

const (
	dots = "••••••••"
	// A mask ends in the last characters of a secret only if that leaves most of it unknown.
	shownLength     = 4
	minLengthToShow = 20
)

// Mask is what users see in place of a stored secret. It is empty only for an empty one.
func Mask(value string) string {
	switch characters := []rune(value); {
	case value == "":
		return ""
	case len(characters) < minLengthToShow:
		return dots
	default:
		return dots + string(characters[len(characters)-shownLength:])
	}
}
