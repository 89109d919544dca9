-- +goose Up
CREATE TABLE conversations (
    id           uuid PRIMARY KEY,
    user_id      uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    -- Set on a worker's transcript, which is a conversation that belongs to the one the user sees.
    parent_id    uuid REFERENCES conversations ON DELETE CASCADE,
    title        text NOT NULL DEFAULT '',
    -- A title from the first message may give way to the model's. The user's own never does.
    title_source text NOT NULL DEFAULT 'message' CHECK (title_source IN ('message', 'model', 'user')),
    leaf_id      uuid,
    -- The model and the tools that the last message chose.
    model        text,
    tools        jsonb NOT NULL DEFAULT '{}',
    unread       boolean NOT NULL DEFAULT false,
    -- When the user last sent a message or answered a question.
    asked_at     timestamptz NOT NULL DEFAULT now(),
    created_at   timestamptz NOT NULL DEFAULT now(),
    updated_at   timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON conversations (user_id, updated_at DESC, id DESC);
CREATE INDEX ON conversations (parent_id) WHERE parent_id IS NOT NULL;

CREATE TABLE messages (
    id              uuid PRIMARY KEY,
    conversation_id uuid NOT NULL REFERENCES conversations ON DELETE CASCADE,
    parent_id       uuid,
    -- Given under the conversation's lock, so it orders siblings and queued replies.
    seq             bigint GENERATED ALWAYS AS IDENTITY,
    role            text NOT NULL CHECK (role IN ('user', 'assistant', 'agent')),
    status          text NOT NULL CHECK (status IN ('pending', 'streaming', 'done', 'stopped', 'failed')),
    model           text,
    tools           jsonb NOT NULL DEFAULT '{}',
    -- The reply to the user's message that set this one off, by way of workers and agents' messages.
    turn_id         uuid,
    -- A user's message that answered a question, or denied an approval, of the reply before it.
    answers_wait    boolean NOT NULL DEFAULT false,
    error           jsonb,
    revision        integer NOT NULL DEFAULT 1,
    -- The attempt that the stored text belongs to.
    attempt         integer NOT NULL DEFAULT 1,
    created_at      timestamptz NOT NULL DEFAULT now(),
    finished_at     timestamptz,

    -- How far a reply has got. Each step is one model call that came to an end.
    steps           integer NOT NULL DEFAULT 0,
    -- The model call in flight. Only its holder may write, which fences out one that was given up for dead.
    model_call_id   uuid,
    tries           integer NOT NULL DEFAULT 0,
    latest_attempt  integer NOT NULL DEFAULT 1,
    -- The parts of the unfinished step, as last saved.
    draft           jsonb,
    stop_requested  boolean NOT NULL DEFAULT false,
    -- The reply ends after its current step, so that the next message is seen.
    yields          boolean NOT NULL DEFAULT false,
    -- On a reply that holds a summary: the model's context starts at this message, and at this step of its reply.
    context_seq     bigint,
    context_step    integer
);
CREATE INDEX ON messages (conversation_id, parent_id);
CREATE INDEX messages_unfinished ON messages (conversation_id, seq) WHERE status IN ('pending', 'streaming');
CREATE INDEX ON messages (turn_id) WHERE role = 'agent';

CREATE TABLE message_parts (
    message_id uuid NOT NULL REFERENCES messages ON DELETE CASCADE,
    position   integer NOT NULL,
    step       integer NOT NULL,
    type       text NOT NULL,
    text       text NOT NULL,
    -- On a step's first part: what the provider wants back with the step, byte for byte.
    extras     text NOT NULL DEFAULT '',
    call_id    uuid,
    sender     jsonb,
    PRIMARY KEY (message_id, position)
);

CREATE TABLE workers (
    id              uuid PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
    conversation_id uuid NOT NULL,
    -- The reply that spawned it, and shows it.
    reply_id        uuid NOT NULL,
    turn_id         uuid NOT NULL,
    type            text NOT NULL,
    task            text NOT NULL,
    token_budget    bigint NOT NULL,
    status          text NOT NULL DEFAULT 'running' CHECK (status IN ('running', 'done', 'failed', 'stopped')),
    created_at      timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON workers (conversation_id, status);
CREATE INDEX ON workers (turn_id);

-- What each model call took. A row outlives its conversation, so that deleting one changes no total.
CREATE TABLE model_calls (
    id              uuid PRIMARY KEY,
    user_id         uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    conversation_id uuid,
    message_id      uuid,
    turn_id         uuid,
    purpose         text NOT NULL,
    model           text NOT NULL,
    input_tokens    bigint NOT NULL,
    output_tokens   bigint NOT NULL,
    cached_tokens   bigint NOT NULL,
    estimated       boolean NOT NULL,
    -- In US dollars. Null where the price is unknown.
    cost            double precision,
    first_token_ms  integer,
    duration_ms     integer NOT NULL,
    error_code      text,
    created_at      timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON model_calls (user_id, created_at);
CREATE INDEX ON model_calls (message_id);
CREATE INDEX ON model_calls (turn_id, conversation_id);
