-- +goose Up
-- On a reply: the origin of the message that began its turn. Empty for the user's own.
ALTER TABLE messages ADD COLUMN origin text NOT NULL DEFAULT '';
CREATE INDEX messages_of_turn ON messages (turn_id) WHERE role = 'assistant';

ALTER TABLE users ADD COLUMN client_purchases boolean NOT NULL DEFAULT false;

-- A call that an MCP client makes itself has no conversation. The client is an API token or an OAuth grant.
ALTER TABLE tool_calls
    ADD COLUMN client_id   uuid,
    ADD COLUMN client_name text NOT NULL DEFAULT '',
    -- Equal for a call and its repeats. Null once the client has had the result.
    ADD COLUMN client_key  text;
CREATE INDEX ON tool_calls (client_id, client_key) WHERE client_key IS NOT NULL;
CREATE INDEX ON tool_calls (client_id, signature, started_at) WHERE client_id IS NOT NULL;
CREATE INDEX client_calls_by_end ON tool_calls (finished_at) WHERE client_id IS NOT NULL;

-- What a client must send back with the user's answer. Null unless it has been told to ask, and has not answered.
ALTER TABLE waits ADD COLUMN client_ticket text;
