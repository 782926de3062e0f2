-- One text for SQLite and PostgreSQL; on SQLite, BYTEA is read as BLOB. Times are milliseconds since the Unix epoch.
-- A released migration never changes: sqlx checks its checksum.

CREATE TABLE artifacts (
    digest   TEXT PRIMARY KEY,
    manifest TEXT NOT NULL,
    bytes    BYTEA NOT NULL
);

CREATE TABLE versions (
    mission TEXT NOT NULL,
    version TEXT NOT NULL,
    digest  TEXT NOT NULL REFERENCES artifacts (digest),
    PRIMARY KEY (mission, version)
);

CREATE TABLE missions (
    id              TEXT PRIMARY KEY,
    current_version TEXT NOT NULL
);

CREATE TABLE runs (
    id             TEXT PRIMARY KEY,
    mission        TEXT NOT NULL,
    version        TEXT NOT NULL,
    guest          BIGINT NOT NULL,
    -- `placing` until a server has taken it; no backend sees that.
    status         TEXT NOT NULL,
    reason         TEXT,
    server         TEXT NOT NULL DEFAULT '',
    server_url     TEXT NOT NULL DEFAULT '',
    -- The one room that may admit players and report.
    room           TEXT NOT NULL DEFAULT '',
    came           BIGINT NOT NULL DEFAULT 0,
    -- A JSON list with a count for each team, or `[]` while none is open.
    open_seats     TEXT NOT NULL DEFAULT '[]',
    report_for     BIGINT NOT NULL,
    no_show        BIGINT NOT NULL,
    opened_at      BIGINT NOT NULL,
    heard_at       BIGINT NOT NULL,
    ended_at       BIGINT,
    result         TEXT,
    outcome        TEXT,
    -- Of the result as it was reported, so that a repeat is known even after an account was erased from it.
    result_digest  TEXT,
    request_key    TEXT UNIQUE,
    request_digest TEXT NOT NULL
);
CREATE INDEX runs_by_status ON runs (status, id);
CREATE INDEX runs_by_outcome ON runs (outcome, id);
CREATE INDEX runs_by_end ON runs (ended_at);

CREATE TABLE seats (
    run     TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    seat    BIGINT NOT NULL,
    -- NULL once erased.
    account TEXT,
    PRIMARY KEY (run, seat)
);
CREATE INDEX seats_by_account ON seats (account);

CREATE TABLE journals (
    run       TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    stored_at BIGINT NOT NULL,
    bytes     BYTEA NOT NULL
);
CREATE INDEX journals_by_age ON journals (stored_at);

-- Every change of a run's status, which is also the queue of webhooks.
CREATE TABLE events (
    seq         BIGINT PRIMARY KEY,
    run         TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    status      TEXT NOT NULL,
    reason      TEXT,
    happened_at BIGINT NOT NULL,
    tries       BIGINT NOT NULL DEFAULT 0,
    -- NULL once it is delivered or given up.
    due_at      BIGINT
);
CREATE INDEX events_by_run ON events (run);
CREATE INDEX events_by_due ON events (due_at);

-- Updating a row takes its lock until the commit, which puts the API processes in one order.
CREATE TABLE counters (
    name  TEXT PRIMARY KEY,
    value BIGINT NOT NULL
);
INSERT INTO counters VALUES ('events', 0), ('levels', 0);

CREATE TABLE servers (
    id        TEXT PRIMARY KEY,
    heartbeat TEXT NOT NULL,
    heard_at  BIGINT NOT NULL
);

-- Places in level rooms that were promised to players who have yet to connect.
CREATE TABLE promises (
    account    TEXT PRIMARY KEY,
    room       TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
