package workbench

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"planchat/internal/agenttype"
	"planchat/internal/file"
	"planchat/internal/gate"
	"planchat/internal/risk"
	"planchat/internal/sheet"
	"planchat/internal/tool"
	"planchat/internal/toolbox"
)

// ToolNames are those of all the sheet tools.
var ToolNames = []string{
	"sheet_describe", "sheet_read", "sheet_write", "sheet_columns", "sheet_sheets", "sheet_sort", "sheet_filter",
	"sheet_remove_duplicates", "sheet_clean", "sheet_fill", "sheet_undo", "sheet_download",
}

// The pieces of the schemas. What all tools share is explained once, by sheet_describe.
const (
	text     = `{"type":"string"}`
	texts    = `{"type":"array","items":{"type":"string"},"maxItems":1000}`
	flag     = `{"type":"boolean"}`
	rowIndex = `{"type":"integer","minimum":1,"maximum":1048576}`
	scalars  = `{"type":"string"},{"type":"number"},{"type":"boolean"}`
	value    = `{"anyOf":[` + scalars + `,{"type":"null"}]}`

	inFile   = `"file":` + text
	inSheet  = inFile + `,"sheet":` + text
	inTable  = inSheet + `,"header_row":` + rowIndex + `,"last_row":` + rowIndex
	spelling = `"decimal":{"type":"string","enum":[".",","]},"date_order":{"type":"string","enum":["dmy","mdy"]}`
)

var where = `"where":{"type":"array","maxItems":20,"items":` + object(`"column":`+text+`,"is":{"type":"string","enum":`+string(tool.Encode(sheet.Tests))+`},`+
	`"value":{"anyOf":[`+scalars+`,{"type":"array","items":{"anyOf":[`+scalars+`]}}]}`, "column", "is") + `},` + spelling

func object(properties string, required ...string) string {
	if len(required) > 0 {
		return strings.TrimSuffix(object(properties), "}") + `,"required":` + string(tool.Encode(required)) + `}`
	}
	return `{"type":"object","properties":{` + properties + `},"additionalProperties":false}`
}

func oneOf(words ...string) string {
	return `{"type":"string","enum":` + string(tool.Encode(words)) + `}`
}

// Tools are offered only in a conversation that has a spreadsheet.
func (b *Bench) Tools(agents *agenttype.Catalog) []toolbox.Builtin {
	download := b.tool("sheet_download", "name", b.download,
		"Give the user the workbook with all edits, as a file. Call it once when you are done: they see no edit before that. csv and tsv hold one sheet.",
		object(inSheet+`,"format":`+oneOf("xlsx", "csv", "tsv")+`,"name":`+text))
	// A run hands on the workbook by itself.
	download.For = func(agent agenttype.Type, definition tool.Definition) (tool.Definition, bool) {
		return definition, agent.Name != agenttype.Pipeline
	}
	return []toolbox.Builtin{
		b.tool("sheet_describe", "sheet", looking(b, describe),
			"Show a spreadsheet's sheets, and what each column holds. Start here. In all sheet tools: file is a handle, needed only if there are several; "+
				"sheet defaults to the first; a column is its heading or letter; header_row and last_row correct where the records are. "+
				"Edits go to a working copy, in the order of your calls. If a date or number is ambiguous, don't guess: find out, then pass date_order or decimal.",
			object(inTable)),
		b.tool("sheet_read", "range", looking(b, read),
			"Read the records that meet all conditions, and count them; or read a range such as A1:D20. Dates are written 2024-01-31.",
			object(inTable+`,"range":`+text+`,"columns":`+texts+`,`+where+`,"from_row":`+rowIndex+`,"limit":{"type":"integer","minimum":1,"maximum":1000},"formulas":`+flag)),
		b.tool("sheet_write", "column", editing(b, write),
			"Write values (a list of rows) from the cell start on, or one value into a column's records that meet all conditions; a new column is added. "+
				"null clears, and 2024-01-31 is a date. Other text stays text, unless formulas is true and it begins with =. "+
				"Write a column's formula for the first record's row, with English functions and commas: it is copied down. number_format is like #,##0.00.",
			object(inTable+`,"start":`+text+`,"values":{"type":"array","items":{"type":"array","items":`+value+`}},"column":`+text+`,"value":`+value+`,`+
				where+`,"formulas":`+flag+`,"number_format":`+text)),
		b.tool("sheet_columns", "sheet", editing(b, changeColumns), "Add columns (at the end, or before one), remove columns, or rename them to new_names.",
			object(inTable+`,"action":`+oneOf("add", "remove", "rename")+`,"columns":`+texts+`,"new_names":`+texts+`,"before":`+text, "action", "columns")),
		b.tool("sheet_sheets", "sheet", editing(b, changeSheets), "Add, remove or rename a sheet.",
			object(inSheet+`,"action":`+oneOf("add", "remove", "rename")+`,"new_name":`+text, "action", "sheet")),
		b.tool("sheet_sort", "sheet", editing(b, sortRows), "Sort the records.",
			object(inTable+`,"by":{"type":"array","minItems":1,"maxItems":20,"items":`+object(`"column":`+text+`,"descending":`+flag, "column")+`},`+spelling, "by")),
		b.tool("sheet_filter", "sheet", editing(b, filter), "Keep only, or remove, the records that meet all conditions; or remove rows by their numbers.",
			object(inTable+`,"action":`+oneOf("keep", "remove")+`,`+where+`,"rows":{"type":"array","items":`+rowIndex+`}`, "action")),
		b.tool("sheet_remove_duplicates", "sheet", editing(b, removeDuplicates),
			"Remove records that repeat another in some columns, or in all. Case and spacing count only if exact.",
			object(inTable+`,"columns":`+texts+`,"keep":`+oneOf("first", "last")+`,"exact":`+flag)),
		b.tool("sheet_clean", "sheet", editing(b, clean),
			"In some columns, or in all: trim spaces, change case, replace find (a Go regular expression if regex), or convert values.",
			object(inTable+`,"action":`+oneOf("trim", "upper", "lower", "title", "replace", "to_number", "to_date", "to_text")+`,"columns":`+texts+
				`,"find":`+text+`,"replacement":`+text+`,"regex":`+flag+`,`+spelling, "action")),
		b.tool("sheet_fill", "column", func(ctx context.Context, call tool.Call) (tool.Result, error) { return b.fill(ctx, call, agents) },
			"Fill a column, new or not, by asking a model about each record that meets all conditions, however many there are. Use it to classify, extract or translate. "+
				"That model sees only instruction and the columns in from, so put all it needs there. After a failure, the same call goes on where it stopped.",
			object(inTable+`,"column":`+text+`,"instruction":{"type":"string","minLength":1,"maxLength":20000},"from":`+texts+`,"type":`+oneOf("text", "number", "date", "boolean")+
				`,"choices":`+texts+`,`+where, "column", "instruction")),
		b.tool("sheet_undo", "", b.undo, "Take back the last edit, or all.", object(inFile+`,"all":`+flag)),
		download,
	}
}

func (b *Bench) tool(name, subject string, run gate.Run, description, schema string) toolbox.Builtin {
	definition := tool.Definition{Name: name, Description: description, Schema: json.RawMessage(schema), Risk: risk.Mutating, Idempotent: true}
	if name == "sheet_describe" || name == "sheet_read" {
		definition.Risk = risk.ReadOnly
	}
	inTurn := func(ctx context.Context, call tool.Call) (tool.Result, error) {
		if result, err := b.resultOf(ctx, call.ID); err != nil || result != "" {
			return tool.Result{Text: result}, err
		}
		if err := b.awaitTurn(ctx, call); err != nil {
			return tool.Result{}, err
		}
		return run(ctx, call)
	}
	return toolbox.Builtin{
		Tool: gate.NewTool(definition, inTurn, gate.Contained), Subject: subject,
		When: func(caller tool.Caller) bool { return slices.Contains(caller.FileKinds, string(file.Spreadsheet)) },
	}
}

// arguments keeps numbers as they are written, so that a long id loses no digit.
func arguments[T any](call tool.Call) (in T, err error) {
	decoder := json.NewDecoder(strings.NewReader(string(call.Arguments)))
	decoder.UseNumber()
	if err := decoder.Decode(&in); err != nil {
		return in, tool.Invalid("The arguments can't be read: %v.", err)
	}
	return in, nil
}

// looking makes a tool that changes nothing. room is how many bytes its result may have.
func looking[T any](b *Bench, look func(d *desk, in T, room int) (string, error)) gate.Run {
	return func(ctx context.Context, call tool.Call) (result tool.Result, err error) {
		in, err := arguments[T](call)
		if err != nil {
			return result, err
		}
		err = b.open(ctx, call, func(d *desk) (err error) {
			result.Text, err = look(d, in, call.ResultLimit)
			return err
		})
		return result, err
	}
}

func editing[T any](b *Bench, change func(*desk, T) (string, error)) gate.Run {
	return func(ctx context.Context, call tool.Call) (result tool.Result, err error) {
		in, err := arguments[T](call)
		if err == nil {
			result.Text, err = b.edit(ctx, call, func(d *desk) (string, error) { return change(d, in) })
		}
		return result, err
	}
}
