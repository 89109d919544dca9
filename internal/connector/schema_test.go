package connector

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"pgregory.net/rapid"
)

func parse(t *testing.T, text string) (value any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestAnOddSchemaIsMadeFitForProviders(t *testing.T) {
	const empty = `{"type":"object","properties":{}}`
	with := func(a string) string { return `{"type":"object","properties":{"a":` + a + `}}` }
	plain := `{"type":"object","additionalProperties":false,"required":["a"],"properties":{"a":{"type":"string","enum":["x"],"description":"<A>"}}}`
	for _, tc := range []struct{ name, given, want string }{
		{"a plain one stays", plain, plain},
		{"none", `null`, empty},
		{"not a schema", `[1]`, empty},
		{"not an object", `{"type":"string","enum":["a"]}`, empty},
		{"no properties", `{"type":"object","$schema":"x","properties":null,"required":["gone"]}`, empty},
		{"a reference", `{"properties":{"a":{"$ref":"#/$defs/a~1b","title":"Own"}},"$defs":{"a/b":{"type":"string","title":"T"}}}`, with(`{"type":"string","title":"Own"}`)},
		{"a reference at the top", `{"$ref":"#/definitions/T","definitions":{"T":` + plain + `}}`, plain},
		{"a recursive reference", `{"properties":{"a":{"$ref":"#/$defs/n"}},"$defs":{"n":{"type":"array","items":{"$ref":"#/$defs/n"}}}}`, with(`{"type":"array","items":{}}`)},
		{"a remote reference", with(`{"$ref":"https://example.com/s.json"}`), with(`{}`)},
		{"a list without items", with(`{"type":"array"}`), with(`{"type":"array","items":{}}`)},
		{"a tuple", with(`{"type":"array","prefixItems":[{"type":"string"}],"items":{"type":"number"}}`), with(`{"type":"array","items":{}}`)},
		{"values of the wrong kind", with(`{"type":"text","required":true,"minLength":-1,"description":5,"enum":[],"exclusiveMinimum":true}`), with(`{}`)},
		{"true as a schema", with(`true`), with(`{}`)},
		{"nullable", with(`{"type":"string","nullable":true,"pattern":"(?=a)"}`), with(`{"type":["string","null"]}`)},
		{"NUL", with(`{"title":"a\u0000b\\u0000"}`), with(`{"title":"ab\\u0000"}`)},
		{"keywords as names", `{"properties":{"$ref":{"type":"string"}}}`, `{"type":"object","properties":{"$ref":{"type":"string"}}}`},
		{
			"alternatives at the top", `{"oneOf":[{"properties":{"a":{"const":1}},"required":["a"]},{"properties":{"a":{"const":2}}}]}`,
			with(`{"anyOf":[{"const":1},{"const":2}]}`),
		},
		{
			"parts", `{"allOf":[{"properties":{"a":{}},"required":["a"]},{"properties":{"b":{}}}],"required":["b"]}`,
			`{"type":"object","properties":{"a":{},"b":{}},"required":["b","a"]}`,
		},
	} {
		if got, want := fitSchema(parse(t, tc.given)), encode(parse(t, tc.want)); string(got) != string(want) {
			t.Errorf("%s:\n got %s\nwant %s", tc.name, got, want)
		}
	}
}

func TestReferencesThatFanOutAreCutShort(t *testing.T) {
	var definitions []string
	for i := range 60 {
		definitions = append(definitions, fmt.Sprintf(`"%d":{"properties":{"l":{"$ref":"#/$defs/%[2]d"},"r":{"$ref":"#/$defs/%[2]d"}}}`, i, i+1))
	}
	got := fitSchema(parse(t, `{"$ref":"#/$defs/0","$defs":{`+strings.Join(definitions, ",")+`}}`))
	if len(got) > maxSchemaBytes || !strings.HasPrefix(string(got), `{"properties":{"l":{"properties"`) {
		t.Errorf("got %d bytes: %.100s", len(got), got)
	}
}

func TestAnythingBecomesAValidSchemaOfAnObject(t *testing.T) {
	keys := rapid.SampledFrom([]string{"type", "properties", "items", "required", "$ref", "anyOf", "oneOf", "allOf", "enum", "additionalProperties", "pattern", "minItems", "a"})
	leaves := rapid.SampledFrom([]any{nil, true, 1.5, 2.0, "a", "array", "object", "#", "#/a", "#/allOf/0", "("})
	var nested func(depth int) *rapid.Generator[any]
	nested = func(depth int) *rapid.Generator[any] {
		if depth == 0 {
			return leaves
		}
		inner := nested(depth - 1)
		return rapid.OneOf(rapid.MapOfN(keys, inner, 1, 5).AsAny(), rapid.SliceOfN(inner, 0, 3).AsAny(), leaves)
	}
	for seed := range 500 {
		fitted := fitSchema(rapid.MapOfN(keys, nested(4), 2, 8).Example(seed))
		var schema jsonschema.Schema
		err := json.Unmarshal(fitted, &schema)
		if err == nil {
			_, err = schema.Resolve(nil)
		}
		if err != nil || schema.Type != "object" || schema.Properties == nil || schema.AnyOf != nil {
			t.Fatalf("seed %d gives %s: %v", seed, fitted, err)
		}
	}
}
