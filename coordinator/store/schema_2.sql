-- From version 1 of results.db to version 2: labels and history.

-- Copies from the plan.
ALTER TABLE runs ADD COLUMN label TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN git_commit TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN git_dirty INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN imported INTEGER NOT NULL DEFAULT 0;

-- These spare listing and naming runs from reading past every plan.
CREATE INDEX runs_listed ON runs (
  number, id, started_unix_s, finished_unix_s, suite, devices, cases, ok,
  label, git_commit, git_dirty, imported);
CREATE INDEX runs_by_label ON runs (label);

-- The rest is computed from the events when a run finishes, so that history
-- reads no samples.
ALTER TABLE jobs ADD COLUMN facts BLOB;  -- DeviceFacts
ALTER TABLE jobs ADD COLUMN reference_version INTEGER NOT NULL DEFAULT 0;

CREATE TABLE observations (
  device TEXT NOT NULL,
  case_id TEXT NOT NULL,
  started_unix_s INTEGER NOT NULL,
  run INTEGER NOT NULL REFERENCES runs (number) ON DELETE CASCADE,
  label TEXT NOT NULL,
  status INTEGER NOT NULL,  -- CaseStatus
  workload_version INTEGER NOT NULL,
  input_digest TEXT NOT NULL,
  rounds INTEGER NOT NULL,
  median_s REAL,
  low_s REAL,
  high_s REAL,
  reference_s REAL,
  reference_low_s REAL,
  reference_high_s REAL,
  fast_s REAL,
  slow_s REAL,
  reference_fast_s REAL,
  reference_slow_s REAL,
  PRIMARY KEY (device, case_id, started_unix_s, run)
) WITHOUT ROWID;
CREATE INDEX observations_by_run ON observations (run);
