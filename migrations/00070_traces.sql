-- +goose Up
-- The trace of the request that began a turn, or a call that has no turn. Empty unless traces are sent.
CREATE TABLE traces (
    id         uuid PRIMARY KEY,
    user_id    uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    -- A W3C traceparent.
    parent     text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON traces (user_id);
CREATE INDEX ON traces (created_at);
