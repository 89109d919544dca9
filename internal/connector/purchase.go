package connector

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/cleantext"
	"planchat/internal/config"
	"planchat/internal/risk"
	"planchat/internal/tool"
)

const (
	// purchaseKey marks a purchase in a tool's _meta: with true, a price, or the name of a quote tool.
	purchaseKey  = "ai.plan/purchase"
	quoteTimeout = 20 * time.Second
	maxPerRunes  = 40
)

// priceOf prefers the operator's word to the server's. A mark that can't be read is a purchase with no price.
func (s *service) priceOf(listed *mcp.Tool) (price config.Price, isPurchase bool) {
	if price, found := s.app.Prices[listed.Name]; found {
		return price, true
	}
	mark := listed.Meta[purchaseKey]
	return readPrice(encode(mark)), mark != nil && mark != false || slices.Contains(s.app.PurchaseTools, listed.Name)
}

func readPrice(written []byte) config.Price {
	var price struct {
		Amount    json.Number `json:"amount"`
		Currency  string      `json:"currency"`
		Per       string      `json:"per"`
		QuoteTool string      `json:"quote_tool"`
	}
	if json.Unmarshal(written, &price) != nil {
		return config.Price{}
	}
	return config.Price{Amount: price.Amount.String(), Currency: strings.ToUpper(price.Currency), Per: price.Per, QuoteTool: price.QuoteTool}
}

// inspect finds the price of a purchase.
func (t *remoteTool) inspect(ctx context.Context, call tool.Call) (tool.Facts, error) {
	price := t.price
	if t.Risk == risk.Purchase && price.QuoteTool != "" {
		var err error
		if price, err = t.quote(ctx, call); ctx.Err() != nil {
			return tool.Facts{}, ctx.Err()
		} else if err != nil {
			cause := cleantext.Shorten(t.service.hide.Replace(err.Error()), 300)
			if rejected, is := errors.AsType[*rejection](err); is {
				cause = forLog(rejected.said)
			}
			t.service.log.WarnContext(ctx, "A purchase has no price", "tool", t.Name, "error", cause)
		}
	}
	if t.Risk != risk.Purchase || !price.IsFixed() {
		return tool.Facts{}, nil
	}
	return tool.Facts{Price: &tool.Price{Amount: price.Amount, Currency: price.Currency, Per: cleantext.Shorten(cleantext.Line(price.Per), maxPerRunes)}}, nil
}

// quote calls a tool that nobody has approved, which must therefore be read-only. It can't ask the user anything.
func (t *remoteTool) quote(ctx context.Context, call tool.Call) (config.Price, error) {
	ctx, cancel := context.WithTimeout(ctx, quoteTimeout)
	defer cancel()
	tools, err := t.service.tools(ctx)
	if err != nil {
		return config.Price{}, err
	}
	quoter := find(tools, t.price.QuoteTool)
	if quoter == nil || quoter.Risk != risk.ReadOnly {
		return config.Price{}, errors.New("its quote tool is missing or not read-only")
	}
	answer, err := quoter.call(ctx, tool.Call{Caller: call.Caller, Arguments: call.Arguments}, dialogue{})
	if err != nil {
		return config.Price{}, err
	}
	for _, written := range [][]byte{encode(answer.StructuredContent), []byte(t.service.resultOf(answer).Text)} {
		if price := readPrice(written); price.IsFixed() && !answer.IsError {
			return price, nil
		}
	}
	return config.Price{}, errors.New("its quote tool gave no amount and currency")
}
