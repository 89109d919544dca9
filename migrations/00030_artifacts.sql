-- +goose Up
CREATE TABLE artifacts (
    id              uuid PRIMARY KEY,
    user_id         uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    conversation_id uuid NOT NULL REFERENCES conversations ON DELETE CASCADE,
    name            text NOT NULL,
    kind            text NOT NULL CHECK (kind IN ('markdown', 'spreadsheet', 'mermaid', 'html')),
    -- Those of the newest version.
    title           text NOT NULL DEFAULT '',
    version         integer NOT NULL DEFAULT 0,
    -- Rises with each change of its values.
    state_revision  bigint NOT NULL DEFAULT 0,
    created_at      timestamptz NOT NULL DEFAULT now(),
    updated_at      timestamptz NOT NULL DEFAULT now(),
    UNIQUE (conversation_id, name)
);
CREATE INDEX ON artifacts (user_id);

CREATE TABLE artifact_versions (
    artifact_id uuid NOT NULL REFERENCES artifacts ON DELETE CASCADE,
    number      integer NOT NULL,
    title       text NOT NULL,
    content     text NOT NULL,
    handler     text NOT NULL,
    -- The assistant's call that made it. Null on the user's own.
    call_id     uuid,
    -- What went wrong when it was shown. Null until a browser has shown it.
    errors      text[],
    created_at  timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (artifact_id, number)
);

-- A page's key-value store. A value is JSON, as text so that its members keep their order.
CREATE TABLE artifact_values (
    artifact_id uuid NOT NULL REFERENCES artifacts ON DELETE CASCADE,
    key         text NOT NULL,
    value       text NOT NULL,
    PRIMARY KEY (artifact_id, key)
);

-- What the model is told with the user's next message.
CREATE TABLE conversation_notes (
    conversation_id uuid NOT NULL REFERENCES conversations ON DELETE CASCADE,
    key             text NOT NULL,
    text            text NOT NULL,
    PRIMARY KEY (conversation_id, key)
);
