package config

import (
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

const examplePath = "../../config.example.toml"

func TestTheExampleShowsTheDefaults(t *testing.T) {
	cleanEnvironment(t)
	got, err := Load(Options{Path: examplePath})
	if err != nil {
		t.Fatal(err)
	}
	want := Default()
	want.Server.DataDir = got.Server.DataDir
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the example gives\n%+v\nwant the defaults\n%+v", got, want)
	}
}

func TestTheExampleDocumentsEveryKeyWithAValueThatWorks(t *testing.T) {
	example, err := os.ReadFile(examplePath)
	if err != nil {
		t.Fatal(err)
	}
	text := regexp.MustCompile(`(?m)^# (\[|[a-z0-9_]+ = )`).ReplaceAllString(string(example), "$1")
	if _, err := load(t, strings.Replace(text, "logo.svg", "config.toml", 1), ""); err != nil {
		t.Fatalf("with every example switched on: %v", err)
	}

	documented := map[string]bool{}
	for path := range locate(examplePath, text) {
		documented[regexp.MustCompile(`\[\d+\]`).ReplaceAllString(path, "")] = true
	}
	for _, key := range allKeys("", reflect.TypeFor[Config]()) {
		if !documented[key] {
			t.Errorf("config.example.toml lacks %s", key)
		}
	}
}

func allKeys(path string, table reflect.Type) (keys []string) {
	if table.Kind() == reflect.Slice {
		table = table.Elem()
	}
	if table.Kind() != reflect.Struct {
		return nil
	}
	for i, key := range keysOf(table) {
		if key != "" && key != "-" {
			keys = append(append(keys, join(path, key)), allKeys(join(path, key), table.Field(i).Type)...)
		}
	}
	return keys
}
