//! Each attempt to get a reply from the model, with exactly what was sent.

use deskhand_protocol::{Fault, ModelRequest, Turn};
use serde_json::Value;
use sqlx::sqlite::SqliteRow;
use sqlx::{Row, query, query_as, query_scalar};

use super::{Store, Stored, from_json, from_name, ids, to_json, to_name};
use crate::Result;

impl Store {
    /// Stores a new request and gives it its id.
    pub async fn add_request(&self, request: &mut ModelRequest) -> Result<()> {
        let insert = query(
            "INSERT INTO model_requests (turn_id, call_id, model, server, is_stronger, status, queued_at, started_at, filling, body)
             VALUES (?, ?, ?, ?, ?, 'running', ?, ?, ?, ?)",
        );
        let insert = insert
            .bind(request.turn_id)
            .bind(request.call_id)
            .bind(&request.model)
            .bind(&request.server)
            .bind(request.is_stronger)
            .bind(request.queued_at)
            .bind(request.started_at)
            .bind(to_json(&request.filling))
            .bind(to_json(&request.body));
        request.id = insert.execute(&self.pool).await.stored()?.last_insert_rowid();
        Ok(())
    }

    pub async fn save_request(&self, request: &ModelRequest) -> Result<()> {
        query(
            "UPDATE model_requests
             SET status = ?, reply = ?, error = ?, usage = ?, loaded_at = ?, first_token_at = ?, finished_at = ?
             WHERE id = ?",
        )
        .bind(to_name(request.status))
        .bind(to_json(&request.reply))
        .bind(to_json(&request.error))
        .bind(to_json(&request.usage))
        .bind(request.loaded_at).bind(request.first_token_at)
        .bind(request.finished_at)
        .bind(request.id)
        .execute(&self.pool)
        .await
        .stored()?;
        Ok(())
    }

    /// Adds fields to a stored reply, for what was done to it afterwards.
    pub async fn extend_reply(&self, request_id: i64, fields: &Value) -> Result<()> {
        let update = query("UPDATE model_requests SET reply = json_patch(reply, ?) WHERE id = ?");
        update.bind(to_json(fields)).bind(request_id).execute(&self.pool).await.stored().map(drop)
    }

    /// The models that unfinished turns and calls have asked, in any process, apart from this turn and this call.
    pub async fn models_in_use(&self, turn_id: Option<i64>, call_id: Option<i64>) -> Result<Vec<String>> {
        let select = query_scalar(
            "SELECT model FROM model_requests WHERE (call_id IS NULL OR call_id IS NOT ?2)
             AND turn_id IN (SELECT id FROM turns WHERE finished_at IS NULL AND id IS NOT ?1)
             UNION SELECT model FROM model_requests
             WHERE turn_id IS NULL AND call_id IN (SELECT id FROM tool_calls WHERE finished_at IS NULL AND id IS NOT ?2)",
        );
        select.bind(turn_id).bind(call_id).fetch_all(&self.pool).await.stored()
    }

    pub async fn has_asked(&self, model: &str) -> Result<bool> {
        let select =
            query_scalar("SELECT EXISTS (SELECT 1 FROM model_requests WHERE model IN (?1, ?1 || ':latest'))");
        select.bind(model).fetch_one(&self.pool).await.stored()
    }

    /// The servers and the models that a call has asked.
    pub async fn models_of_call(&self, call_id: i64) -> Result<Vec<(String, String)>> {
        let select = query_as("SELECT DISTINCT server, model FROM model_requests WHERE call_id = ?");
        select.bind(call_id).fetch_all(&self.pool).await.stored()
    }

    pub async fn request(&self, id: i64) -> Result<ModelRequest> {
        let select = query("SELECT * FROM model_requests WHERE id = ?").bind(id).try_map(request);
        select.fetch_optional(&self.pool).await.stored()?.ok_or_else(|| Fault::not_found(id))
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
        call_id: row.try_get("call_id")?,
        server: row.try_get("server")?,
        is_stronger: row.try_get("is_stronger")?,
        model: row.try_get("model")?,
        body: from_json(&row, "body")?,
        status: from_name(&row, "status")?,
        reply: from_json(&row, "reply")?,
        error: from_json(&row, "error")?,
        usage: from_json(&row, "usage")?,
        filling: from_json(&row, "filling")?,
        queued_at: row.try_get("queued_at")?,
        loaded_at: row.try_get("loaded_at")?,
        started_at: row.try_get("started_at")?,
        first_token_at: row.try_get("first_token_at")?,
        finished_at: row.try_get("finished_at")?,
    })
}
