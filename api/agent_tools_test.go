package api

import (
	"context"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"planchat/internal/account"
	"planchat/internal/risk"
	"planchat/internal/tool"
)

type Outline struct {
	Title    string           `json:"title"`
	Children []Outline        `json:"children,omitempty"`
	Owners   map[string]Named `json:"owners,omitempty"`
}

type Named struct {
	Name string `json:"name"`
}

type outlineInput struct {
	Slug   string   `path:"slug"`
	Tags   []string `query:"tags"`
	Depth  int      `query:"depth"`
	Cookie string   `header:"Cookie"`
	Body   Outline
}

func declare[I any](op operation) agentOperation {
	var s Server
	s.mountOperations(chi.NewRouter())
	op.ID, op.Method, op.Risk, op.ForAgents = "outline_save", put, risk.Mutating, true
	register(&s, op, func(context.Context, account.Caller, *I) (*nothing, error) { return nil, nil })
	return s.agentOperations[len(s.agentOperations)-1]
}

func TestANewOperationBecomesAToolByItsDeclarationAlone(t *testing.T) {
	op := declare[outlineInput](operation{Path: "/outlines/{slug}", Access: signedIn})
	for arguments, fits := range map[string]bool{
		`{"slug":"a","title":"A","children":[{"title":"B"}],"owners":{"x":{"name":"Ada"}}}`: true,
		`{"slug":"a","title":"A","owners":{"x":{"name":1}}}`:                                false,
		`{"slug":"a"}`:                          false,
		`{"title":"A"}`:                         false,
		`{"slug":"a","title":"A","Cookie":"x"}`: false,
	} {
		if misfit := tool.Misfit(op.schema, json.RawMessage(arguments)); (misfit == "") != fits {
			t.Errorf("%s: the misfit is %q, for the schema %s", arguments, misfit, op.schema)
		}
	}

	request, err := op.request(t.Context(), tool.Call{Arguments: json.RawMessage(`{"slug":"a/b?c","tags":["x","y z"],"depth":2,"title":"A"}`)})
	if err != nil {
		t.Fatal(err)
	}
	content, _ := io.ReadAll(request.Body)
	if got, want := request.Method+" "+request.URL.String()+" "+string(content), `PUT /outlines/a%2Fb%3Fc?depth=2&tags=x%2Cy+z {"title":"A"}`; got != want {
		t.Errorf("the request is %s, want %s", got, want)
	}
}

func TestAnOperationThatCannotBeAToolStopsTheStart(t *testing.T) {
	for name, start := range map[string]func(){
		"for admins":         func() { declare[nothing](operation{Path: "/outlines", Access: admins}) },
		"a list as its body": func() { declare[body[[]Named]](operation{Path: "/outlines", Access: signedIn}) },
		"one name twice": func() {
			declare[struct {
				Name string `path:"name"`
				Body Named
			}](operation{Path: "/outlines/{name}", Access: signedIn})
		},
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if cause, _ := recover().(string); !strings.Contains(cause, "can't be for agents") {
					t.Errorf("the start ended with %q", cause)
				}
			}()
			start()
		})
	}
}
