package connector

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

const maxFields = 100

var errOddForm = errors.New("the service's form is too large, or has more than texts, numbers, switches and choices")

// fitForm checks that the UI can draw a form. The SDK loses the order of the fields,
// so the required ones come first, as the server lists them, and the rest by name.
func fitForm(requested any) (json.RawMessage, error) {
	form, isObject := requested.(object)
	fields, _ := form["properties"].(object)
	if requested != nil && !isObject || len(fields) > maxFields {
		return nil, errOddForm
	}
	required := namesIn(form["required"], fields)
	optional := slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), func(name string) bool { return slices.Contains(required, name) })
	var members [][]byte
	for _, name := range slices.Concat(required, optional) {
		field, _ := fields[name].(object)
		if kind, _ := field["type"].(string); !slices.Contains([]string{"string", "number", "integer", "boolean", "array"}, kind) {
			return nil, errOddForm
		}
		members = append(members, fmt.Appendf(nil, "%s:%s", encode(name), encode(field)))
	}
	schema := fmt.Appendf(nil, `{"type":"object","properties":{%s},"required":%s}`, bytes.Join(members, []byte(",")), encode(required))
	if len(schema) > maxSchemaBytes {
		return nil, errOddForm
	}
	return schema, nil
}
