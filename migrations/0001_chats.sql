-- Times are milliseconds since 1970, in UTC. Columns marked JSON hold a type of the protocol crate.
-- Ids are never reused, because front ends and exports refer to them.

CREATE TABLE sessions (
    id         TEXT PRIMARY KEY,
    title      TEXT NOT NULL,
    pinned     INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    deleted_at INTEGER,
    rerun_of   INTEGER REFERENCES turns ON DELETE CASCADE, -- Such a chat is not listed.
    setup      TEXT -- JSON
) STRICT;
CREATE INDEX reruns_of_turn ON sessions (rerun_of) WHERE rerun_of IS NOT NULL;
CREATE INDEX sessions_in_order ON sessions (deleted_at, pinned DESC, updated_at DESC);

CREATE TABLE turns (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id  TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    owner       TEXT NOT NULL, -- The process that runs it.
    status      TEXT NOT NULL,
    error       TEXT, -- JSON
    notices     TEXT NOT NULL DEFAULT '[]', -- JSON
    skill       TEXT, -- JSON
    diagnosis   TEXT, -- JSON
    sent        TEXT NOT NULL DEFAULT '[]', -- JSON
    is_rerun    INTEGER NOT NULL DEFAULT 0,
    is_relayed  INTEGER NOT NULL DEFAULT 0, -- Its tools were another program's.
    replaced_by INTEGER,
    started_at  INTEGER NOT NULL,
    finished_at INTEGER,
    tools       TEXT NOT NULL DEFAULT '[]' -- JSON
) STRICT;
CREATE INDEX failed_turns ON turns (id) WHERE diagnosis IS NOT NULL OR status = 'interrupted';
CREATE INDEX turns_of_session ON turns (session_id);
CREATE UNIQUE INDEX one_running_turn ON turns (session_id) WHERE finished_at IS NULL;

-- The turns that make up each chat. A rerun's begins with those that stood before its original.
CREATE VIEW chat_turns AS
    SELECT session_id AS chat, * FROM turns WHERE replaced_by IS NULL
    UNION ALL
    SELECT sessions.id, earlier.* FROM sessions
    JOIN turns AS original ON original.id = rerun_of
    JOIN turns AS earlier ON earlier.session_id = original.session_id AND earlier.id < original.id
    WHERE earlier.replaced_by IS NULL OR earlier.replaced_by > original.id;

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
    turn_id        INTEGER REFERENCES turns ON DELETE CASCADE,
    call_id        INTEGER REFERENCES tool_calls ON DELETE CASCADE,
    model          TEXT NOT NULL,
    server         TEXT NOT NULL,
    is_stronger    INTEGER NOT NULL,
    status         TEXT NOT NULL,
    error          TEXT, -- JSON
    usage          TEXT NOT NULL DEFAULT '{}', -- JSON
    queued_at      INTEGER NOT NULL,
    started_at     INTEGER NOT NULL,
    loaded_at      INTEGER,
    first_token_at INTEGER,
    finished_at    INTEGER,
    filling        TEXT NOT NULL, -- JSON
    reply          TEXT, -- JSON
    body           TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX requests_of_turn ON model_requests (turn_id);
CREATE INDEX requests_of_call ON model_requests (call_id) WHERE call_id IS NOT NULL;
CREATE INDEX request_figures ON model_requests (model, started_at, status, first_token_at, finished_at, usage);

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
    evidence         TEXT, -- JSON
    data             TEXT, -- JSON: the result as the tool structured it.
    log              TEXT,
    result_for_model TEXT,
    result           TEXT
) STRICT;
CREATE INDEX calls_of_turn ON tool_calls (turn_id);
CREATE INDEX calls_of_session ON tool_calls (session_id);
CREATE INDEX calls_by_name ON tool_calls (name);
CREATE INDEX calls_by_status ON tool_calls (status);
CREATE INDEX calls_by_provider ON tool_calls (provider);
CREATE INDEX unfinished_calls ON tool_calls (owner) WHERE finished_at IS NULL;
CREATE INDEX call_figures ON tool_calls (name, provider, created_at, status, started_at, finished_at, fallback);

-- As message_words, for each call that has ended.
CREATE VIRTUAL TABLE call_words USING fts5 (words, content = '', contentless_delete = 1);
CREATE TRIGGER forget_call_words AFTER DELETE ON tool_calls BEGIN
    DELETE FROM call_words WHERE rowid = old.id;
END;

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

CREATE TABLE checks (
    turn_id INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE,
    name    TEXT NOT NULL,
    tools   TEXT NOT NULL, -- JSON
    words   TEXT NOT NULL, -- JSON
    last    TEXT -- JSON
) STRICT;

-- The latest test of each model. The server is empty for our own Ollama.
CREATE TABLE model_tests (
    server TEXT NOT NULL,
    model  TEXT NOT NULL COLLATE NOCASE,
    result TEXT NOT NULL, -- JSON
    PRIMARY KEY (server, model)
) STRICT;

CREATE TABLE notes (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    text       TEXT NOT NULL,
    updated_at INTEGER NOT NULL
) STRICT;
