-- Pages played one after another, with the score carried over.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL
) STRICT;

-- PNG files, kept once however often their stage is played.
CREATE TABLE textures (
    id INTEGER PRIMARY KEY, -- a hash of the pixels
    png BLOB NOT NULL
) STRICT;

-- Every match that was played.
CREATE TABLE takes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL REFERENCES runs,
    played_at INTEGER NOT NULL, -- seconds since 1970
    stage INTEGER NOT NULL, -- its identity
    simulation INTEGER NOT NULL,
    title TEXT NOT NULL,
    is_ranked INTEGER NOT NULL, -- solo, not practice or a race
    is_finished INTEGER NOT NULL,
    score INTEGER NOT NULL, -- gained on this stage
    seconds REAL NOT NULL,
    par INTEGER, -- seconds
    texture INTEGER NOT NULL REFERENCES textures,
    recording BLOB NOT NULL -- a recording file of one take, without its texture
) STRICT;

CREATE INDEX takes_by_stage ON takes (stage, simulation, score);
CREATE INDEX takes_by_run ON takes (run);
