-- +goose Up
-- A user's own limit, which replaces the config's for the same period and unit.
CREATE TABLE user_budgets (
    user_id uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    per     text NOT NULL CHECK (per IN ('hour', 'day', 'month')),
    unit    text NOT NULL CHECK (unit IN ('tokens', 'cost')),
    -- Tokens, or US dollars. Null is no limit.
    amount  double precision CHECK (amount BETWEEN 0.01 AND 1e15),
    PRIMARY KEY (user_id, per, unit)
);
