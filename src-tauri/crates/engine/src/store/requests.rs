//! Each attempt to get a reply from the model, with exactly what was sent.

use deskhand_protocol::{ModelRequest, Turn};
use sqlx::sqlite::SqliteRow;
use sqlx::{Row, query};

use super::{Store, Stored, from_json, from_name, ids, to_json, to_name};
use crate::Result;

impl Store {
    /// Stores a new request and gives it its id.
    pub async fn add_request(&self, request: &mut ModelRequest) -> Result<()> {
        let insert = query(
            "INSERT INTO model_requests (turn_id, model, status, started_at, body) VALUES (?, ?, 'running', ?, ?)",
        );
        let insert = insert
            .bind(request.turn_id)
            .bind(&request.model)
            .bind(request.started_at)
            .bind(to_json(&request.body));
        request.id = insert.execute(&self.pool).await.stored()?.last_insert_rowid();
        Ok(())
    }

    pub async fn save_request(&self, request: &ModelRequest) -> Result<()> {
        query(
            "UPDATE model_requests
             SET status = ?, reply = ?, error = ?, usage = ?, first_token_at = ?, finished_at = ? WHERE id = ?",
        )
        .bind(to_name(request.status))
        .bind(to_json(&request.reply))
        .bind(to_json(&request.error))
        .bind(to_json(&request.usage))
        .bind(request.first_token_at)
        .bind(request.finished_at)
        .bind(request.id)
        .execute(&self.pool)
        .await
        .stored()?;
        Ok(())
    }

    /// Adds to a stored reply what was done to it afterwards.
    pub async fn save_repairs(&self, request_id: i64, repairs: &[String]) -> Result<()> {
        let update =
            query("UPDATE model_requests SET reply = json_set(reply, '$.repairs', json(?)) WHERE id = ?");
        update.bind(to_json(&repairs)).bind(request_id).execute(&self.pool).await.stored().map(drop)
    }

    pub(super) async fn requests(&self, turns: &[Turn]) -> Result<Vec<ModelRequest>> {
        query("SELECT * FROM model_requests WHERE turn_id IN (SELECT value FROM json_each(?)) ORDER BY id")
            .bind(ids(turns))
            .try_map(request)
            .fetch_all(&self.pool)
            .await
            .stored()
    }
}

fn request(row: SqliteRow) -> sqlx::Result<ModelRequest> {
    Ok(ModelRequest {
        id: row.try_get("id")?,
        turn_id: row.try_get("turn_id")?,
        model: row.try_get("model")?,
        body: from_json(&row, "body")?,
        status: from_name(&row, "status")?,
        reply: from_json(&row, "reply")?,
        error: from_json(&row, "error")?,
        usage: from_json(&row, "usage")?,
        started_at: row.try_get("started_at")?,
        first_token_at: row.try_get("first_token_at")?,
        finished_at: row.try_get("finished_at")?,
    })
}
