-- +goose Up
CREATE TABLE pings (
    id              uuid PRIMARY KEY,
    conversation_id uuid NOT NULL REFERENCES conversations ON DELETE CASCADE,
    reason          text NOT NULL,
    by_assistant    boolean NOT NULL,
    -- The owner lets staff read the conversation, whatever the config says. It ends with the ping.
    shown           boolean NOT NULL,
    staff_id        uuid REFERENCES users ON DELETE SET NULL,
    outcome         text CHECK (outcome IN ('resolved', 'withdrawn')),
    status          text NOT NULL GENERATED ALWAYS AS (coalesce(outcome, CASE WHEN staff_id IS NULL THEN 'waiting' ELSE 'claimed' END)) STORED,
    webhook_due     boolean NOT NULL DEFAULT false,
    created_at      timestamptz NOT NULL DEFAULT now(),
    closed_at       timestamptz,
    CHECK ((outcome IS NULL) = (closed_at IS NULL) AND (outcome IS NULL OR NOT shown))
);
CREATE UNIQUE INDEX pings_open ON pings (conversation_id) WHERE closed_at IS NULL;
CREATE INDEX ON pings (conversation_id);
CREATE INDEX ON pings (staff_id);
CREATE INDEX ON pings (created_at, id);

CREATE TABLE ping_replies (
    id         uuid PRIMARY KEY,
    ping_id    uuid NOT NULL REFERENCES pings ON DELETE CASCADE,
    staff_id   uuid REFERENCES users ON DELETE SET NULL,
    text       text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX ON ping_replies (ping_id);
CREATE INDEX ON ping_replies (staff_id);
