-- +goose Up
CREATE TABLE files (
    id              uuid PRIMARY KEY,
    user_id         uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    conversation_id uuid REFERENCES conversations ON DELETE CASCADE,
    name            text NOT NULL,
    media_type      text NOT NULL,
    size            bigint NOT NULL,
    created_at      timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON files (user_id);
CREATE INDEX ON files (conversation_id);

-- The files whose bytes are still to be removed. A trigger fills it, so that no way of deleting a row leaves them behind.
CREATE TABLE file_removals (id uuid PRIMARY KEY);

-- +goose StatementBegin
CREATE FUNCTION note_file_removal() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO file_removals VALUES (OLD.id) ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER note_removal AFTER DELETE ON files FOR EACH ROW EXECUTE FUNCTION note_file_removal();
