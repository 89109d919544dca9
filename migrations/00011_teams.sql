-- +goose Up
CREATE TABLE teams (
    id          uuid PRIMARY KEY,
    name        text NOT NULL,
    -- A personal team has its user's id, and no other member.
    personal_of uuid UNIQUE REFERENCES users ON DELETE CASCADE CHECK (personal_of = id),
    -- The identity provider's group whose people are members.
    group_name  text,
    created_at  timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON teams (group_name) WHERE group_name IS NOT NULL;

CREATE TABLE team_members (
    team_id    uuid NOT NULL REFERENCES teams ON DELETE CASCADE,
    user_id    uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    role       text NOT NULL CHECK (role IN ('admin', 'member')),
    via_group  boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (team_id, user_id)
);
CREATE INDEX ON team_members (user_id);

-- It names an address and not a user, so that inviting tells nobody who has an account.
CREATE TABLE team_invitations (
    id         uuid PRIMARY KEY,
    team_id    uuid NOT NULL REFERENCES teams ON DELETE CASCADE,
    email      text NOT NULL CHECK (email = lower(email)),
    role       text NOT NULL CHECK (role IN ('admin', 'member')),
    invited_by uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz NOT NULL,
    UNIQUE (team_id, email)
);
CREATE INDEX ON team_invitations (email);
CREATE INDEX ON team_invitations (invited_by);
