-- +goose Up
-- For the dashboard's list of everyone's conversations, and its filter by status.
CREATE INDEX conversations_traffic ON conversations (updated_at DESC, id DESC) WHERE parent_id IS NULL AND run_id IS NULL;
CREATE INDEX workers_running ON workers (conversation_id) WHERE status = 'running';
CREATE INDEX messages_failed ON messages (conversation_id, id) WHERE status = 'failed';
