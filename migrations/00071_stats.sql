-- +goose Up
-- Sums for each past day in UTC, which keep the dashboard quick and outlive the rows that they were made from.
CREATE TABLE stats_models (
    start            timestamptz NOT NULL,
    model            text NOT NULL,
    error_code       text NOT NULL,
    -- n stands for a first token after about 1.1^n ms, and -1 for none.
    first_token_band integer NOT NULL,
    calls            bigint NOT NULL,
    input_tokens     bigint NOT NULL,
    output_tokens    bigint NOT NULL,
    cost             double precision NOT NULL,
    unpriced_calls   bigint NOT NULL,
    PRIMARY KEY (start, model, error_code, first_token_band)
);

CREATE TABLE stats_users (
    start         timestamptz NOT NULL,
    user_id       uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    conversations bigint NOT NULL,
    messages      bigint NOT NULL,
    tokens        bigint NOT NULL,
    cost          double precision NOT NULL,
    PRIMARY KEY (start, user_id)
);
CREATE INDEX ON stats_users (user_id);

CREATE TABLE stats_tools (
    start    timestamptz NOT NULL,
    service  text NOT NULL,
    tool     text NOT NULL,
    decision text NOT NULL,
    outcome  text NOT NULL,
    calls    bigint NOT NULL
);
CREATE INDEX ON stats_tools (start);

CREATE INDEX ON model_calls (created_at);
CREATE INDEX ON messages (created_at) WHERE role = 'user';
CREATE INDEX ON conversations (created_at);
CREATE INDEX ON audit_log (finished_at) WHERE finished_at IS NOT NULL;
