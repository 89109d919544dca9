-- +goose Up
CREATE TABLE connectors (
    id          uuid PRIMARY KEY,
    team_id     uuid NOT NULL REFERENCES teams ON DELETE CASCADE,
    name        text NOT NULL,
    description text NOT NULL,
    url         text NOT NULL,
    auth        text NOT NULL CHECK (auth IN ('none', 'bearer', 'oauth')),
    -- With OAuth: there is one connection for all, and not one for each user.
    shared      boolean NOT NULL,
    client_id   text NOT NULL,
    -- The bearer token, or the secret of client_id.
    secret      bytea,
    published   boolean NOT NULL,
    -- An admin of the site saved it last, so it works also where users' own are forbidden.
    vetted      boolean NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now(),
    updated_at  timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE UNIQUE INDEX ON connectors (team_id, lower(name));
CREATE INDEX ON connectors (id) WHERE published;

-- Below, service is a connector's id or one derived from an app's name. connector_id repeats it for a connector.

-- What users have switched off for themselves.
CREATE TABLE connector_switches (
    user_id      uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    service      uuid NOT NULL,
    connector_id uuid REFERENCES connectors ON DELETE CASCADE,
    PRIMARY KEY (user_id, service)
);
CREATE INDEX ON connector_switches (connector_id);

-- Who planchat is at a service's authorization server, with that server's name.
CREATE TABLE connector_clients (
    service      uuid PRIMARY KEY,
    connector_id uuid REFERENCES connectors ON DELETE CASCADE,
    client       bytea NOT NULL
);
CREATE INDEX ON connector_clients (connector_id);

-- Visits to an authorization server.
CREATE TABLE connector_flows (
    id           uuid PRIMARY KEY,
    service      uuid NOT NULL,
    connector_id uuid REFERENCES connectors ON DELETE CASCADE,
    user_id      uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    team_id      uuid,
    shared       boolean NOT NULL,
    url          text NOT NULL,
    state_hash   bytea NOT NULL UNIQUE,
    browser_hash bytea NOT NULL,
    next         text NOT NULL,
    -- The client, the PKCE verifier and, once the browser is back, the code. Null when it has ended.
    request      bytea,
    returned     boolean NOT NULL DEFAULT false,
    -- Empty for success, or else a problem's code. Null until it has ended.
    outcome      text,
    expires_at   timestamptz NOT NULL,
    FOREIGN KEY (team_id, user_id) REFERENCES team_members ON DELETE CASCADE
);
CREATE INDEX ON connector_flows (user_id, service);

CREATE TABLE connections (
    id               uuid PRIMARY KEY,
    service          uuid NOT NULL,
    connector_id     uuid REFERENCES connectors ON DELETE CASCADE,
    -- Who made it. It ends when they leave the team, even if it is shared.
    user_id          uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    team_id          uuid,
    shared           boolean NOT NULL,
    -- The only address that its tokens are sent to.
    url              text NOT NULL,
    tokens           bytea NOT NULL,
    -- What was asked for, and what the server has demanded since.
    scopes           text[] NOT NULL,
    wanted_scopes    text[] NOT NULL DEFAULT '{}',
    refresh_at       timestamptz,
    refreshes        integer NOT NULL DEFAULT 0,
    -- Until then, one process has the right to use the refresh token.
    refreshing_until timestamptz,
    created_at       timestamptz NOT NULL DEFAULT now(),
    FOREIGN KEY (team_id, user_id) REFERENCES team_members ON DELETE CASCADE
);
CREATE UNIQUE INDEX ON connections (user_id, service) WHERE NOT shared;
CREATE UNIQUE INDEX ON connections (service) WHERE shared;
CREATE INDEX ON connections (user_id);
CREATE INDEX ON connections (connector_id);
