package main

import (
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/config"
	"planchat/internal/mcpmock"
	"planchat/internal/scripted"
)

var workspaceStop = stop{
	label:  config.Translated{En: "Projects and assistants", De: "Projekte und Assistenten"},
	prompt: config.Translated{En: "Set up a project and an assistant for our servers.", De: "Richte ein Projekt und einen Assistenten für unsere Server ein."},
	reply:  play(setUpWorkspace, telling("workspace")),
}

func setUpWorkspace(s scene) scripted.Reply {
	use := func(tool, noun string, arguments object) string {
		for _, field := range []string{"name", "description", "prompt"} {
			arguments[field] = s.text(noun+"-"+field, nil)
		}
		return asJSON(object{"service": "chat", "tool": tool, "arguments": arguments, "reason": s.text("why-workspace", nil)})
	}
	return scripted.Call("call_tool", use("project_create", "project", object{})).Call("call_tool", use("assistant_create", "assistant", object{"avatar": "🧑‍💻"}))
}

// addStatusPrompt gives the palette an MCP prompt that the script has an answer to.
func addStatusPrompt(service *mcpmock.Server) {
	service.AddPrompt(&mcp.Prompt{Name: "status", Title: "Server status", Description: "Load and disk use of all servers"}, "How are our servers doing?")
}
