-- +goose Up
CREATE TABLE users (
    id            uuid PRIMARY KEY,
    email         text NOT NULL UNIQUE CHECK (email = lower(email)),
    name          text NOT NULL,
    admin         boolean NOT NULL DEFAULT false,
    password_hash text,
    language      text NOT NULL DEFAULT 'auto',
    theme         text NOT NULL DEFAULT 'system',
    time_zone     text NOT NULL DEFAULT '',
    created_at    timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE sessions (
    id           uuid PRIMARY KEY,
    user_id      uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    secret_hash  bytea NOT NULL UNIQUE,
    address      text NOT NULL,
    user_agent   text NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT now(),
    expires_at   timestamptz NOT NULL
);
CREATE INDEX ON sessions (user_id);

CREATE TABLE api_tokens (
    id           uuid PRIMARY KEY,
    user_id      uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    secret_hash  bytea NOT NULL UNIQUE,
    name         text NOT NULL,
    scope        text NOT NULL CHECK (scope IN ('api', 'mcp')),
    created_at   timestamptz NOT NULL DEFAULT now(),
    last_used_at timestamptz
);
CREATE INDEX ON api_tokens (user_id);

-- Links that work once. The one that creates the first admin has no user yet.
CREATE TABLE account_links (
    secret_hash bytea PRIMARY KEY,
    purpose     text NOT NULL,
    user_id     uuid REFERENCES users ON DELETE CASCADE,
    expires_at  timestamptz NOT NULL
);
CREATE INDEX ON account_links (user_id);

-- Attempts are counted here, so that a limit holds across replicas and restarts.
CREATE UNLOGGED TABLE rate_limits (
    key_hash  bytea PRIMARY KEY,
    attempts  integer NOT NULL,
    resets_at timestamptz NOT NULL
);
