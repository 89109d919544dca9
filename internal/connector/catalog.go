package connector

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/cleantext"
	"planchat/internal/config"
	"planchat/internal/risk"
	"planchat/internal/tool"
)

const (
	catalogLifetime = 30 * time.Second
	// silenceLifetime is how long a server that did not answer is not waited for again.
	silenceLifetime     = 15 * time.Second
	maxTools            = 5000
	maxNameBytes        = 128
	maxDescriptionRunes = 16_000
)

// remoteTool is a tool as its server last listed it.
type remoteTool struct {
	tool.Definition
	service *service
	appMeta
	price config.Price
}

// catalog is the cached list of a service's tools.
type catalog struct {
	// changes counts the reasons to list again.
	changes atomic.Int64
	// turn is held by whoever reads or renews the rest.
	turn  chan struct{}
	tools []*remoteTool
	err   error
	at    time.Time
	// seen is what changes was when the tools were asked for.
	seen int64
	// unlisted are the config's names that the log has last warned of.
	unlisted []string
}

func (c *catalog) invalidate() { c.changes.Add(1) }

// answers reports whether the cache will do for someone who has been waiting since a given time.
func (c *catalog) answers(since time.Time) bool {
	if c.err != nil {
		return c.at.After(since) || errors.Is(c.err, errSilent.problem) && time.Since(c.at) < silenceLifetime
	}
	return c.seen == c.changes.Load() && time.Since(c.at) < catalogLifetime
}

// tools returns the list, which callers must not change.
func (s *service) tools(ctx context.Context) ([]*remoteTool, error) {
	c, since := &s.catalog, time.Now()
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return nil, s.explain(ctx, ctx.Err())
	}
	if c.answers(since) {
		return c.tools, c.err
	}
	tools, seen, err := s.list(ctx)
	if ctx.Err() == nil {
		c.tools, c.seen, c.err, c.at = tools, seen, err, time.Now()
	}
	return tools, err
}

// list tries twice, since a session can be left over from before the server's restart.
func (s *service) list(ctx context.Context) (tools []*remoteTool, seen int64, err error) {
	for again := true; ; again = false {
		session, err := s.pool.take(ctx, nil)
		if err != nil {
			return nil, 0, s.explain(ctx, err)
		}
		seen = s.catalog.changes.Load()
		tools, err = s.listOn(ctx, session)
		if err != nil && ctx.Err() == nil {
			s.pool.discard(session)
		}
		s.pool.giveBack(session, nil, false)
		if err == nil {
			s.warnOfUnlisted(tools)
			return tools, seen, nil
		}
		if !again || !worthRepeating(err) {
			return nil, 0, s.explain(ctx, err)
		}
	}
}

func (s *service) listOn(ctx context.Context, session *session) (tools []*remoteTool, err error) {
	ctx, cancel := context.WithTimeout(ctx, s.patience)
	defer cancel()
	_, err = s.deliver(ctx, func(ctx context.Context) error {
		names, count, size := map[string]bool{}, 0, 0
		for listed, err := range session.Tools(ctx, nil) {
			if err != nil {
				return err
			}
			if count++; count > maxTools || size > s.maxCatalogBytes {
				return errTooManyTools
			}
			if name := listed.Name; name == "" || len(name) > maxNameBytes || name != cleantext.Line(name) || names[name] {
				continue
			}
			remote := s.describe(listed)
			names[listed.Name], tools, size = true, append(tools, remote), size+len(remote.Schema)+len(remote.Description)
		}
		if count > len(tools) {
			s.log.WarnContext(ctx, "Tools are left out, because their names are not valid or are taken", "count", count-len(tools))
		}
		return nil
	})
	if offers := session.InitializeResult().Capabilities; serverError(err) != nil && (offers == nil || offers.Tools == nil) {
		return nil, nil
	}
	return tools, err
}

// warnOfUnlisted shows a slip in the config, which would leave a purchase or a risky tool to its own annotations.
func (s *service) warnOfUnlisted(tools []*remoteTool) {
	named := slices.AppendSeq(slices.Clone(s.app.PurchaseTools), maps.Keys(s.app.ToolRisks))
	for _, price := range s.app.Prices {
		named = append(named, price.QuoteTool)
	}
	slices.Sort(named)
	unlisted := slices.DeleteFunc(slices.Compact(named), func(name string) bool { return name == "" || find(tools, name) != nil })
	if len(unlisted) > 0 && !slices.Equal(unlisted, s.catalog.unlisted) {
		s.log.Warn("The config names tools that the service does not list. Names must match exactly", "tools", unlisted)
	}
	s.catalog.unlisted = unlisted
}

func (s *service) describe(listed *mcp.Tool) *remoteTool {
	hints := cmp.Or(listed.Annotations, &mcp.ToolAnnotations{})
	remote := &remoteTool{service: s, appMeta: appMetaOf(listed.Meta), Definition: tool.Definition{
		Service:     s.Service,
		Name:        listed.Name,
		Description: cleantext.Shorten(cleantext.Clean(cmp.Or(listed.Description, listed.Title, hints.Title)), maxDescriptionRunes),
		Schema:      fitSchema(listed.InputSchema),
		Risk:        cmp.Or(s.app.ToolRisks[listed.Name], riskOf(hints)),
		// The hint means nothing on a tool that claims to be read-only, whatever the operator then makes of it.
		Idempotent: hints.IdempotentHint && !hints.ReadOnlyHint,
	}}
	if price, isPurchase := s.priceOf(listed); isPurchase {
		remote.Risk, remote.price = risk.Purchase, price
	}
	return remote
}

func riskOf(hints *mcp.ToolAnnotations) risk.Level {
	switch {
	case hints.ReadOnlyHint:
		return risk.ReadOnly
	case hints.DestructiveHint != nil && !*hints.DestructiveHint:
		return risk.Mutating
	default:
		return risk.Destructive
	}
}

func find(tools []*remoteTool, name string) *remoteTool {
	if i := slices.IndexFunc(tools, func(t *remoteTool) bool { return t.Name == name }); i >= 0 {
		return tools[i]
	}
	return nil
}
