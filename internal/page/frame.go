package page

import (
	_ "embed" // For the outer document.
	"net/http"
	"regexp"
	"slices"
	"strings"

	"planchat/internal/tool"
)

// maxOrigins is for each kind, and keeps the header within what proxies take.
const maxOrigins = 16

//go:embed frame.js
var relay string

// origin is a scheme, a host and maybe a port. Nothing else enters a policy, nor a wildcard for a whole top-level domain.
var origin = regexp.MustCompile(`^(https?|wss?)://(\*\.[a-z0-9-]+\.)?[a-z0-9-]+(\.[a-z0-9-]+)*(:\d{1,5})?$`)

// ServeFrame writes the trusted outer document. The page's own frame inherits its policy, and it has nothing of the page's.
func (p Page) ServeFrame(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", policy(p.Origins))
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("X-DNS-Prefetch-Control", "off")
	// This also stops what no policy covers: WebRTC, and connecting or resolving ahead.
	var allowed []string
	for _, reached := range reaches(p.Origins) {
		if rest, isSocket := strings.CutPrefix(reached, "ws"); isSocket {
			reached = "http" + rest
		}
		allowed = append(allowed, `"`+reached+`"`)
	}
	w.Header().Set("Connection-Allowlist", "("+strings.Join(allowed, " ")+"); redirects=allow")
	// It fails only if the client has left.
	_, _ = w.Write([]byte(`<!doctype html><html lang="en"><meta charset="utf-8"><title>Sandbox</title>` +
		`<style>html, body, div { height: 100%; margin: 0; overflow: hidden }</style><div></div><script type="module">` + relay + `</script></html>`))
}

func policy(declared tool.Origins) string {
	resources := valid(declared.Resource)
	directive := func(name string, origins []string, always ...string) string {
		if sources := slices.Concat(always, origins); len(sources) > 0 {
			return name + " " + strings.Join(sources, " ")
		}
		return name + " 'none'"
	}
	return strings.Join([]string{
		// Without allow-forms a form has no submit event. form-action keeps it from going anywhere.
		"sandbox allow-scripts allow-forms", "form-action 'none'", "frame-ancestors 'self'", "default-src 'none'",
		directive("script-src", resources, "'unsafe-inline'"),
		directive("style-src", resources, "'unsafe-inline'"),
		directive("img-src", resources, "data:", "blob:"),
		directive("media-src", resources, "data:", "blob:"),
		directive("font-src", resources, "data:"),
		directive("connect-src", valid(declared.Connect)),
		directive("frame-src", valid(declared.Frame)),
		directive("base-uri", valid(declared.Base)),
	}, "; ")
}

// valid leaves out what is no plain origin. A bare host is taken as https.
func valid(declared []string) (origins []string) {
	for _, text := range declared {
		if text = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), "/"); !strings.Contains(text, "://") {
			text = "https://" + text
		}
		if len(origins) < maxOrigins && len(text) <= 100 && origin.MatchString(text) && !slices.Contains(origins, text) {
			origins = append(origins, text)
		}
	}
	return origins
}

func reaches(declared tool.Origins) []string {
	all := append([]string{}, slices.Concat(valid(declared.Connect), valid(declared.Resource), valid(declared.Frame))...)
	slices.Sort(all)
	return slices.Compact(all)
}
