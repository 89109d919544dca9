package mail

import (
	"net/mail"
	"strings"

	"planchat/internal/cleantext"
	"planchat/internal/problem"
)

const maxAddressBytes = 254

// Normal returns an address in the form that is stored and compared.
func Normal(text string) string {
	return strings.ToLower(strings.TrimSpace(cleantext.Clean(text)))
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
