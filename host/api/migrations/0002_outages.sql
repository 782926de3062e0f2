-- When its server was first found silent. NULL while it answers.
ALTER TABLE runs ADD COLUMN silent_at BIGINT;

-- The requests to add a seat that came with an Idempotency-Key.
CREATE TABLE seat_requests (
    run            TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    request_key    TEXT NOT NULL,
    request_digest TEXT NOT NULL,
    -- NULL until the run's server is known to have added it.
    seat           BIGINT,
    PRIMARY KEY (run, request_key),
    UNIQUE (run, seat)
);

-- No event with a higher `seq` has expired. A cursor above it names an event, or is from before a restore.
INSERT INTO counters SELECT 'expired', value FROM counters WHERE name = 'events';
