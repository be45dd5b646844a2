//! What is kept beside a call so that it can be undone, or its query run again.

use deskhand_documents::query::Query;
use deskhand_protocol::Fault;
use sqlx::sqlite::SqliteRow;
use sqlx::{Row, query, query_as, query_scalar};

use super::{Store, Stored, from_json, to_json};
use crate::Result;

pub struct FileChange {
    pub path: String,
    /// Not set when the file was created.
    pub before: Option<Vec<u8>>,
    pub after_version: String,
}

impl Store {
    pub async fn add_change(&self, call_id: i64, change: &FileChange) -> Result<()> {
        let insert =
            query("INSERT INTO file_changes (call_id, path, after_version, before) VALUES (?, ?, ?, ?)");
        insert
            .bind(call_id)
            .bind(&change.path)
            .bind(&change.after_version)
            .bind(&change.before)
            .execute(&self.pool)
            .await
            .stored()
            .map(drop)
    }

    pub async fn change(&self, call_id: i64) -> Result<Option<FileChange>> {
        let select =
            query_as("SELECT path, before, after_version FROM file_changes WHERE call_id = ?").bind(call_id);
        Ok(select
            .fetch_optional(&self.pool)
            .await
            .stored()?
            .map(|(path, before, after_version)| FileChange { path, before, after_version }))
    }

    pub async fn remove_change(&self, call_id: i64) -> Result<()> {
        query("DELETE FROM file_changes WHERE call_id = ?")
            .bind(call_id)
            .execute(&self.pool)
            .await
            .stored()
            .map(drop)
    }

    /// The call that made the latest change which still stands.
    pub async fn latest_change(&self) -> Result<Option<i64>> {
        query_scalar("SELECT max(call_id) FROM file_changes").fetch_one(&self.pool).await.stored()
    }

    pub async fn add_query(&self, call_id: i64, asked: &Query, version: &str) -> Result<()> {
        let insert = query("INSERT INTO queries (call_id, query, version) VALUES (?, ?, ?)");
        insert.bind(call_id).bind(to_json(asked)).bind(version).execute(&self.pool).await.stored().map(drop)
    }

    /// With the version of the files that it ran on.
    pub async fn query(&self, call_id: i64) -> Result<(Query, String)> {
        let select = query("SELECT query, version FROM queries WHERE call_id = ?").bind(call_id);
        let found = select.try_map(|row: SqliteRow| Ok((from_json(&row, "query")?, row.try_get("version")?)));
        found.fetch_optional(&self.pool).await.stored()?.ok_or_else(|| Fault::not_found(call_id))
    }
}
