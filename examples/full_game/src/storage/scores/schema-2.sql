-- On a normal or hard stage: the seconds for gold. Par is then the time for silver.
ALTER TABLE takes ADD COLUMN gold INTEGER;
-- 1 if the match counts for its run only as the run's best on its stage.
ALTER TABLE takes ADD COLUMN is_attempt INTEGER NOT NULL DEFAULT 0;

-- For older rows, the migration reads these from their recordings.
ALTER TABLE takes ADD COLUMN url TEXT NOT NULL DEFAULT '';
ALTER TABLE takes ADD COLUMN stage_index INTEGER NOT NULL DEFAULT 0;
ALTER TABLE takes ADD COLUMN difficulty TEXT NOT NULL DEFAULT 'classic';
ALTER TABLE takes ADD COLUMN has_large_gems INTEGER NOT NULL DEFAULT 0;
