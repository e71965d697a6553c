-- From version 2 to 3: what history shows of a search, and of a language model.
ALTER TABLE observations ADD COLUMN max_streams INTEGER;
ALTER TABLE observations ADD COLUMN model_file TEXT;
ALTER TABLE observations ADD COLUMN ttft_s REAL;
ALTER TABLE observations ADD COLUMN ttft_low_s REAL;
ALTER TABLE observations ADD COLUMN ttft_high_s REAL;
ALTER TABLE observations ADD COLUMN memory_bytes REAL;
