-- +goose Up
CREATE TABLE users (
    id               uuid PRIMARY KEY,
    email            text NOT NULL UNIQUE CHECK (email = lower(email)),
    name             text NOT NULL,
    admin            boolean NOT NULL DEFAULT false,
    password_hash    text,
    language         text NOT NULL DEFAULT 'auto',
    -- What "auto" stands for in mail and in the prompt.
    browser_language text NOT NULL DEFAULT '',
    theme            text NOT NULL DEFAULT 'system',
    time_zone        text NOT NULL DEFAULT '',
    email_verified   boolean NOT NULL DEFAULT true,
    -- The organisation's own identity provider let them in, so the sign-up policy does not apply.
    vouched          boolean NOT NULL DEFAULT false,
    approved         boolean NOT NULL DEFAULT true,
    suspended        boolean NOT NULL DEFAULT false,
    disabled         boolean NOT NULL DEFAULT false,
    leaving          boolean NOT NULL DEFAULT false,
    -- Only an active user can act.
    status           text NOT NULL GENERATED ALWAYS AS (CASE
        WHEN disabled OR leaving THEN 'disabled'
        WHEN NOT email_verified THEN 'unverified'
        WHEN suspended THEN 'suspended'
        WHEN NOT approved THEN 'waiting'
        ELSE 'active' END) STORED,
    created_at       timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON users (created_at, id);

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

-- Links that work once. One that creates an account has no user yet, and may be tied to an address.
CREATE TABLE account_links (
    secret_hash bytea PRIMARY KEY,
    purpose     text NOT NULL,
    user_id     uuid REFERENCES users ON DELETE CASCADE,
    email       text,
    expires_at  timestamptz NOT NULL
);
CREATE INDEX ON account_links (user_id);
CREATE INDEX ON account_links (email);

-- Attempts are counted here, so that a limit holds across replicas and restarts.
CREATE UNLOGGED TABLE rate_limits (
    key_hash  bytea PRIMARY KEY,
    attempts  integer NOT NULL,
    resets_at timestamptz NOT NULL
);
