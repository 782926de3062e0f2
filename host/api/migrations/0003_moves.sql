ALTER TABLE runs ADD COLUMN moves BIGINT NOT NULL DEFAULT 0;
-- The epoch of the last room that was asked to take the run over, and when that takeover last showed life.
ALTER TABLE runs ADD COLUMN epoch BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN taking_at BIGINT;

-- What has come of an open run's journal. An erasure deletes the row, and nothing makes it again.
CREATE TABLE shipments (
    run            TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    -- As in `runs`. Here, one row's lock puts a batch and a takeover in order.
    room           TEXT NOT NULL,
    size           BIGINT NOT NULL DEFAULT 0,
    checksum       BIGINT NOT NULL DEFAULT 0,
    movable        BIGINT NOT NULL DEFAULT 0,
    server_release TEXT NOT NULL DEFAULT '',
    shipped_at     BIGINT NOT NULL DEFAULT 0,
    -- When its server was first found without the room.
    missing_at     BIGINT,
    -- The servers that could not play it, or went silent while they tried, in a row.
    faults         BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE journal_pieces (
    run        TEXT NOT NULL REFERENCES shipments (run) ON DELETE CASCADE,
    first_byte BIGINT NOT NULL,
    bytes      BYTEA NOT NULL,
    PRIMARY KEY (run, first_byte)
);

-- The last snapshot of an open run, unless that is in the object store.
CREATE TABLE snapshots (
    run   TEXT PRIMARY KEY REFERENCES shipments (run) ON DELETE CASCADE,
    bytes BYTEA NOT NULL
);

-- What the object store has of runs. A row comes before its object and goes after it, so none is ever forgotten.
-- An artifact that is there has no row here, and no bytes in `artifacts`.
CREATE TABLE objects (
    name       TEXT PRIMARY KEY,
    run        TEXT NOT NULL,
    -- `recordings`, `snapshots`, or `journals` for pieces of an open run's that were rolled up.
    kind       TEXT NOT NULL,
    first_byte BIGINT NOT NULL DEFAULT 0,
    size       BIGINT NOT NULL DEFAULT 0,
    stored_at  BIGINT NOT NULL,
    -- When it is to be deleted. NULL while it is whole and wanted.
    due_at     BIGINT
);
CREATE INDEX objects_by_run ON objects (run, kind);
CREATE INDEX objects_by_age ON objects (kind, stored_at);
CREATE INDEX objects_by_due ON objects (due_at);

-- Events that have no `seq` yet. They are put in order in batches, so that no transaction waits for another run's.
CREATE TABLE new_events (
    arrival     BIGSERIAL PRIMARY KEY,
    run         TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    status      TEXT NOT NULL,
    reason      TEXT,
    happened_at BIGINT NOT NULL,
    due_at      BIGINT
);
CREATE INDEX new_events_by_run ON new_events (run);

-- For a server that sends its rooms' changes: its present start, and the last beat up to which none was missed.
-- That is -1 while a whole beat is being taken.
ALTER TABLE servers ADD COLUMN instance TEXT NOT NULL DEFAULT '';
ALTER TABLE servers ADD COLUMN beat BIGINT;
CREATE INDEX runs_by_server ON runs (status, server);
