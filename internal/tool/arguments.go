package tool

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"planchat/internal/cleantext"
	"planchat/internal/problem"
)

const (
	maxArgumentBytes = 1 << 20
	maxArgumentDepth = 64
)

// Invalid is a mistake in a call's arguments, in words that let the model correct it.
func Invalid(format string, args ...any) error {
	return problem.New(problem.Invalid, "arguments_invalid", format, args...)
}

// Canonical returns a JSON object in the one form that is shown, hashed and sent: keys sorted and each once,
// numbers as they were written. No text at all is the empty object.
func Canonical(text []byte) (json.RawMessage, error) {
	if len(text) > maxArgumentBytes {
		return nil, Invalid("The arguments can have at most %d MiB.", maxArgumentBytes>>20)
	}
	if text = bytes.TrimSpace(text); len(text) == 0 || string(text) == "null" {
		return json.RawMessage("{}"), nil
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil, Invalid("The arguments are not valid JSON: %v.", err)
	}
	if _, isObject := value.(map[string]any); !isObject {
		return nil, Invalid("The arguments must be a JSON object.")
	}
	if depthOf(value) > maxArgumentDepth {
		return nil, Invalid("The arguments can be nested at most %d deep.", maxArgumentDepth)
	}
	return Encode(value), nil
}

// Encode writes plain data as compact JSON, without the escapes that only HTML needs.
func Encode(value any) json.RawMessage {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSpace(text.Bytes())
}

func depthOf(value any) (depth int) {
	switch container := value.(type) {
	case map[string]any:
		for _, member := range container {
			depth = max(depth, depthOf(member))
		}
	case []any:
		for _, item := range container {
			depth = max(depth, depthOf(item))
		}
	default:
		return 0
	}
	return depth + 1
}

// Misfit says in one line how a value fails a JSON Schema, or returns "" if it fits.
// A schema that can't be used lets everything pass: its author still checks what arrives.
func Misfit(schema, value json.RawMessage) string {
	const name = "tool:///schema"
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // The default would read the files that a $ref names.
	if err != nil || compiler.AddResource(name, document) != nil {
		return ""
	}
	compiled, err := compiler.Compile(name)
	if err != nil {
		return ""
	}
	var instance any
	if err := json.Unmarshal(value, &instance); err != nil {
		return err.Error()
	}
	misfit, ok := errors.AsType[*jsonschema.ValidationError](compiled.Validate(instance))
	if !ok || strings.Contains(misfit.Error(), "causing reference cycle") {
		return ""
	}
	_, causes, _ := strings.Cut(misfit.Error(), "\n")
	return cleantext.Shorten(cleantext.Line(strings.NewReplacer("- at '': ", "", "- at ", "at ", "\n", "; ").Replace(causes)), 1000)
}

// Decode reads a call's arguments, which the gate has checked against the tool's schema.
func Decode[T any](call Call) (arguments T, err error) {
	if err := json.Unmarshal(call.Arguments, &arguments); err != nil {
		return arguments, Invalid("The arguments can't be read: %v.", err)
	}
	return arguments, nil
}

// Lines writes a list as one JSON value on each line, so that any piece of it can be read.
func Lines[T any](items []T, show func(T) any) string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = string(Encode(show(item)))
	}
	return strings.Join(lines, "\n")
}
