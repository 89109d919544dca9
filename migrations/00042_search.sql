-- +goose Up
-- The messages that have gained text since they were indexed. A trigger fills it, so that no way of storing one is missed,
-- and a turn does not wait for the index.
CREATE TABLE search_backlog (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    message_id uuid NOT NULL REFERENCES messages ON DELETE CASCADE
);
CREATE INDEX ON search_backlog (message_id);

-- +goose StatementBegin
CREATE FUNCTION note_text_to_index() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO search_backlog (message_id) VALUES (NEW.message_id);
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER note_text AFTER INSERT ON message_parts FOR EACH ROW WHEN (NEW.type = 'text') EXECUTE FUNCTION note_text_to_index();
INSERT INTO search_backlog (message_id) SELECT id FROM messages ORDER BY seq;

CREATE TABLE search_texts (
    message_id uuid PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    user_id    uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    seq        bigint NOT NULL,
    -- Without case and accents. planchat folds it, so that the database's locale plays no part.
    folded     text COLLATE "C" NOT NULL
);
CREATE INDEX ON search_texts (user_id, seq DESC);

-- The keys of a text: its owner, and at each place the next three characters of the word. No extension is needed, and no word boundary.
-- A text that could overfill a tsvector has the key ' unindexed', which every search asks for too. No word begins with a space.
-- substr counts from the start, so the text is first cut into short stretches. The cost keeps the planner from calling this as a filter.
-- +goose StatementBegin
CREATE FUNCTION search_keys(owner uuid, folded text) RETURNS tsvector LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE COST 100000 AS $$
BEGIN
    IF length(folded) > 50000 THEN
        RETURN array_to_tsvector(ARRAY[' ' || owner, ' unindexed']);
    END IF;
    RETURN array_to_tsvector((' ' || owner) || array_remove(ARRAY(
        SELECT split_part(substr(stretch, generate_series(1, 32), 3), ' ', 1)
        FROM (SELECT substr(folded, generate_series(1, length(folded), 32), 34) AS stretch OFFSET 0) stretches), ''));
END $$;
-- +goose StatementEnd
CREATE INDEX search_texts_keys ON search_texts USING gin (search_keys(user_id, folded)) WITH (gin_pending_list_limit = 1024);
-- ANALYZE would otherwise compute the keys of its whole sample.
ALTER INDEX search_texts_keys ALTER COLUMN 1 SET STATISTICS 0;
