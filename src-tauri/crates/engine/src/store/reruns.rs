//! Reruns. Each has a chat of its own, which is not listed and goes when its original does.

use deskhand_protocol::RerunSetup;
use sqlx::sqlite::SqliteRow;
use sqlx::{Row, query, query_scalar};

use super::{Store, Stored, from_json, to_json};
use crate::{Result, now};

impl Store {
    pub async fn add_rerun(&self, session_id: &str, original: i64, setup: &RerunSetup) -> Result<()> {
        let insert = query(
            "INSERT INTO sessions (id, title, created_at, updated_at, rerun_of, setup)
             SELECT ?1, title, ?2, ?2, turns.id, ?3 FROM turns JOIN sessions ON sessions.id = session_id
             WHERE turns.id = ?4",
        );
        let insert = insert.bind(session_id).bind(now()).bind(to_json(setup)).bind(original);
        insert.execute(&self.pool).await.stored().map(drop)
    }

    /// The turn that a chat is a rerun of, and how it differs.
    pub async fn original(&self, session_id: &str) -> Result<Option<(i64, RerunSetup)>> {
        let select = query("SELECT rerun_of, setup FROM sessions WHERE id = ? AND rerun_of IS NOT NULL");
        let read = |row: SqliteRow| Ok((row.try_get("rerun_of")?, from_json(&row, "setup")?));
        select.bind(session_id).try_map(read).fetch_optional(&self.pool).await.stored()
    }

    pub async fn reruns(&self, turn_id: i64) -> Result<Vec<i64>> {
        let select = query_scalar(
            "SELECT turns.id FROM sessions JOIN turns ON session_id = sessions.id WHERE rerun_of = ? ORDER BY 1",
        );
        select.bind(turn_id).fetch_all(&self.pool).await.stored()
    }
}
