package mcpserver

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"planchat/internal/account"
	"planchat/internal/risk"
	"planchat/internal/toolcall"
)

// words are what a client's dialog says, in one language.
type words struct {
	allow, price, per, repeat, restored, arguments, reason, asks string
	risks                                                        map[risk.Level]string
}

var (
	english = words{
		allow: "Allow %s in %s?", price: "Price: %s %s", per: " per %s", arguments: "Arguments: %s", reason: "The client's reason: %s", asks: "%s asks: %s",
		repeat:   "The same call was made before, and may have taken effect.",
		restored: "The server was restored from a backup, and this call may have run since.",
		risks: map[risk.Level]string{
			risk.ReadOnly: "It only reads.", risk.Mutating: "It changes something.",
			risk.Destructive: "It may delete or overwrite something.", risk.Purchase: "It is a purchase.",
		},
	}
	german = words{
		allow: "%s in %s erlauben?", price: "Preis: %s %s", per: " pro %s", arguments: "Argumente: %s", reason: "Begründung des Clients: %s", asks: "%s fragt: %s",
		repeat:   "Derselbe Aufruf lief schon einmal und hat vielleicht gewirkt.",
		restored: "Der Server wurde aus einer Sicherung wiederhergestellt, und dieser Aufruf lief seither vielleicht schon.",
		risks: map[risk.Level]string{
			risk.ReadOnly: "Es liest nur.", risk.Mutating: "Es ändert etwas.",
			risk.Destructive: "Es kann etwas löschen oder überschreiben.", risk.Purchase: "Es ist ein Kauf.",
		},
	}
)

func wordsOf(user account.User) words {
	if user.Language == "de" || user.Language == "auto" && strings.HasPrefix(user.BrowserLanguage, "de") {
		return german
	}
	return english
}

// approval puts the client's own words last, where they can't pass for the price.
func (w words) approval(approval toolcall.Approval) string {
	lines := []string{fmt.Sprintf(w.allow, approval.Tool, approval.Service) + " " + w.risks[approval.Risk]}
	if price := approval.Price; price != nil {
		line := fmt.Sprintf(w.price, price.Amount, price.Currency)
		if price.Per != "" {
			line += fmt.Sprintf(w.per, price.Per)
		}
		lines = append(lines, line)
	}
	switch approval.Cause {
	case "repeat":
		lines = append(lines, w.repeat)
	case toolcall.Restored:
		lines = append(lines, w.restored)
	}
	if approval.ArgumentsText != "{}" {
		lines = append(lines, fmt.Sprintf(w.arguments, approval.ArgumentsText))
	}
	if approval.Reason != "" {
		lines = append(lines, fmt.Sprintf(w.reason, approval.Reason))
	}
	return visible(strings.Join(lines, "\n\n"))
}

func (w words) question(question toolcall.Question) string {
	return fmt.Sprintf(w.asks, question.Service, question.Text)
}

// visible writes characters that have no shape, or that reorder others, as JSON's escapes.
func visible(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if r == '\n' || unicode.IsGraphic(r) {
			shown.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&shown, `\u%04x`, unit)
		}
	}
	return shown.String()
}
