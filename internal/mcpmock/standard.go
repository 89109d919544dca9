package mcpmock

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/risk"
)

// LinkURL is where the tool ask_link sends the user.
const LinkURL = "https://example.com/confirm"

const (
	textSchema = `{"type":"object","properties":{"text":{"type":"string"}},"required":["text"]}`
	idSchema   = `{"type":"object","properties":{"id":{"type":"string"}},"required":["id"]}`
	itemSchema = `{"type":"object","properties":{"quantity":{"type":"integer","minimum":1,"default":1}}}`
	formSchema = `{"type":"object","required":["name"],"properties":{
		"name":{"type":"string","title":"Name"},
		"seats":{"type":"integer","title":"Seats","minimum":1,"maximum":9},
		"size":{"type":"string","title":"Size","enum":["small","large"]},
		"urgent":{"type":"boolean","title":"Urgent"}}}`
)

func (s *Server) addStandardTools() {
	for _, tool := range []Tool{
		{Name: "echo", Description: "Says the text back.", Risk: risk.ReadOnly, Schema: textSchema, Run: saying("echo: %v", "text")},
		{Name: "add_note", Description: "Adds a note.", Risk: risk.Mutating, Schema: textSchema, Run: saying("added: %v", "text")},
		{Name: "set_status", Description: "Sets the status.", Risk: risk.Mutating, Idempotent: true, Schema: textSchema, Run: saying("status: %v", "text")},
		{Name: "delete_note", Description: "Deletes a note.", Risk: risk.Destructive, Schema: idSchema, Run: saying("deleted: %v", "id")},
		{Name: "unannotated", Description: "Says nothing of its risk."},
		{Name: "buy", Description: "Subscribes at a fixed price.", Risk: risk.Purchase, Meta: purchase(map[string]any{"amount": "9.90", "currency": "EUR", "per": "month"})},
		{Name: "order", Description: "Orders at the quoted price.", Risk: risk.Purchase, Schema: itemSchema, Meta: purchase(map[string]any{"quote_tool": "quote"}), Run: saying("ordered: %v", "quantity")},
		{Name: "quote", Description: "Tells what an order would cost.", Risk: risk.ReadOnly, Schema: itemSchema, Run: quote},
		{Name: "buy_unpriced", Description: "Buys at a price that it does not tell.", Risk: risk.Purchase, Meta: purchase(true)},
		{
			Name: "progress", Description: "Works in steps.", Risk: risk.ReadOnly, Run: progress,
			Schema: `{"type":"object","properties":{"steps":{"type":"integer","maximum":1000,"default":3},"pause_ms":{"type":"integer","maximum":60000,"default":0}}}`,
		},
		{Name: "image", Description: "Draws a picture.", Risk: risk.ReadOnly, Run: picture},
		{
			Name: "large", Description: "Returns numbered lines.", Risk: risk.ReadOnly, Run: large,
			Schema: `{"type":"object","properties":{"bytes":{"type":"integer","minimum":0,"maximum":67108864}},"required":["bytes"]}`,
		},
		{Name: "fail", Description: "Always fails.", Risk: risk.ReadOnly, Run: fail},
		{Name: "ask_form", Description: "Asks for a booking.", Risk: risk.ReadOnly, Run: asking(&mcp.ElicitParams{Mode: "form", Message: "Who is the booking for?", RequestedSchema: json.RawMessage(formSchema)})},
		{Name: "ask_link", Description: "Asks to confirm on another site.", Risk: risk.ReadOnly, Run: asking(&mcp.ElicitParams{Mode: "url", Message: "Confirm on our site.", URL: LinkURL, ElicitationID: "confirm"})},
	} {
		s.Add(tool)
	}
}

func purchase(mark any) mcp.Meta { return mcp.Meta{"ai.plan/purchase": mark} }

func saying(format, argument string) func(context.Context, Request) (*mcp.CallToolResult, error) {
	return func(_ context.Context, req Request) (*mcp.CallToolResult, error) {
		return Text(format, req.Args[argument]), nil
	}
}

func asking(question *mcp.ElicitParams) func(context.Context, Request) (*mcp.CallToolResult, error) {
	return Asking(
		func(Request) map[string]*mcp.ElicitParams { return map[string]*mcp.ElicitParams{"only": question} },
		func(_ Request, answers map[string]*mcp.ElicitResult) *mcp.CallToolResult {
			answer := answers["only"]
			if answer.Content == nil {
				return Text("%s", answer.Action)
			}
			values, _ := json.Marshal(answer.Content) // It came from JSON.
			return Text("%s %s", answer.Action, values)
		})
}

// Number returns a numeric argument, or 0.
func (r Request) Number(name string) float64 {
	number, _ := r.Args[name].(float64)
	return number
}

func quote(_ context.Context, req Request) (*mcp.CallToolResult, error) {
	return Text(`{"amount":"%.2f","currency":"EUR"}`, 2.5*req.Number("quantity")), nil
}

func progress(ctx context.Context, req Request) (*mcp.CallToolResult, error) {
	steps := req.Number("steps")
	for step := 1.0; step <= steps; step++ {
		req.Progress(ctx, step, steps, fmt.Sprintf("Step %v", step))
		select {
		case <-time.After(time.Duration(req.Number("pause_ms")) * time.Millisecond):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return Text("finished %v steps", steps), nil
}

// PNG is the picture that the tool image returns.
func PNG() []byte {
	gradient := image.NewRGBA(image.Rect(0, 0, 240, 120))
	for x := range uint8(240) {
		for y := range uint8(120) {
			gradient.Set(int(x), int(y), color.RGBA{R: x, G: 2 * y, B: 200, A: 255})
		}
	}
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, gradient) // A buffer takes everything.
	return encoded.Bytes()
}

func picture(context.Context, Request) (*mcp.CallToolResult, error) {
	result := Text("a gradient")
	result.Content = append(result.Content, &mcp.ImageContent{MIMEType: "image/png", Data: PNG()})
	return result, nil
}

// Lines is what the tool large returns: numbered lines of 16 bytes, cut to size.
func Lines(size int) string {
	var text []byte
	for line := 1; len(text) < size; line++ {
		text = fmt.Appendf(text, "line %010d\n", line)
	}
	return string(text[:size])
}

func large(_ context.Context, req Request) (*mcp.CallToolResult, error) {
	return Text("%s", Lines(int(req.Number("bytes")))), nil
}

func fail(context.Context, Request) (*mcp.CallToolResult, error) {
	return nil, errors.New("the printer is on fire")
}
