CREATE TABLE api_keys (
    id         TEXT PRIMARY KEY,
    -- The key is random and long, so its SHA-256 needs no salt.
    digest     TEXT NOT NULL UNIQUE,
    name       TEXT NOT NULL,
    -- A JSON list.
    scopes     TEXT NOT NULL,
    creator    TEXT,
    created_at BIGINT NOT NULL,
    revoked_at BIGINT
);

CREATE TABLE audit (
    id          TEXT PRIMARY KEY,
    api_key     TEXT NOT NULL,
    happened_at BIGINT NOT NULL,
    operation   TEXT NOT NULL,
    path        TEXT NOT NULL,
    detail      TEXT
);
CREATE INDEX audit_by_key ON audit (api_key, id);
CREATE INDEX audit_by_age ON audit (happened_at);

CREATE TABLE creators (
    name         TEXT PRIMARY KEY,
    stored_bytes BIGINT NOT NULL DEFAULT 0
);

-- What a creator has used of a quota in one hour since the Unix epoch.
CREATE TABLE rates (
    creator TEXT NOT NULL,
    quota   TEXT NOT NULL,
    hour    BIGINT NOT NULL,
    used    BIGINT NOT NULL,
    PRIMARY KEY (creator, quota)
);

-- `current_version` is '' while there is none. `next_version` is a held one that will be current once it is live.
ALTER TABLE missions ADD COLUMN creator TEXT;
ALTER TABLE missions ADD COLUMN next_version TEXT;
CREATE INDEX missions_by_creator ON missions (creator);
CREATE INDEX versions_by_digest ON versions (digest);

-- An artifact with no row is live.
CREATE TABLE reviews (
    digest       TEXT PRIMARY KEY,
    state        TEXT NOT NULL,
    -- When it was last published, chosen or let through.
    wanted_at    BIGINT NOT NULL,
    trial        TEXT,
    trial_due_at BIGINT,
    -- The servers that failed or went silent while they tried it.
    trial_faults BIGINT NOT NULL DEFAULT 0
);
INSERT INTO reviews (digest, state, wanted_at) SELECT DISTINCT digest, 'live', 0 FROM versions;
CREATE INDEX reviews_by_state ON reviews (state, wanted_at);
CREATE INDEX reviews_by_due ON reviews (trial_due_at);

ALTER TABLE runs ADD COLUMN practice BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN metadata TEXT;
-- A JSON object.
ALTER TABLE runs ADD COLUMN labels TEXT NOT NULL DEFAULT '{}';
-- The creator whose key opened it.
ALTER TABLE runs ADD COLUMN opener TEXT;
CREATE INDEX runs_by_mission ON runs (mission, id);
CREATE INDEX runs_by_opener ON runs (opener, status) WHERE opener IS NOT NULL;

ALTER TABLE seats ADD COLUMN team BIGINT;
ALTER TABLE seats ADD COLUMN party TEXT;
ALTER TABLE seats ADD COLUMN bot BIGINT NOT NULL DEFAULT 0;

-- What one process has said of one room. A stint's id sorts by its start.
CREATE TABLE statements (
    stint     TEXT PRIMARY KEY,
    run       TEXT,
    mission   TEXT NOT NULL,
    version   TEXT NOT NULL,
    first_at  BIGINT NOT NULL,
    cpu_us    BIGINT NOT NULL,
    fuel      BIGINT NOT NULL,
    player_ms BIGINT NOT NULL,
    log       TEXT,
    failure   TEXT,
    failed_at BIGINT
);
CREATE INDEX statements_by_run ON statements (run);
CREATE INDEX statements_by_mission ON statements (mission, first_at);
CREATE INDEX statements_by_age ON statements (first_at);
CREATE INDEX statements_with_logs ON statements (first_at) WHERE log IS NOT NULL;
CREATE INDEX statements_that_failed ON statements (stint) WHERE failure IS NOT NULL;

-- `name` is a digest of the level's, of the caller's name for the room, and of the creator that asked.
CREATE TABLE private_rooms (
    name       TEXT PRIMARY KEY,
    server_url TEXT NOT NULL,
    room       TEXT NOT NULL,
    asked_at   BIGINT NOT NULL
);

-- What came of a webhook's last try, unless it was taken.
ALTER TABLE events ADD COLUMN failure TEXT;
CREATE INDEX events_that_failed ON events (seq) WHERE failure IS NOT NULL;

CREATE TABLE queues (
    name       TEXT PRIMARY KEY,
    definition TEXT NOT NULL
);

-- Tickets on their way into a run. Until `due_at` the process that made it, or last took it up, is left to it.
CREATE TABLE matches (
    id      TEXT PRIMARY KEY,
    queue   TEXT NOT NULL,
    plan    TEXT NOT NULL,
    due_at  BIGINT NOT NULL
);

CREATE TABLE tickets (
    id         TEXT PRIMARY KEY,
    queue      TEXT NOT NULL,
    -- `placing` while it is in a match; a backend sees that as `waiting`.
    status     TEXT NOT NULL,
    size       BIGINT NOT NULL,
    rating     DOUBLE PRECISION NOT NULL,
    made_at    BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    in_match   TEXT,
    -- The live runs that have refused it, with spaces between.
    refused_by TEXT NOT NULL DEFAULT '',
    run        TEXT REFERENCES runs (id) ON DELETE CASCADE,
    team       BIGINT,
    first_seat BIGINT
);
CREATE INDEX tickets_by_status ON tickets (status, queue, id);
CREATE INDEX tickets_by_match ON tickets (in_match);
CREATE INDEX tickets_by_run ON tickets (run);

CREATE TABLE ticket_seats (
    ticket  TEXT NOT NULL REFERENCES tickets (id) ON DELETE CASCADE,
    place   BIGINT NOT NULL,
    account TEXT NOT NULL,
    -- Its name and data, as JSON, for as long as its ticket waits.
    waiting TEXT,
    PRIMARY KEY (ticket, place)
);
CREATE INDEX ticket_seats_by_account ON ticket_seats (account);
CREATE UNIQUE INDEX one_ticket_at_a_time ON ticket_seats (account) WHERE waiting IS NOT NULL;

CREATE TABLE ratings (
    account     TEXT NOT NULL,
    queue       TEXT NOT NULL,
    rating      DOUBLE PRECISION NOT NULL,
    uncertainty DOUBLE PRECISION NOT NULL,
    runs        BIGINT NOT NULL,
    PRIMARY KEY (account, queue)
);

CREATE TABLE saves (
    account TEXT NOT NULL,
    mission TEXT NOT NULL,
    value   TEXT NOT NULL,
    PRIMARY KEY (account, mission)
);
-- `written` or `refused`.
ALTER TABLE seats ADD COLUMN save TEXT;

-- Each account's best. `board` is its name after a `+` or, if the lowest is best, a `-`; the best `merit` is the highest.
CREATE TABLE board_entries (
    mission       TEXT NOT NULL,
    board         TEXT NOT NULL,
    account       TEXT NOT NULL,
    merit         DOUBLE PRECISION NOT NULL,
    made_at       BIGINT NOT NULL,
    run           TEXT REFERENCES runs (id) ON DELETE SET NULL,
    verified      BIGINT NOT NULL,
    verify_due_at BIGINT,
    PRIMARY KEY (mission, board, account)
);
CREATE INDEX board_entries_by_rank ON board_entries (mission, board, merit DESC, made_at, account);
CREATE INDEX board_entries_by_account ON board_entries (account);
CREATE INDEX board_entries_by_run ON board_entries (run);
CREATE INDEX board_entries_by_due ON board_entries (verify_due_at);

-- The runs of each board's best hundred, as of the last expiry.
CREATE TABLE runs_on_show (
    kept TEXT PRIMARY KEY
);
INSERT INTO counters VALUES ('boards', 0);
