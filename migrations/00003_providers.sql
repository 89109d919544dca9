-- +goose Up
-- The providers added in the UI. Those in the config are not stored.
CREATE TABLE providers (
    id               uuid PRIMARY KEY,
    -- With no owner, a provider is for everyone.
    owner_id         uuid REFERENCES users ON DELETE CASCADE,
    name             text NOT NULL,
    preset           text NOT NULL,
    base_url         text NOT NULL,
    max_tokens_field text NOT NULL,
    -- The key and the extra headers, encrypted.
    credentials      bytea,
    synced_at        timestamptz,
    sync_error       jsonb,
    created_at       timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX ON providers (owner_id, lower(name)) NULLS NOT DISTINCT;

CREATE TABLE provider_models (
    id          uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    provider_id uuid NOT NULL REFERENCES providers ON DELETE CASCADE,
    model_id    text NOT NULL,
    position    integer NOT NULL DEFAULT 0,
    enabled     boolean NOT NULL DEFAULT true,
    manual      boolean NOT NULL DEFAULT false,
    -- What the provider's list says, or null if the model is not in it. A sync changes this, and never the edits.
    listed      jsonb,
    edits       jsonb NOT NULL DEFAULT '{}',
    UNIQUE (provider_id, model_id)
);
