-- +goose Up
-- Only whole documents are here. A text's translation is one request, and leaves nothing.
CREATE TABLE translations (
    id         uuid PRIMARY KEY,
    user_id    uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    name       text NOT NULL,
    source     text NOT NULL,
    target     text NOT NULL,
    model      text NOT NULL,
    status     text NOT NULL DEFAULT 'running' CHECK (status IN ('running', 'done', 'failed', 'stopped')),
    error      jsonb,
    -- The steps begun since a part was last translated.
    tries      integer NOT NULL DEFAULT 0,
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON translations (user_id, created_at DESC, id DESC);
CREATE INDEX ON translations (updated_at) WHERE status = 'running';

CREATE TABLE translation_parts (
    translation_id uuid NOT NULL REFERENCES translations ON DELETE CASCADE,
    position       integer NOT NULL,
    -- The original, until the translation replaces it.
    text           text NOT NULL,
    done           boolean NOT NULL DEFAULT false,
    PRIMARY KEY (translation_id, position)
);
