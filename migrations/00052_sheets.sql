-- +goose Up
-- What the sheet tools have made of an attached spreadsheet, one row for each call. The attachment itself never changes.
CREATE TABLE sheet_edits (
    seq             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    call_id         uuid NOT NULL UNIQUE,
    conversation_id uuid NOT NULL REFERENCES conversations ON DELETE CASCADE,
    -- The reply that made it, itself or by a worker. It counts only on the branches that have that reply.
    message_id      uuid NOT NULL,
    source_id       uuid NOT NULL,
    -- The version that undoing it leads to, or 0 for the attachment.
    previous        bigint NOT NULL,
    -- Null on a download, and once the version is too old to be kept.
    file_id         uuid REFERENCES files ON DELETE CASCADE,
    -- What the call answers if it is made again after a crash.
    result          text NOT NULL
);
CREATE INDEX ON sheet_edits (conversation_id, source_id, seq);
CREATE INDEX ON sheet_edits (file_id);
CREATE TRIGGER hold_file AFTER INSERT OR DELETE OR UPDATE OF file_id ON sheet_edits
    FOR EACH ROW EXECUTE FUNCTION count_file_use('file_id');

-- What the model has answered for the rows of a column that is not filled yet.
CREATE TABLE sheet_answers (
    -- Digests: of the conversation and the instruction, and of the row.
    job             uuid NOT NULL,
    input           uuid NOT NULL,
    conversation_id uuid NOT NULL REFERENCES conversations ON DELETE CASCADE,
    answer          text NOT NULL,
    PRIMARY KEY (job, input)
);
CREATE INDEX ON sheet_answers (conversation_id);
