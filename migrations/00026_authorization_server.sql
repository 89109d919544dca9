-- +goose Up
CREATE TABLE oauth_clients (
    -- Made up at registration, or the URL of the client's metadata document.
    id            text PRIMARY KEY,
    name          text NOT NULL,
    redirect_uris text[] NOT NULL,
    secret_hash   bytea,
    -- When the document was read. Null on a client that registered.
    fetched_at    timestamptz,
    -- From then on it is deleted as soon as it has no grant.
    expires_at    timestamptz NOT NULL
);

-- One user's consent to one client.
CREATE TABLE oauth_grants (
    id             uuid PRIMARY KEY,
    user_id        uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    client_id      text NOT NULL REFERENCES oauth_clients ON DELETE CASCADE,
    -- As the user saw it. A metadata document may change later.
    client_name    text NOT NULL,
    redirect_uri   text NOT NULL,
    resource       text NOT NULL,
    code_challenge text NOT NULL,
    created_at     timestamptz NOT NULL DEFAULT now(),
    -- Null until its code is redeemed.
    last_used_at   timestamptz,
    expires_at     timestamptz NOT NULL
);
CREATE INDEX ON oauth_grants (user_id);
CREATE INDEX ON oauth_grants (client_id);

-- A used code or refresh token stays, so that a second use is noticed.
CREATE TABLE oauth_secrets (
    secret_hash bytea PRIMARY KEY,
    grant_id    uuid NOT NULL REFERENCES oauth_grants ON DELETE CASCADE,
    kind        text NOT NULL CHECK (kind IN ('code', 'access', 'refresh')),
    used        boolean NOT NULL DEFAULT false,
    expires_at  timestamptz NOT NULL
);
CREATE INDEX ON oauth_secrets (grant_id);
CREATE INDEX ON oauth_secrets (expires_at);
