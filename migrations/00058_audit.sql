-- +goose Up
-- What admins did, as themselves or as someone else. Tool calls are in audit_log.
-- A row outlives both accounts, so that deleting one does not wipe the trail, and then no longer names it.
CREATE TABLE audit_actions (
    id              uuid PRIMARY KEY,
    admin_id        uuid REFERENCES users ON DELETE SET NULL,
    user_id         uuid REFERENCES users ON DELETE SET NULL,
    impersonated    boolean NOT NULL,
    action          text NOT NULL,
    conversation_id uuid,
    target_id       uuid,
    detail          text NOT NULL,
    outcome         text NOT NULL,
    cause           text NOT NULL,
    created_at      timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX ON audit_actions (created_at DESC, id DESC);
CREATE INDEX ON audit_actions (admin_id, created_at DESC, id DESC);
CREATE INDEX ON audit_actions (user_id, created_at DESC, id DESC);
