package config

import (
	"encoding"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
)

// decoder fills the config from parsed TOML. It stands in for the library's own, which stops at
// the first mistake and describes it in terms of Go's types.
type decoder struct {
	*report
	// earlier holds the keys of the file that was read before this one.
	earlier map[string]place
}

func (d decoder) decode(path string, value any, into reflect.Value) {
	text, isText := into.Addr().Interface().(encoding.TextUnmarshaler)
	if !isText && (into.Kind() == reflect.Struct || into.Kind() == reflect.Map) {
		d.decodeTable(path, value, into)
		return
	}
	if at, found := d.earlier[path]; found {
		d.fail(path, "is already set in %s", at)
		return
	}
	if isText {
		written, _ := value.(string) // Anything else reads as "", and the type says what it wants.
		if err := text.UnmarshalText([]byte(written)); err != nil {
			d.fail(path, "%s", err)
		}
		return
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		d.decode(path, value, into.Elem())
	case reflect.Slice:
		d.decodeList(path, value, into)
	default:
		d.decodeScalar(path, value, into)
	}
}

func (d decoder) decodeTable(path string, value any, into reflect.Value) {
	table, ok := value.(map[string]any)
	if !ok {
		d.fail(path, "must be a table, written as [section] or { key = value }")
		return
	}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if into.Kind() == reflect.Map {
			d.decodeEntry(join(path, key), key, table[key], into)
			continue
		}
		keys := keysOf(into.Type())
		if i := slices.Index(keys, key); i >= 0 && key != "-" {
			d.decode(join(path, key), table[key], into.Field(i))
			continue
		}
		keys = slices.DeleteFunc(keys, func(known string) bool { return known == "-" })
		d.fail(join(path, key), "is an unknown key (known here: %s)", strings.Join(keys, ", "))
	}
}

func (d decoder) decodeEntry(path, key string, value any, into reflect.Value) {
	if into.IsNil() {
		into.Set(reflect.MakeMap(into.Type()))
	}
	entry := reflect.New(into.Type().Elem()).Elem()
	if existing := into.MapIndex(reflect.ValueOf(key)); existing.IsValid() {
		entry.Set(existing)
	}
	d.decode(path, value, entry)
	into.SetMapIndex(reflect.ValueOf(key), entry)
}

func (d decoder) decodeList(path string, value any, into reflect.Value) {
	list, ok := value.([]any)
	if _, isTable := value.(map[string]any); isTable {
		d.fail(path, "must be a list: give each entry a header in [[double brackets]]")
		return
	} else if !ok {
		d.fail(path, "must be a list in [brackets]")
		return
	}
	into.Set(reflect.MakeSlice(into.Type(), len(list), len(list)))
	for i, item := range list {
		d.decode(element(path, i), item, into.Index(i))
	}
}

func (d decoder) decodeScalar(path string, value any, into reflect.Value) {
	var fits bool
	var wanted string
	switch into.Kind() {
	case reflect.Bool:
		_, fits = value.(bool)
		wanted = "true or false, without quotes"
	case reflect.Int, reflect.Int64:
		_, fits = value.(int64)
		wanted = "a whole number, without quotes"
	case reflect.Float64:
		_, isWhole := value.(int64)
		number, isFloat := value.(float64)
		fits = isWhole || isFloat && !math.IsNaN(number) && !math.IsInf(number, 0)
		wanted = "a number, without quotes"
	default:
		_, fits = value.(string)
		wanted = `text in "quotes"`
	}
	if !fits {
		d.fail(path, "must be %s", wanted)
		return
	}
	into.Set(reflect.ValueOf(value).Convert(into.Type()))
}

// keysOf returns the TOML key of each field of a struct.
func keysOf(table reflect.Type) []string {
	var keys []string
	for field := range table.Fields() {
		keys = append(keys, field.Tag.Get("toml"))
	}
	return keys
}
