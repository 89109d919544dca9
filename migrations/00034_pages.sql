-- +goose Up
ALTER TABLE tool_calls
    -- The result as the service gave it, as JSON. It is kept for a view, and for a page that made the call.
    ADD COLUMN whole_result text,
    -- What the service says of the call's view, with the hash of its document.
    ADD COLUMN view         jsonb;

-- The HTML of services' views, once for all the calls of a conversation that show the same.
CREATE TABLE view_documents (
    conversation_id uuid NOT NULL REFERENCES conversations ON DELETE CASCADE,
    hash            text NOT NULL,
    html            text NOT NULL,
    PRIMARY KEY (conversation_id, hash)
);

-- The services that a user has let an artifact call, each at the address that it had then.
CREATE TABLE page_services (
    artifact_id uuid NOT NULL REFERENCES artifacts ON DELETE CASCADE,
    service_id  text NOT NULL,
    address     text NOT NULL,
    PRIMARY KEY (artifact_id, service_id)
);

CREATE TABLE handler_runs (
    id          uuid PRIMARY KEY,
    -- Given under a lock on the user, so it is the order in which their runs take turns.
    seq         bigint GENERATED ALWAYS AS IDENTITY,
    user_id     uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    artifact_id uuid NOT NULL REFERENCES artifacts ON DELETE CASCADE,
    version     integer NOT NULL,
    action      text NOT NULL,
    data        text NOT NULL,
    tries       integer NOT NULL DEFAULT 0,
    -- How it ended, as JSON. Null until then.
    outcome     text,
    created_at  timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON handler_runs (user_id);
CREATE INDEX ON handler_runs (artifact_id);
CREATE INDEX handler_runs_open ON handler_runs (user_id, seq) WHERE outcome IS NULL;
