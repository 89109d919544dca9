// Package agenttype says what kinds of agent there are, and what each knows and may do. Package subnet reads them from files.
package agenttype

import "slices"

// Assistant names the type that users talk to. Every catalog has it.
const Assistant = "assistant"

// Pipeline names the type that does the steps of a transform agent's run. Every catalog has it.
const Pipeline = "pipeline"

// All stands for every name in a list.
const All = "*"

// ReadResult names the tool that reads on in a result that was cut.
const ReadResult = "read_result"

// These name the tools that read and search the conversation's attachments.
const (
	ReadAttachment   = "read_attachment"
	SearchAttachment = "search_attachment"
)

// Type is one kind of agent.
type Type struct {
	Name string
	// Description tells an agent that may spawn this type what it is good for.
	Description string
	Prompt      string
	// Model is a provider's name, a slash and a model's id. Empty leaves the choice to the conversation.
	Model string
	// Tools are the names of built-in tools, or [All].
	Tools []string
	// Skills and Spawns are the names of skills and of types, each written out.
	Skills, Spawns []string
	MaxSteps       int
	// TokenBudget is what one turn may use, its workers included.
	TokenBudget int64
}

// Allows reports whether the type has a built-in tool. Any result can be cut or be a file, so the tools that read those come with any other.
func (t Type) Allows(toolName string) bool {
	return slices.Contains(t.Tools, All) || slices.Contains(t.Tools, toolName) ||
		len(t.Tools) > 0 && slices.Contains([]string{ReadResult, ReadAttachment, SearchAttachment}, toolName)
}

// Catalog is the types and skills of an installation. It never changes, so it is safe to share.
type Catalog struct {
	types  []Type
	skills map[string]Skill
}

// NewCatalog returns a catalog of types that name only each other and the given skills, which are keyed by name.
func NewCatalog(types []Type, skills map[string]Skill) *Catalog {
	return &Catalog{types, skills}
}

// Type finds a type by its name.
func (c *Catalog) Type(name string) (Type, bool) {
	i := slices.IndexFunc(c.types, func(t Type) bool { return t.Name == name })
	if i < 0 {
		return Type{}, false
	}
	return c.types[i], true
}

// Types returns all types, in the order in which they were defined.
func (c *Catalog) Types() []Type { return slices.Clone(c.types) }
