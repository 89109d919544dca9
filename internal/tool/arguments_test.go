package tool_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"planchat/internal/tool"
)

func TestArgumentsHaveOneForm(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth) }
	for _, tc := range []struct{ written, want, wantError string }{
		{written: " ", want: "{}"},
		{written: "null", want: "{}"},
		{written: `{ "b": 1.50, "a": "\u003c" }`, want: `{"a":"<","b":1.50}`},
		{written: `{"to":"shown","to":"sent"}`, want: `{"to":"sent"}`},
		{written: `{"id":12345678901234567890}`, want: `{"id":12345678901234567890}`},
		{written: nested(64), want: nested(64)},
		{written: nested(65), wantError: "at most 64 deep"},
		{written: `{"a":"` + strings.Repeat("x", 1<<20) + `"}`, wantError: "at most 1 MiB"},
		{written: `[]`, wantError: "must be a JSON object"},
		{written: `{} {}`, wantError: "not valid JSON"},
	} {
		got, err := tool.Canonical([]byte(tc.written))
		if string(got) != tc.want || err != nil && (tc.wantError == "" || !strings.Contains(err.Error(), tc.wantError)) {
			t.Errorf("%.40s: got %s, %v; want %s%s", tc.written, got, err, tc.want, tc.wantError)
		}
	}
}

func TestOnlyAUsableSchemaRefusesArguments(t *testing.T) {
	refusing := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(refusing, []byte("false"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, tc := range []struct{ name, schema, want string }{
		{"a fit", `{"properties":{"n":{"type":"integer"}}}`, ""},
		{"a missing member", `{"required":["text"]}`, "missing property 'text'"},
		{"a reference", `{"properties":{"n":{"$ref":"#/$defs/s"}},"$defs":{"s":{"type":"string"}}}`, "at '/n': got number, want string"},
		{"a reference to itself", `{"$ref":"#"}`, ""},
		{"a reference to a file, which is not read", `{"$ref":"file://` + refusing + `"}`, ""},
		{"a broken schema", `{"type":7}`, ""},
	} {
		if got := tool.Misfit([]byte(tc.schema), []byte(`{"n":1}`)); got != tc.want {
			t.Errorf("%s: got %q, want %q", tc.name, got, tc.want)
		}
	}
}
