-- +goose Up
-- An admin by [auth] admin_emails or admin_role stops being one when the rule no longer matches.
ALTER TABLE users ADD admin_by_rule boolean NOT NULL DEFAULT false;

-- A session that awaits a one-time code opens nothing yet.
ALTER TABLE sessions
    ADD awaits_code  boolean NOT NULL DEFAULT false,
    ADD last_used_at timestamptz NOT NULL DEFAULT now();

-- A user's authenticator app. It counts once a code has confirmed it.
CREATE TABLE authenticators (
    user_id    uuid PRIMARY KEY REFERENCES users ON DELETE CASCADE,
    secret     bytea NOT NULL,
    confirmed  boolean NOT NULL DEFAULT false,
    -- The time step of the last accepted code. No code of that step or an earlier one works again.
    last_step  bigint NOT NULL DEFAULT 0,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE backup_codes (
    user_id   uuid NOT NULL REFERENCES authenticators ON DELETE CASCADE,
    code_hash bytea NOT NULL,
    PRIMARY KEY (user_id, code_hash)
);

CREATE TABLE passkeys (
    id            uuid PRIMARY KEY,
    user_id       uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    name          text NOT NULL,
    -- The host name that the passkey was made for, and works at.
    relying_party text NOT NULL,
    credential_id bytea NOT NULL UNIQUE,
    credential    json NOT NULL,
    created_at    timestamptz NOT NULL DEFAULT now(),
    last_used_at  timestamptz
);
CREATE INDEX ON passkeys (user_id);

-- Challenges that wait for their one answer. Those of a sign-in have no user yet.
CREATE TABLE passkey_challenges (
    challenge_hash bytea PRIMARY KEY,
    user_id        uuid REFERENCES users ON DELETE CASCADE,
    ceremony       json NOT NULL,
    expires_at     timestamptz NOT NULL
);

-- Who a user is at an OpenID provider, GitHub or Discord. Only the first has a role and tokens.
CREATE TABLE identities (
    id                uuid PRIMARY KEY,
    user_id           uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    issuer            text NOT NULL,
    subject           text NOT NULL,
    handle            text NOT NULL,
    has_admin_role    boolean NOT NULL DEFAULT false,
    refresh_token     bytea,
    access_token      bytea,
    access_expires_at timestamptz,
    -- When the background check next asks the provider.
    check_at          timestamptz NOT NULL DEFAULT now(),
    created_at        timestamptz NOT NULL DEFAULT now(),
    UNIQUE (issuer, subject),
    UNIQUE (user_id, issuer)
);
CREATE INDEX ON identities (check_at) WHERE refresh_token IS NOT NULL;

-- Visits to a provider that have not come back yet. With a user, the visit links an identity.
CREATE TABLE provider_visits (
    state_hash   bytea PRIMARY KEY,
    browser_hash bytea NOT NULL,
    provider     text NOT NULL,
    user_id      uuid REFERENCES users ON DELETE CASCADE,
    next         text NOT NULL,
    expires_at   timestamptz NOT NULL
);

-- The ID token of a session, by which the OpenID provider knows which of its own to end.
CREATE TABLE provider_sessions (
    session_id uuid PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    id_token   bytea NOT NULL
);
