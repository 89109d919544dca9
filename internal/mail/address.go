package mail

import (
	"net/mail"
	"strings"
	"unicode"

	"planchat/internal/cleantext"
	"planchat/internal/problem"
)

const maxAddressBytes = 254

// Normal returns an address in the form that is stored and compared. It drops the invisible marks that come with pasting one.
func Normal(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, cleantext.Clean(text)))
}

// Lookalike reports whether [Normal] would turn an address into that of another mailbox, as it turns the Kelvin sign into k.
// That is a help to someone who types, but proof of the one address is no proof of the other.
func Lookalike(text string) bool {
	return Normal(text) != strings.Map(func(r rune) rune {
		if lower := unicode.ToLower(r); r <= unicode.MaxASCII || lower > unicode.MaxASCII {
			return lower
		}
		return r
	}, strings.Trim(text, " "))
}

// Address is [Normal], and refuses what is not one bare address.
func Address(text string) (string, error) {
	address := Normal(text)
	if parsed, err := mail.ParseAddress(address); err != nil || parsed.Address != address || len(address) > maxAddressBytes {
		return "", problem.New(problem.Invalid, "email_invalid", "%q is not an email address.", cleantext.Shorten(address, 80))
	}
	return address, nil
}

// Domain returns what follows the @ of an address.
func Domain(address string) string { return address[strings.LastIndex(address, "@")+1:] }
