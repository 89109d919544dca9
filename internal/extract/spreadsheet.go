package extract

import "planchat/internal/charset"

func readSpreadsheet(name string, content []byte) (Document, error) {
	if extensionOf(name) == ".xlsx" {
		return Document{}, errUnsupported
	}
	return unpaged(charset.Decode(content))
}
