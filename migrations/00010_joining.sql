-- +goose Up
-- An admin's permission for an address to create an account.
CREATE TABLE invitations (
    id         uuid PRIMARY KEY,
    email      text NOT NULL UNIQUE CHECK (email = lower(email)),
    admin      boolean NOT NULL,
    invited_by uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz NOT NULL
);

-- Mail that has yet to be sent. Its text and its link are made at that moment, and never stored.
CREATE TABLE mails (
    id         uuid PRIMARY KEY,
    kind       text NOT NULL,
    email      text NOT NULL,
    language   text NOT NULL,
    -- The team invitation that it tells of, or all zeros.
    subject_id uuid NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
