package api

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"planchat/internal/tool"
)

// parametersOf leaves out headers and cookies, which are no agent's to set.
func parametersOf(op *huma.Operation) []*huma.Param {
	return slices.DeleteFunc(slices.Clone(op.Parameters), func(p *huma.Param) bool { return p.In != "path" && p.In != "query" })
}

// argumentSchema joins an operation's parameters and body into one object. It panics at the start on one that can't be a tool.
func argumentSchema(op *huma.Operation, schemas huma.Registry) json.RawMessage {
	all := huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{}, AdditionalProperties: false}
	if op.RequestBody != nil {
		content := op.RequestBody.Content["application/json"]
		if content == nil || inlined(content.Schema, schemas, nil).Properties == nil {
			panic("operation " + op.OperationID + " can't be for agents: its body must be a JSON object with named members")
		}
		body := inlined(content.Schema, schemas, nil)
		all.Properties, all.Required = body.Properties, slices.Clone(body.Required)
	}
	for _, parameter := range parametersOf(op) {
		if all.Properties[parameter.Name] != nil {
			panic("operation " + op.OperationID + " can't be for agents: it has " + parameter.Name + " in its URL and in its body")
		}
		schema := inlined(parameter.Schema, schemas, nil)
		schema.Description = cmp.Or(parameter.Description, schema.Description, describeID(op.Path, parameter.Name))
		if all.Properties[parameter.Name] = schema; parameter.Required {
			all.Required = append(all.Required, parameter.Name)
		}
	}
	// huma would leave out empty properties, which some providers insist on.
	return tool.Encode(map[string]any{
		"type": all.Type, "properties": all.Properties, "required": append([]string{}, all.Required...), "additionalProperties": false,
	})
}

// describeID says what an id in a path stands for, since a model sees no path.
func describeID(route, name string) string {
	before, _, inPath := strings.Cut(route, "/{"+name+"}")
	if !inPath || name != "id" && !strings.HasSuffix(name, "_id") {
		return ""
	}
	return "The id of one of the " + strings.ReplaceAll(path.Base(before), "-", " ") + "."
}

// inlined copies a schema with no references, which many clients can't follow. Where it contains itself, any value goes.
func inlined(schema *huma.Schema, schemas huma.Registry, within []string) *huma.Schema {
	if slices.Contains(within, schema.Ref) {
		return &huma.Schema{}
	}
	plain := *schema
	if schema.Ref != "" {
		plain, within = *schemas.SchemaFromRef(schema.Ref), append(within, schema.Ref)
		plain.Description = cmp.Or(schema.Description, plain.Description)
	}
	inline := func(part *huma.Schema) *huma.Schema { return inlined(part, schemas, within) }
	if plain.Type == huma.TypeInteger || plain.Type == huma.TypeNumber {
		plain.Format = "" // int64 and double are OpenAPI's, and strict clients refuse them.
	}
	if plain.Items != nil {
		plain.Items = inline(plain.Items)
	}
	if values, isSchema := plain.AdditionalProperties.(*huma.Schema); isSchema {
		plain.AdditionalProperties = inline(values)
	}
	if members := plain.Properties; members != nil {
		plain.Properties = make(map[string]*huma.Schema, len(members))
		for name, member := range members {
			plain.Properties[name] = inline(member)
		}
	}
	for _, choices := range []*[]*huma.Schema{&plain.OneOf, &plain.AnyOf, &plain.AllOf} {
		*choices = slices.Clone(*choices)
		for i, choice := range *choices {
			(*choices)[i] = inline(choice)
		}
	}
	return &plain
}
