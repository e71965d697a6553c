-- Version 1 of results.db. Blobs are Protocol Buffers messages from proto/.

CREATE TABLE runs (
  number INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  started_unix_s INTEGER NOT NULL,
  finished_unix_s INTEGER,
  suite TEXT NOT NULL,
  devices INTEGER NOT NULL,
  cases INTEGER NOT NULL,
  -- Results that are ok so far, so that listing runs reads no events.
  ok INTEGER NOT NULL DEFAULT 0,
  plan BLOB NOT NULL  -- RunPlan
);

-- One for each device in a run.
CREATE TABLE jobs (
  number INTEGER PRIMARY KEY,
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  device TEXT NOT NULL,
  description BLOB NOT NULL,  -- DeviceRecord: name, address and tags
  given_up BLOB,              -- JobFinished
  UNIQUE (run_id, device)
);

CREATE TABLE events (
  job INTEGER NOT NULL REFERENCES jobs (number) ON DELETE CASCADE,
  epoch TEXT NOT NULL,
  sequence INTEGER NOT NULL,
  case_id TEXT,
  event BLOB NOT NULL,  -- Event, with the raw samples
  UNIQUE (job, epoch, sequence)
);
