package connector

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	maxSchemaBytes = 128 << 10
	maxSchemaDepth = 16
	// maxSchemaNodes bounds the work, since references that fan out grow a schema exponentially.
	maxSchemaNodes = 4000
)

type object = map[string]any

var (
	jsonTypes   = []any{"string", "number", "integer", "boolean", "array", "object", "null"}
	textKeys    = []string{"title", "description", "format"}
	numberKeys  = []string{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"}
	countKeys   = []string{"minLength", "maxLength", "minItems", "maxItems"}
	literalKeys = []string{"default", "const"}
	nulEscape   = regexp.MustCompile(`\\u0000|\\.`)
)

// fitSchema turns whatever a server calls a schema into one that providers take: an object with properties, made of
// common keywords, without references, and with no alternatives at the top. What can't be kept is left out, so the
// result admits at least the arguments that the original does. The server has the last word on them.
func fitSchema(given any) json.RawMessage {
	for depth := maxSchemaDepth; ; depth /= 2 {
		f := fitter{root: given, following: map[string]bool{"#": true}}
		fitted := f.fit(given, depth)
		top := object{"type": "object", "properties": object{}}
		for _, key := range []string{"description", "properties", "required", "additionalProperties"} {
			if value, found := fitted[key]; found {
				top[key] = value
			}
		}
		if alternatives, found := fitted["anyOf"].([]any); found {
			flatten(top, alternatives)
		}
		if encoded := encode(top); len(encoded) <= maxSchemaBytes && f.nodes <= maxSchemaNodes {
			return encoded
		}
		if depth == 0 {
			return json.RawMessage(`{"properties":{},"type":"object"}`)
		}
	}
}

// flatten offers the properties of every alternative, and requires none of them.
func flatten(top object, alternatives []any) {
	offered := map[string][]any{}
	for _, alternative := range alternatives {
		properties, _ := alternative.(object)["properties"].(object)
		for name, schema := range properties {
			offered[name] = append(offered[name], schema)
		}
	}
	properties := top["properties"].(object)
	for name, schemas := range offered {
		if _, found := properties[name]; found {
			continue
		}
		schemas = slices.CompactFunc(schemas, func(a, b any) bool { return bytes.Equal(encode(a), encode(b)) })
		if properties[name] = schemas[0]; len(schemas) > 1 {
			properties[name] = object{"anyOf": schemas}
		}
	}
	delete(top, "additionalProperties")
}

type fitter struct {
	root any
	// following holds the references that are being expanded, so that a recursive one ends.
	following map[string]bool
	nodes     int
}

func (f *fitter) fit(given any, depth int) object {
	schema, _ := given.(object)
	fitted := object{}
	if f.nodes++; depth < 0 || f.nodes > maxSchemaNodes {
		return fitted
	}
	keepPlain(fitted, schema)
	f.fitMembers(fitted, schema, depth)
	for _, key := range []string{"oneOf", "anyOf"} { // Loosened alternatives may overlap, so oneOf becomes anyOf.
		if alternatives, _ := schema[key].([]any); len(alternatives) > 0 {
			each := make([]any, len(alternatives))
			for i, alternative := range alternatives {
				each[i] = f.fit(alternative, depth-1)
			}
			fitted["anyOf"] = each
		}
	}
	parts, _ := schema["allOf"].([]any)
	for _, part := range parts {
		merge(fitted, f.fit(part, depth-1))
	}
	if ref, isRef := schema["$ref"].(string); isRef && !f.following[ref] {
		f.following[ref] = true
		merge(fitted, f.fit(f.resolve(ref), depth))
		delete(f.following, ref)
	}

	properties, _ := fitted["properties"].(object)
	if required := namesIn(slices.Concat(listOf(schema["required"]), listOf(fitted["required"])), properties); len(required) > 0 {
		fitted["required"] = anys(required)
	}
	if fitted["items"] == nil && slices.Contains(listOf(fitted["type"]), any("array")) {
		fitted["items"] = object{}
	}
	return fitted
}

func (f *fitter) fitMembers(fitted, schema object, depth int) {
	if properties, found := schema["properties"].(object); found {
		each := object{}
		for name, property := range properties {
			each[name] = f.fit(property, depth-1)
		}
		fitted["properties"] = each
	}
	if items, found := schema["items"].(object); found && schema["prefixItems"] == nil {
		fitted["items"] = f.fit(items, depth-1)
	}
	if schema["patternProperties"] != nil {
		return
	}
	switch more := schema["additionalProperties"].(type) {
	case bool:
		fitted["additionalProperties"] = more
	case object:
		fitted["additionalProperties"] = f.fit(more, depth-1)
	}
}

// keepPlain copies the keywords that hold no schemas, if their values are of the right kind.
func keepPlain(fitted, schema object) {
	for key, value := range schema {
		text, isText := value.(string)
		number, isNumber := value.(float64)
		list, _ := value.([]any)
		if isText && slices.Contains(textKeys, key) || isNumber && slices.Contains(numberKeys, key) ||
			isNumber && slices.Contains(countKeys, key) && number >= 0 && number == float64(int32(number)) ||
			slices.Contains(literalKeys, key) || key == "enum" && len(list) > 0 || key == "pattern" && isText && isPortable(text) {
			fitted[key] = value
		}
	}
	types := listOf(schema["type"])
	if schema["nullable"] == true && len(types) > 0 {
		types = append(slices.Clone(types), "null")
	}
	known := slices.DeleteFunc(slices.Clone(jsonTypes), func(name any) bool { return !slices.Contains(types, name) })
	if len(known) == 1 {
		fitted["type"] = known[0]
	} else if len(known) > 1 {
		fitted["type"] = known
	}
}

// isPortable leaves out the look-arounds and Unicode classes on which providers' validators differ.
func isPortable(pattern string) bool {
	_, err := regexp.Compile(pattern)
	return err == nil && !strings.Contains(strings.ToLower(pattern), `\p`)
}

// merge adds a part's rules. Where both have one, the whole's stands.
func merge(whole, part object) {
	own, _ := whole["properties"].(object)
	added, _ := part["properties"].(object)
	required := slices.Concat(listOf(whole["required"]), listOf(part["required"]))
	for key, value := range part {
		if _, found := whole[key]; !found {
			whole[key] = value
		}
	}
	if own != nil && added != nil {
		maps.Copy(added, own)
		whole["properties"] = added
		delete(whole, "additionalProperties")
	}
	if len(required) > 0 {
		whole["required"] = required
	}
}

// resolve follows a JSON pointer within the schema. Nothing is ever fetched.
func (f *fitter) resolve(ref string) any {
	path, local := strings.CutPrefix(ref, "#/")
	path, err := url.PathUnescape(path)
	if !local || err != nil {
		return nil
	}
	at := f.root
	for step := range strings.SplitSeq(path, "/") {
		switch node := at.(type) {
		case object:
			at = node[strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")]
		case []any:
			i, err := strconv.Atoi(step)
			if err != nil || i < 0 || i >= len(node) {
				return nil
			}
			at = node[i]
		default:
			return nil
		}
	}
	return at
}

// listOf takes a single value as a list of one.
func listOf(value any) []any {
	if list, isList := value.([]any); isList || value == nil {
		return list
	}
	return []any{value}
}

// namesIn returns the texts of a list that name a property, each once.
func namesIn(list any, properties object) []string {
	names, seen := []string{}, map[string]bool{}
	for _, item := range listOf(list) {
		if name, isText := item.(string); isText && properties[name] != nil && !seen[name] {
			names, seen[name] = append(names, name), true
		}
	}
	return names
}

func anys(names []string) []any {
	list := make([]any, len(names))
	for i, name := range names {
		list[i] = name
	}
	return list
}

// encode writes what came from JSON as JSON again, without the NULs that PostgreSQL refuses.
func encode(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It came from JSON.
	encoded := bytes.TrimSpace(out.Bytes())
	if !bytes.Contains(encoded, []byte(`\u0000`)) {
		return encoded
	}
	return nulEscape.ReplaceAllFunc(encoded, func(escape []byte) []byte {
		if len(escape) > 2 {
			return nil
		}
		return escape
	})
}
