// Package app wires planchat's parts together. The commands and the tests start the same thing.
package app

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"sync"
	"time"

	"planchat/activities"
	"planchat/api"
	"planchat/internal/account"
	"planchat/internal/authserver"
	"planchat/internal/budget"
	"planchat/internal/bus"
	"planchat/internal/config"
	"planchat/internal/connector"
	"planchat/internal/conversation"
	"planchat/internal/database"
	"planchat/internal/event"
	"planchat/internal/feed"
	"planchat/internal/file"
	"planchat/internal/gate"
	"planchat/internal/mail"
	"planchat/internal/netguard"
	"planchat/internal/outbox"
	"planchat/internal/passkey"
	"planchat/internal/provider"
	"planchat/internal/ratelimit"
	"planchat/internal/secret"
	"planchat/internal/sso"
	"planchat/internal/stream"
	"planchat/internal/team"
	"planchat/internal/toolbox"
	"planchat/internal/toolcall"
	"planchat/internal/totp"
	"planchat/internal/turn"
	"planchat/internal/wake"
	"planchat/temporal"
	"planchat/web"
)

// Options say what this process does. The fields after Version are for tests.
type Options struct {
	// Worker runs the workflows and activities here.
	Worker  bool
	Version string

	CheapPasswords bool
	Providers      provider.Options
	SSO            sso.Options
	AuthServer     authserver.Tuning
	Connectors     netguard.Options
	Temporal       temporal.Tuning
	SweepInterval  time.Duration
}

// App is a running planchat, short of its HTTP listener.
type App struct {
	cfg      config.Config
	db       *database.DB
	temporal *temporal.Client
	services *connector.Directory
	server   *api.Server
	handler  http.Handler
	drain    context.CancelFunc
	// The worker stops before the chores, which its activities need to the last.
	worker, chores *group
}

// Start connects to a migrated database and starts the background work. Temporal may still be down.
func Start(ctx context.Context, cfg config.Config, options Options) (*App, error) {
	db, err := database.Open(ctx, cfg.Database.URL, cfg.Database.MaxConnections)
	if err != nil {
		return nil, err
	}
	client, err := temporal.NewClient(cfg, options.Temporal)
	if err != nil {
		db.Close()
		return nil, err
	}
	a := &App{cfg: cfg, db: db, temporal: client, worker: newGroup(ctx), chores: newGroup(ctx), drain: func() {}}
	if err := a.wire(ctx, options); err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

func (a *App) wire(ctx context.Context, options Options) error {
	cfg, db := a.cfg, a.db
	box, err := openBox(cfg)
	if err != nil {
		return err
	}
	if err := secret.Check(ctx, db, box); err != nil {
		return err
	}
	providers, err := provider.NewRegistry(db, cfg, box, options.Providers)
	if err != nil {
		return err
	}
	peers := bus.New(db)
	events, hub, sendings := event.NewLog(db, peers), stream.NewHub(peers), outbox.New(db)
	accounts := account.NewStore(db, account.Options{
		Events: events, SessionLifetime: cfg.Auth.SessionLifetime.Duration, CheapPasswords: options.CheapPasswords,
		Outbox: sendings, Signup: cfg.Signup, AdminEmails: cfg.Auth.AdminEmails,
		PasswordsOff: !cfg.Auth.Passwords, PasskeyHost: passkey.SiteOf(cfg.Auth.ExternalURL).Host, Issuers: sso.Issuers(cfg.Auth),
	})
	if err := accounts.ReviewAdmins(ctx); err != nil {
		return err
	}
	singleSignOn, err := sso.New(db, accounts, box, cfg, options.SSO)
	if err != nil {
		return err
	}
	passkeys, err := passkey.NewStore(db, accounts, passkey.SiteOf(cfg.Auth.ExternalURL), cfg.Web.Name)
	if err != nil {
		return err
	}
	teams := &team.Store{DB: db, Outbox: sendings}
	calls := &toolcall.Store{DB: db, Events: events, Outbox: sendings, WaitLifetime: cfg.Tools.ApprovalLifetime.Duration}
	conversations := &conversation.Store{DB: db, Bus: peers, Events: events, Outbox: sendings, Hub: hub, Calls: calls, ModelTitles: cfg.Chat.Titles}
	conversations.Listen()
	files := &file.Store{DB: db, Folder: filepath.Join(cfg.Server.DataDir, "files")}
	a.services = connector.NewDirectory(db, cfg, connector.Options{
		Version: options.Version, Box: box, SSO: singleSignOn, Calls: calls, Outbox: sendings, Network: options.Connectors,
	})
	tools, err := openToolbox(cfg, a.services, conversations, files)
	if err != nil {
		return err
	}
	budgets := budget.New(db, cfg)
	acts := &activities.Activities{
		Accounts: accounts, Mailer: mail.NewMailer(cfg),
		Turns: &turn.Runner{
			DB: db, Conversations: conversations, Models: providers, Agents: tools.Agents, Budgets: budgets, Tools: tools, Files: files,
			Prompt: turn.Prompt{turn.AgentPrompt(tools.Agents), turn.Circumstances(cfg.Web.Name, accounts)},
		},
		Connections: a.services.Connections,
		Gate:        &gate.Gate{Calls: calls, Tools: tools, Files: files, Events: events, Timeout: cfg.Tools.CallTimeout.Duration},
	}

	a.server = &api.Server{
		Config: cfg, Version: options.Version, UI: web.Files(),
		Accounts: accounts, Teams: teams, Conversations: conversations, Providers: providers,
		SSO: singleSignOn, Passkeys: passkeys, TOTP: &totp.Store{DB: db, Accounts: accounts, Box: box, Issuer: cfg.Web.Name},
		Calls: calls, Tools: tools, Files: files, Budgets: budgets,
		Connectors: a.services,
		Feed:       &feed.Feed{Events: events, Hub: hub, Conversations: conversations, Calls: calls},
		Health:     api.Health{{Name: "PostgreSQL", Run: db.Ping}, {Name: "Temporal and a worker", Run: a.temporal.Ready}},
	}
	a.server.OAuth = authserver.New(db, cfg.Auth.ExternalURL, options.AuthServer)
	a.server.Draining, a.drain = context.WithCancel(context.WithoutCancel(ctx))
	if a.handler, err = a.server.Handler(); err != nil {
		return err
	}
	tools.Directory = toolbox.WithChat(tools.Directory, a.server.ChatTools())

	a.chores.run(peers.Run, hub.Relay, events.Poll, singleSignOn.Recheck,
		func(ctx context.Context) { sendings.Run(ctx, a.temporal.Send) },
		func(ctx context.Context) {
			wake.Every(ctx, cmp.Or(options.SweepInterval, 10*time.Second), "remove deleted files", files.Sweep)
		},
		func(ctx context.Context) {
			wake.Every(ctx, cmp.Or(options.SweepInterval, 10*time.Second), "tidy up connectors", a.services.Sweep)
		},
		func(ctx context.Context) {
			wake.Every(ctx, 10*time.Minute, "delete expired rows", func(ctx context.Context) error {
				return errors.Join(events.Prune(ctx), accounts.Prune(ctx), ratelimit.Prune(ctx, db), singleSignOn.Prune(ctx), passkeys.Prune(ctx),
					teams.Prune(ctx), mail.Prune(ctx, db),
					calls.Prune(ctx), a.server.OAuth.Prune(ctx), a.services.Connections.Prune(ctx))
			})
		})
	if options.Worker {
		a.chores.run(conversations.WatchSteps, func(ctx context.Context) { a.temporal.Revive(ctx, conversations) })
		a.worker.run(func(ctx context.Context) { a.temporal.Work(ctx, acts) })
	}
	return nil
}

// openBox returns nil where there is no encryption key.
func openBox(cfg config.Config) (*secret.Box, error) {
	if cfg.Secrets.ConnectorEncryptionKey == "" {
		return nil, nil
	}
	return secret.NewBox(cfg.Secrets.ConnectorEncryptionKey)
}

// Handler serves the UI, the API and the health checks.
func (a *App) Handler() http.Handler { return a.handler }

// HealthHandler serves the health checks alone.
func (a *App) HealthHandler() http.Handler { return a.server.Health.Handler() }

// SetupLink returns a one-time link that creates the first admin, or "" if none is needed.
func (a *App) SetupLink(ctx context.Context) (string, error) {
	if a.cfg.Auth.DevOnlyNoAuth || !a.cfg.Auth.Passwords {
		return "", nil
	}
	return a.server.Accounts.SetupLink(ctx, a.cfg.Auth.ExternalURL)
}

// Drain ends the event streams, which an HTTP server would otherwise wait for without end.
func (a *App) Drain() { a.drain() }

// Close stops everything. Running answers save their text and are handed back, for the next worker to take up.
func (a *App) Close() {
	a.Drain()
	a.worker.stop()
	a.chores.stop()
	if a.services != nil {
		a.services.Close()
	}
	a.temporal.Close()
	a.db.Close()
}

// group is some goroutines that stop together.
type group struct {
	ctx     context.Context //nolint:containedctx // It is the group's lifetime.
	cancel  context.CancelFunc
	running sync.WaitGroup
}

func newGroup(ctx context.Context) *group {
	g := &group{}
	g.ctx, g.cancel = context.WithCancel(context.WithoutCancel(ctx))
	return g
}

func (g *group) run(jobs ...func(context.Context)) {
	for _, job := range jobs {
		g.running.Go(func() { job(g.ctx) })
	}
}

func (g *group) stop() {
	g.cancel()
	g.running.Wait()
}
