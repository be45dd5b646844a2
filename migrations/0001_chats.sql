-- Times are milliseconds since 1970, in UTC. Columns marked JSON hold a type of the protocol crate.
-- Ids are never reused, because front ends and exports refer to them.

CREATE TABLE sessions (
    id         TEXT PRIMARY KEY,
    title      TEXT NOT NULL,
    pinned     INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    deleted_at INTEGER
) STRICT;
CREATE INDEX sessions_in_order ON sessions (deleted_at, pinned DESC, updated_at DESC);

CREATE TABLE turns (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id  TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    owner       TEXT NOT NULL, -- The process that runs it.
    status      TEXT NOT NULL,
    error       TEXT, -- JSON
    notices     TEXT NOT NULL DEFAULT '[]', -- JSON
    skill       TEXT, -- JSON
    superseded  INTEGER NOT NULL DEFAULT 0,
    started_at  INTEGER NOT NULL,
    finished_at INTEGER
) STRICT;
CREATE INDEX turns_of_session ON turns (session_id);
CREATE UNIQUE INDEX one_running_turn ON turns (session_id) WHERE finished_at IS NULL;

CREATE TABLE messages (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id  TEXT NOT NULL,
    turn_id     INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
    role        TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    attachments TEXT NOT NULL, -- JSON
    briefing    TEXT NOT NULL DEFAULT '',
    content     TEXT NOT NULL,
    thinking    TEXT NOT NULL
) STRICT;
CREATE INDEX messages_of_turn ON messages (turn_id);

-- Each row has its message's id, and the message's words with Chinese characters spaced apart.
CREATE VIRTUAL TABLE message_words USING fts5 (words, content = '', contentless_delete = 1);
CREATE TRIGGER forget_words AFTER DELETE ON messages BEGIN
    DELETE FROM message_words WHERE rowid = old.id;
END;

CREATE TABLE model_requests (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    turn_id        INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
    model          TEXT NOT NULL,
    status         TEXT NOT NULL,
    error          TEXT, -- JSON
    usage          TEXT NOT NULL DEFAULT '{}', -- JSON
    started_at     INTEGER NOT NULL,
    first_token_at INTEGER,
    finished_at    INTEGER,
    reply          TEXT, -- JSON
    body           TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX requests_of_turn ON model_requests (turn_id);

-- The long columns come last, so that listing calls does not page through them.
CREATE TABLE tool_calls (
    id               INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id       TEXT,
    turn_id          INTEGER REFERENCES turns ON DELETE CASCADE,
    message_id       INTEGER,
    owner            TEXT NOT NULL,
    name             TEXT NOT NULL,
    provider         TEXT, -- JSON
    label            TEXT NOT NULL, -- JSON
    summary          TEXT, -- JSON
    status           TEXT NOT NULL,
    question         TEXT, -- JSON
    error            TEXT, -- JSON
    fallback         TEXT, -- JSON
    pictures         INTEGER NOT NULL DEFAULT 0,
    sources          TEXT NOT NULL DEFAULT '[]', -- JSON
    saved            TEXT, -- JSON
    created_at       INTEGER NOT NULL,
    started_at       INTEGER,
    finished_at      INTEGER,
    arguments        TEXT NOT NULL, -- JSON
    query            TEXT, -- JSON
    log              TEXT,
    result_for_model TEXT,
    result           TEXT
) STRICT;
CREATE INDEX calls_of_turn ON tool_calls (turn_id);
CREATE INDEX calls_of_session ON tool_calls (session_id);
CREATE INDEX calls_by_name ON tool_calls (name);
CREATE INDEX calls_by_status ON tool_calls (status);
CREATE INDEX unfinished_calls ON tool_calls (owner) WHERE finished_at IS NULL;

-- The pictures that came with a call's result, each as a data: address.
CREATE TABLE pictures (
    call_id INTEGER NOT NULL REFERENCES tool_calls ON DELETE CASCADE,
    address TEXT NOT NULL
) STRICT;
CREATE INDEX pictures_of_call ON pictures (call_id);

-- A standing approval: for one chat, or for all when there is no session.
CREATE TABLE grants (
    tool        TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    session_id  TEXT REFERENCES sessions ON DELETE CASCADE
) STRICT;

-- What a file held before a call changed it. The row goes when the change is undone.
CREATE TABLE file_changes (
    call_id       INTEGER PRIMARY KEY REFERENCES tool_calls ON DELETE CASCADE,
    path          TEXT NOT NULL,
    after_version TEXT NOT NULL,
    before        BLOB -- Null when the call created the file.
) STRICT;

-- A call's query as the documents crate takes it, and the version of the files that it ran on.
CREATE TABLE queries (
    call_id INTEGER PRIMARY KEY REFERENCES tool_calls ON DELETE CASCADE,
    query   TEXT NOT NULL,
    version TEXT NOT NULL
) STRICT;

CREATE TABLE notes (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    text       TEXT NOT NULL,
    updated_at INTEGER NOT NULL
) STRICT;
