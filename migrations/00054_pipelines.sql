-- +goose Up
CREATE TABLE pipelines (
    id         uuid PRIMARY KEY,
    user_id    uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    definition jsonb NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON pipelines (user_id, updated_at DESC, id DESC);

CREATE TABLE pipeline_runs (
    id          uuid PRIMARY KEY,
    user_id     uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    -- No foreign key: a run and its files outlive the pipeline.
    pipeline_id uuid NOT NULL,
    -- The pipeline as it was at the start, with the model that was chosen.
    definition  jsonb NOT NULL,
    file_name   text NOT NULL,
    -- How many rows of each sheet a dry run takes. 0 on any other run.
    sample_rows integer NOT NULL,
    status      text NOT NULL DEFAULT 'running' CHECK (status IN ('running', 'review', 'done', 'failed', 'cancelled', 'rejected')),
    -- The position of the step that it has got to.
    step        integer NOT NULL DEFAULT 0,
    error       jsonb,
    created_at  timestamptz NOT NULL DEFAULT now(),
    updated_at  timestamptz NOT NULL DEFAULT now(),
    finished_at timestamptz
);
CREATE INDEX ON pipeline_runs (user_id, created_at DESC, id DESC);
CREATE INDEX ON pipeline_runs (pipeline_id, created_at DESC, id DESC);
CREATE INDEX pipeline_runs_open ON pipeline_runs (user_id, status) WHERE status IN ('running', 'review');

-- Set on the transcript of a run's step, which no list of chats shows.
ALTER TABLE conversations ADD COLUMN run_id uuid REFERENCES pipeline_runs ON DELETE CASCADE;
CREATE INDEX ON conversations (run_id) WHERE run_id IS NOT NULL;
