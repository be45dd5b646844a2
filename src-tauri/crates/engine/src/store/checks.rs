//! Saved checks, and the tests of models.

use deskhand_protocol::{Check, CheckResult, ModelTest};
use sqlx::sqlite::SqliteRow;
use sqlx::{Row, query};

use super::{Store, Stored, from_json, to_json};
use crate::Result;

impl Store {
    pub async fn checks(&self) -> Result<Vec<Check>> {
        let select = query(
            "SELECT checks.* FROM checks JOIN turns ON turns.id = turn_id JOIN sessions ON sessions.id = session_id
             WHERE deleted_at IS NULL ORDER BY turn_id",
        );
        select.try_map(check).fetch_all(&self.pool).await.stored()
    }

    /// Its last result stays only while it asks for the same things.
    pub async fn save_check(&self, check: &Check) -> Result<()> {
        let save = query(
            "INSERT INTO checks (turn_id, name, tools, words) VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE
             SET name = ?2, tools = ?3, words = ?4, last = iif(tools = ?3 AND words = ?4, last, NULL)",
        );
        let save = save
            .bind(check.turn_id)
            .bind(&check.name)
            .bind(to_json(&check.tools))
            .bind(to_json(&check.words));
        save.execute(&self.pool).await.stored().map(drop)
    }

    pub async fn save_check_result(&self, turn_id: i64, result: &CheckResult) -> Result<()> {
        let update =
            query("UPDATE checks SET last = ? WHERE turn_id = ?").bind(to_json(result)).bind(turn_id);
        update.execute(&self.pool).await.stored().map(drop)
    }

    pub async fn delete_check(&self, turn_id: i64) -> Result<()> {
        query("DELETE FROM checks WHERE turn_id = ?")
            .bind(turn_id)
            .execute(&self.pool)
            .await
            .stored()
            .map(drop)
    }

    /// `server` is not set for our own Ollama.
    pub async fn save_model_test(&self, server: Option<&str>, test: &ModelTest) -> Result<()> {
        let save = query("INSERT OR REPLACE INTO model_tests (server, model, result) VALUES (?, ?, ?)");
        let save = save.bind(server.unwrap_or_default()).bind(&test.model).bind(to_json(test));
        save.execute(&self.pool).await.stored().map(drop)
    }

    pub async fn model_test(&self, server: Option<&str>, model: &str) -> Result<Option<ModelTest>> {
        let select = query("SELECT result FROM model_tests WHERE server = ? AND model = ?");
        let select = select.bind(server.unwrap_or_default()).bind(model);
        select.try_map(|row: SqliteRow| from_json(&row, "result")).fetch_optional(&self.pool).await.stored()
    }
}

fn check(row: SqliteRow) -> sqlx::Result<Check> {
    Ok(Check {
        turn_id: row.try_get("turn_id")?,
        name: row.try_get("name")?,
        tools: from_json(&row, "tools")?,
        words: from_json(&row, "words")?,
        last: from_json(&row, "last")?,
    })
}
