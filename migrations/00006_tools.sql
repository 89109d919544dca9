-- +goose Up
-- The journal. JSON that is hashed, sent or shown in its own order is text, which keeps it byte for byte.
CREATE TABLE tool_calls (
    id              uuid PRIMARY KEY,
    seq             bigint GENERATED ALWAYS AS IDENTITY,
    user_id         uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    origin          text NOT NULL,
    conversation_id uuid REFERENCES conversations ON DELETE CASCADE,
    -- The calling worker, or else the conversation.
    agent_id        uuid,
    agent_type      text NOT NULL,
    message_id      uuid,
    result_limit    integer NOT NULL,

    -- As the model wrote it.
    request_id      text NOT NULL,
    request_name    text NOT NULL,
    request_text    text NOT NULL,
    reason          text NOT NULL,

    -- What the gate found it to be.
    service_id      text NOT NULL DEFAULT '',
    service         text NOT NULL,
    tool            text NOT NULL,
    arguments       text NOT NULL DEFAULT '',
    risk            text NOT NULL DEFAULT '',
    repeatable      boolean NOT NULL DEFAULT false,
    -- Equal for calls of one tool with the same arguments.
    signature       text NOT NULL DEFAULT '',
    decision        text NOT NULL DEFAULT 'none',
    cause           text NOT NULL DEFAULT '',
    -- The fingerprint that was allowed. With any other, the gate decides from the start.
    cleared         text NOT NULL DEFAULT '',

    status          text NOT NULL DEFAULT 'pending'
        CHECK (status IN ('pending', 'waiting', 'running', 'done', 'error', 'denied', 'refused', 'stopped', 'unknown')),
    -- The run that sends the call, and its last sign of life. Only that run may store a result.
    run_id          uuid,
    alive_at        timestamptz,
    tries           integer NOT NULL DEFAULT 0,
    progress        jsonb,
    -- What the user wrote when asked.
    note            text NOT NULL DEFAULT '',
    -- What the model is shown. A longer result is whole in its file.
    result          text NOT NULL DEFAULT '',
    result_size     bigint NOT NULL DEFAULT 0,
    result_file_id  uuid,
    image_file_ids  uuid[] NOT NULL DEFAULT '{}',
    created_at      timestamptz NOT NULL DEFAULT now(),
    -- Null on a call that never reached its tool.
    started_at      timestamptz,
    finished_at     timestamptz
);
CREATE INDEX ON tool_calls (user_id);
CREATE INDEX ON tool_calls (message_id, started_at);
CREATE INDEX ON tool_calls (agent_id, seq);
CREATE INDEX ON tool_calls (conversation_id, signature, started_at);
CREATE INDEX tool_calls_writing ON tool_calls (conversation_id, finished_at)
    WHERE service_id <> '' AND risk <> 'read_only' AND started_at IS NOT NULL;

-- Approvals and questions: what a call waits for its user to say.
CREATE TABLE waits (
    id              uuid PRIMARY KEY,
    call_id         uuid NOT NULL REFERENCES tool_calls ON DELETE CASCADE,
    user_id         uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    conversation_id uuid,
    kind            text NOT NULL CHECK (kind IN ('approval', 'question')),
    -- The approval's terms, or the question, as JSON.
    subject         text NOT NULL,
    -- What the tool gets back with the answer. Null where the call stays open instead.
    state           text,
    answer          text,
    created_at      timestamptz NOT NULL DEFAULT clock_timestamp(),
    expires_at      timestamptz NOT NULL,
    closed_at       timestamptz
);
CREATE INDEX ON waits (call_id);
CREATE INDEX ON waits (user_id, closed_at);
CREATE INDEX waits_open ON waits (conversation_id) WHERE closed_at IS NULL;

CREATE TABLE tool_policies (
    user_id    uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    service_id text NOT NULL,
    tool       text NOT NULL,
    policy     text NOT NULL CHECK (policy IN ('ask', 'never')),
    PRIMARY KEY (user_id, service_id, tool)
);

-- Tools that run unasked in one conversation, for as long as their definition stays the same.
CREATE TABLE tool_grants (
    conversation_id uuid NOT NULL REFERENCES conversations ON DELETE CASCADE,
    definition_hash text NOT NULL,
    PRIMARY KEY (conversation_id, definition_hash)
);

-- A row for each call, which outlives its conversation. It holds neither arguments nor results.
CREATE TABLE audit_log (
    id              uuid PRIMARY KEY,
    user_id         uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    origin          text NOT NULL,
    conversation_id uuid,
    service_id      text NOT NULL,
    service         text NOT NULL,
    tool            text NOT NULL,
    risk            text NOT NULL,
    decision        text NOT NULL,
    cause           text NOT NULL,
    outcome         text NOT NULL,
    created_at      timestamptz NOT NULL,
    finished_at     timestamptz
);
CREATE INDEX ON audit_log (created_at DESC, id DESC);
CREATE INDEX ON audit_log (user_id, created_at DESC, id DESC);
