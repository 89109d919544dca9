-- +goose Up
CREATE TABLE files (
    id          uuid PRIMARY KEY,
    user_id     uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    name        text NOT NULL,
    media_type  text NOT NULL,
    kind        text NOT NULL,
    size        bigint NOT NULL,
    -- These four are set once the file has been read. A flaw is why some or all of it could not be.
    text_size   bigint,
    page_count  integer NOT NULL DEFAULT 0,
    outline     text NOT NULL DEFAULT '',
    flaw        jsonb,
    -- Signs this file's links, and no other's.
    link_secret uuid NOT NULL DEFAULT gen_random_uuid(),
    -- The rows that hold the file, counted by count_file_use.
    uses        integer NOT NULL DEFAULT 0,
    -- Set on an upload until its first use.
    expires_at  timestamptz,
    created_at  timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON files (user_id);
CREATE INDEX ON files (expires_at) WHERE expires_at IS NOT NULL;

CREATE TABLE file_texts (
    file_id uuid PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    pages   json NOT NULL
);

-- A table holds files through a trigger that calls this with the name of its column. A file goes with its last use.
-- +goose StatementBegin
CREATE FUNCTION count_file_use() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    taken    uuid := to_jsonb(NEW) ->> TG_ARGV[0];
    released uuid := to_jsonb(OLD) ->> TG_ARGV[0];
BEGIN
    UPDATE files SET uses = uses + 1, expires_at = NULL WHERE id = taken;
    UPDATE files SET uses = uses - 1 WHERE id = released;
    DELETE FROM files WHERE id = released AND uses = 0;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TABLE conversation_files (
    seq             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    conversation_id uuid NOT NULL REFERENCES conversations ON DELETE CASCADE,
    file_id         uuid NOT NULL REFERENCES files ON DELETE CASCADE,
    -- Set on an attachment: the user's message, or the reply whose call returned it. Other files are only kept.
    message_id      uuid,
    call_id         uuid
);
CREATE INDEX ON conversation_files (conversation_id);
CREATE INDEX ON conversation_files (file_id);
CREATE UNIQUE INDEX ON conversation_files (call_id, file_id) WHERE call_id IS NOT NULL;
CREATE TRIGGER hold_file AFTER INSERT OR DELETE OR UPDATE OF file_id ON conversation_files
    FOR EACH ROW EXECUTE FUNCTION count_file_use('file_id');

-- On a part of the type file: the file as it was attached.
ALTER TABLE message_parts ADD COLUMN file jsonb;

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
