-- +goose Up
-- Until it expires, an admin's session acts as this user.
CREATE TABLE impersonations (
    session_id uuid PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    user_id    uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);

-- On the first reply of a turn: the admin who began it as the user.
ALTER TABLE messages ADD impersonator_id uuid REFERENCES users ON DELETE SET NULL;
CREATE INDEX ON messages (impersonator_id) WHERE impersonator_id IS NOT NULL;

ALTER TABLE audit_log ADD admin_id uuid REFERENCES users ON DELETE SET NULL;
CREATE INDEX ON audit_log (admin_id) WHERE admin_id IS NOT NULL;
