//! The search index. It is a database of its own in the cache, and can be deleted at any time.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use deskhand_documents::read::Position;
use serde::Serialize;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteRow, SqliteSynchronous};
use sqlx::{Row, SqlitePool, query, query_as, query_scalar};

use super::{Stored, from_json, to_json};
use crate::{Result, disk, now};

/// A change to the tables, or to how files are read, needs a new name.
const FILE: &str = "index-1.db";
const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS origins (path TEXT PRIMARY KEY, used_at INTEGER NOT NULL);
    CREATE TABLE IF NOT EXISTS files (
        id INTEGER PRIMARY KEY, path TEXT UNIQUE, origin TEXT REFERENCES origins ON DELETE CASCADE, stamp TEXT, unreadable INTEGER);
    CREATE INDEX IF NOT EXISTS files_of_origin ON files (origin);
    CREATE TABLE IF NOT EXISTS passages (
        id INTEGER PRIMARY KEY, file INTEGER REFERENCES files ON DELETE CASCADE, part INTEGER, position TEXT, text TEXT);
    CREATE INDEX IF NOT EXISTS passages_of_file ON passages (file);
    CREATE TABLE IF NOT EXISTS vectors (id INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE, vector BLOB);
    CREATE TABLE IF NOT EXISTS outlines (file INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE, outline TEXT);
    CREATE TABLE IF NOT EXISTS model (name TEXT PRIMARY KEY);
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (terms, content = '', contentless_delete = 1, tokenize = 'porter unicode61');
    CREATE TRIGGER IF NOT EXISTS forget_words AFTER DELETE ON passages BEGIN DELETE FROM words WHERE rowid = old.id; END;";
/// A folder or attachment that nobody has searched for this long is forgotten.
const KEPT_MS: i64 = 30 * 24 * 3600 * 1000;
/// Passages that fit far worse than the best are noise.
const LEAST_SHARE_OF_BEST: f64 = 0.35;

pub struct IndexStore(SqlitePool);

#[derive(Clone)]
pub struct IndexedFile {
    pub path: String,
    /// The folder or attachment through which it is within reach.
    pub origin: String,
    /// Changes when the file does.
    pub stamp: String,
    pub is_unreadable: bool,
}

#[derive(Serialize)]
pub struct NewPassage {
    pub part: u32,
    pub position: Position,
    pub text: String,
    pub words: String,
}

pub struct Hit {
    pub path: String,
    pub part: u32,
    pub position: Position,
    pub text: String,
}

impl IndexStore {
    pub async fn open(folder: PathBuf) -> Result<Self> {
        disk::create_folder(&folder)?;
        let path = folder.join(FILE);
        match Self::connect(&path).await {
            // SQLITE_CORRUPT and SQLITE_NOTADB.
            Err(sqlx::Error::Database(error)) if matches!(error.code().as_deref(), Some("11" | "26")) => {
                std::fs::remove_file(&path).map_err(|error| disk::fault(path.display(), error))?;
                Self::connect(&path).await.stored()
            }
            outcome => outcome.stored(),
        }
    }

    async fn connect(path: &Path) -> sqlx::Result<Self> {
        let options = SqliteConnectOptions::new()
            .filename(path)
            .create_if_missing(true)
            .busy_timeout(Duration::from_secs(15));
        let pool = SqlitePool::connect_with(
            options.journal_mode(SqliteJournalMode::Wal).synchronous(SqliteSynchronous::Normal),
        )
        .await?;
        sqlx::raw_sql(TABLES).execute(&pool).await?;
        query("DELETE FROM origins WHERE used_at < ?").bind(now() - KEPT_MS).execute(&pool).await?;
        Ok(Self(pool))
    }

    pub async fn close(&self) {
        self.0.close().await;
    }

    /// By path, for the files of these origins, which it notes as being in use.
    pub async fn stamps(&self, origins: &[String]) -> Result<HashMap<String, String>> {
        let note = query(
            "INSERT INTO origins SELECT value, ? FROM json_each(?) WHERE true ON CONFLICT DO UPDATE SET used_at = excluded.used_at",
        );
        note.bind(now()).bind(to_json(&origins)).execute(&self.0).await.stored()?;
        let select = query_scalar(
            "SELECT json_group_object(path, stamp) FROM files WHERE origin IN (SELECT value FROM json_each(?))",
        );
        let stamps: String = select.bind(to_json(&origins)).fetch_one(&self.0).await.stored()?;
        Ok(serde_json::from_str(&stamps).unwrap_or_default())
    }

    pub async fn forget(&self, paths: &[String]) -> Result<()> {
        query("DELETE FROM files WHERE path IN (SELECT value FROM json_each(?))")
            .bind(to_json(&paths))
            .execute(&self.0)
            .await
            .stored()
            .map(drop)
    }

    pub async fn add(&self, file: &IndexedFile, passages: &[NewPassage]) -> Result<()> {
        let mut database = self.0.begin_with("BEGIN IMMEDIATE").await.stored()?;
        query("DELETE FROM files WHERE path = ?").bind(&file.path).execute(&mut *database).await.stored()?;
        let insert = query_as(
            "INSERT INTO files VALUES (NULL, ?, ?, ?, ?) RETURNING id, (SELECT coalesce(max(id), 0) + 1 FROM passages)",
        );
        let insert = insert.bind(&file.path).bind(&file.origin).bind(&file.stamp).bind(file.is_unreadable);
        let (id, first): (i64, i64) = insert.fetch_one(&mut *database).await.stored()?;
        for statement in [
            "INSERT INTO passages SELECT ?2 + key, ?3, value ->> 'part', value -> 'position', value ->> 'text' FROM json_each(?1)",
            "INSERT INTO words (rowid, terms) SELECT ?2 + key, value ->> 'words' FROM json_each(?1) WHERE ?3",
        ] {
            query(statement)
                .bind(to_json(&passages))
                .bind(first)
                .bind(id)
                .execute(&mut *database)
                .await
                .stored()?;
        }
        database.commit().await.stored()
    }

    /// The files, and those among them that could not be read whole.
    pub async fn counts(&self, origins: &[String]) -> Result<(u32, u32)> {
        let select = query_as(
            "SELECT count(*), count(nullif(unreadable, 0)) FROM files WHERE origin IN (SELECT value FROM json_each(?))",
        );
        select.bind(to_json(&origins)).fetch_one(&self.0).await.stored()
    }

    /// The best first, from one file or from all.
    pub async fn by_words(
        &self,
        origins: &[String],
        only: Option<&str>,
        terms: &str,
        count: usize,
    ) -> Result<Vec<i64>> {
        let select = query_as(
            "SELECT words.rowid, -rank FROM words CROSS JOIN passages ON passages.id = words.rowid CROSS JOIN files ON files.id = file
             WHERE words MATCH ? AND origin IN (SELECT value FROM json_each(?)) AND path = coalesce(?, path) ORDER BY rank LIMIT ?",
        );
        let select = select.bind(terms).bind(to_json(&origins)).bind(only).bind(count as i64);
        let ranked: Vec<(i64, f64)> = select.fetch_all(&self.0).await.stored()?;
        let least = ranked.first().map_or(0.0, |(_, best)| best * LEAST_SHARE_OF_BEST);
        Ok(ranked.into_iter().filter(|(_, score)| *score >= least).map(|(id, _)| id).collect())
    }

    pub async fn paths_with(&self, origins: &[String], terms: &str, count: usize) -> Result<Vec<String>> {
        let select = query_scalar(
            "SELECT DISTINCT path FROM words CROSS JOIN passages ON passages.id = words.rowid CROSS JOIN files ON files.id = file
             WHERE words MATCH ? AND origin IN (SELECT value FROM json_each(?)) LIMIT ?",
        );
        select.bind(terms).bind(to_json(&origins)).bind(count as i64).fetch_all(&self.0).await.stored()
    }

    pub async fn outline(&self, path: &str) -> Result<Option<String>> {
        let select =
            query_scalar("SELECT outline FROM outlines JOIN files ON files.id = file WHERE path = ?");
        select.bind(path).fetch_optional(&self.0).await.stored()
    }

    /// It is kept until the file changes, and not at all for a file that is not indexed yet.
    pub async fn set_outline(&self, path: &str, outline: &str) -> Result<()> {
        let insert = query("INSERT OR REPLACE INTO outlines SELECT id, ? FROM files WHERE path = ?");
        insert.bind(outline).bind(path).execute(&self.0).await.stored().map(drop)
    }

    pub async fn hits(&self, ids: &[i64]) -> Result<Vec<Hit>> {
        let hit = |row: SqliteRow| {
            Ok(Hit {
                path: row.try_get("path")?,
                part: row.try_get("part")?,
                position: from_json(&row, "position")?,
                text: row.try_get("text")?,
            })
        };
        let select = query(
            "SELECT files.path, part, position, text FROM json_each(?) AS wanted
             CROSS JOIN passages ON passages.id = value CROSS JOIN files ON files.id = file ORDER BY key",
        );
        select.bind(to_json(&ids)).try_map(hit).fetch_all(&self.0).await.stored()
    }

    /// The vectors of another model mean nothing to this one.
    pub async fn use_model(&self, name: &str) -> Result<()> {
        let switch = "DELETE FROM vectors WHERE NOT EXISTS (SELECT 1 FROM model WHERE name = ?1);
            DELETE FROM model WHERE name <> ?1; INSERT OR IGNORE INTO model VALUES (?1)";
        query(switch).bind(name).execute(&self.0).await.stored().map(drop)
    }

    pub async fn without_vectors(&self, origins: &[String], count: usize) -> Result<Vec<(i64, String)>> {
        let select = query_as(
            "SELECT passages.id, text FROM files JOIN passages ON file = files.id
             WHERE origin IN (SELECT value FROM json_each(?)) AND passages.id NOT IN (SELECT id FROM vectors) LIMIT ?",
        );
        select.bind(to_json(&origins)).bind(count as i64).fetch_all(&self.0).await.stored()
    }

    pub async fn set_vector(&self, id: i64, vector: &[u8]) -> Result<()> {
        let insert = query("INSERT OR REPLACE INTO vectors SELECT id, ? FROM passages WHERE id = ?");
        insert.bind(vector).bind(id).execute(&self.0).await.stored().map(drop)
    }

    pub async fn vectors(&self, origins: &[String], only: Option<&str>) -> Result<Vec<(i64, Vec<u8>)>> {
        let select = query_as(
            "SELECT vectors.id, vector FROM files JOIN passages ON file = files.id JOIN vectors ON vectors.id = passages.id
             WHERE origin IN (SELECT value FROM json_each(?)) AND path = coalesce(?, path)",
        );
        select.bind(to_json(&origins)).bind(only).fetch_all(&self.0).await.stored()
    }
}
