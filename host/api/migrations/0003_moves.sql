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
    -- The servers that could not play it, or went silent while they tried, since it last changed its owner.
    faults         BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE journal_pieces (
    run        TEXT NOT NULL REFERENCES shipments (run) ON DELETE CASCADE,
    first_byte BIGINT NOT NULL,
    bytes      BYTEA NOT NULL,
    PRIMARY KEY (run, first_byte)
);
