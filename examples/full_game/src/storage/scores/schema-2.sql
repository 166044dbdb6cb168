-- On a normal or hard stage: the seconds for gold. Par is then the time for silver.
ALTER TABLE takes ADD COLUMN gold INTEGER;
