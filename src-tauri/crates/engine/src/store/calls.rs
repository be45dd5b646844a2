//! Tool calls, from the moment that they are asked for.

use deskhand_protocol::{CallFilter, CallPage, Evidence, Fault, Provider, ToolCall, Turn};
use serde_json::Value;
use sqlx::sqlite::SqliteRow;
use sqlx::{QueryBuilder, Row, Sqlite, query};

use super::{Store, Stored, from_json, from_name, ids, search, to_json, to_name};
use crate::Result;

const CALLS_A_PAGE: usize = 100;
const ABRIDGED_CHARACTERS: usize = 2000;
/// How much of the arguments, and of the result, can be searched for.
const SEARCHED_BYTES: usize = 1000;

/// How much of a call's output to read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Whole,
    Abridged,
    /// `result` is what the model was given.
    ForModel,
}

impl Store {
    /// How many of a model's `latest` calls named no tool, or had arguments that did not fit.
    pub async fn slips(&self, model: &str, latest: u32) -> Result<u32> {
        let select = sqlx::query_scalar(
            "SELECT count(*) FROM (SELECT error FROM (SELECT id, turn_id, error FROM tool_calls ORDER BY id DESC LIMIT 500) AS calls
             WHERE EXISTS (SELECT 1 FROM model_requests WHERE turn_id = calls.turn_id AND model = ? AND body -> 'format' IS NULL
                AND body -> 'response_format' IS NULL) ORDER BY id DESC LIMIT ?)
             WHERE error ->> 'code' IN ('unknown_tool', 'bad_arguments')",
        );
        select.bind(model).bind(latest).fetch_one(&self.pool).await.stored()
    }

    /// Stores a new call and gives it its id.
    pub async fn add_call(&self, call: &mut ToolCall) -> Result<()> {
        let insert = query(
            "INSERT INTO tool_calls
             (session_id, turn_id, message_id, owner, name, provider, label, status, created_at, arguments)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )
        .bind(&call.session_id)
        .bind(call.turn_id)
        .bind(call.message_id)
        .bind(&self.presence.id)
        .bind(&call.name)
        .bind(to_json(&call.provider))
        .bind(to_json(&call.label))
        .bind(to_name(call.status))
        .bind(call.created_at)
        .bind(call.arguments.to_string());
        call.id = insert.execute(&self.pool).await.stored()?.last_insert_rowid();
        Ok(())
    }

    pub async fn save_call(&self, call: &ToolCall) -> Result<()> {
        let mut database = self.begin().await.stored()?;
        query(
            "UPDATE tool_calls SET summary = ?, status = ?, question = ?, error = ?, fallback = ?, pictures = ?, sources = ?,
             query = ?, saved = ?,
             started_at = ?, finished_at = ?, log = ?, result_for_model = ?, result = ? WHERE id = ?",
        )
        .bind(to_json(&call.summary))
        .bind(to_name(call.status))
        .bind(to_json(&call.question))
        .bind(to_json(&call.error))
        .bind(to_json(&call.fallback))
        .bind(call.pictures)
        .bind(to_json(&call.sources))
        .bind(to_json(&call.query))
        .bind(to_json(&call.saved))
        .bind(call.started_at)
        .bind(call.finished_at)
        .bind(&call.log)
        .bind(&call.result_for_model)
        .bind(&call.result)
        .bind(call.id)
        .execute(&mut *database)
        .await
        .stored()?;
        if let Some(result) = &call.result {
            let end = query(
                "UPDATE model_requests SET status = 'cancelled', finished_at = ? WHERE call_id = ? AND finished_at IS NULL",
            );
            end.bind(call.finished_at).bind(call.id).execute(&mut *database).await.stored()?;
            let arguments = call.arguments.to_string().replace("\\n", " ");
            let starts = [&call.name, &arguments, result]
                .map(|text| &text[..text.floor_char_boundary(SEARCHED_BYTES)]);
            let index = query("INSERT OR REPLACE INTO call_words (rowid, words) VALUES (?, ?)");
            index
                .bind(call.id)
                .bind(search::spaced(&starts.join(" ")))
                .execute(&mut *database)
                .await
                .stored()?;
        }
        database.commit().await.stored()
    }

    /// `data` is the result as the tool structured it.
    pub async fn save_evidence(&self, call_id: i64, evidence: &Evidence, data: Option<&Value>) -> Result<()> {
        let update = query("UPDATE tool_calls SET evidence = ?, data = ? WHERE id = ?");
        update
            .bind(to_json(evidence))
            .bind(to_json(&data))
            .bind(call_id)
            .execute(&self.pool)
            .await
            .stored()
            .map(drop)
    }

    pub async fn evidence(&self, call_id: i64) -> Result<(Evidence, Option<Value>)> {
        let read = |row: SqliteRow| {
            Ok((from_json::<Option<_>>(&row, "evidence")?.unwrap_or_default(), from_json(&row, "data")?))
        };
        let select = query("SELECT evidence, data FROM tool_calls WHERE id = ?").bind(call_id).try_map(read);
        select.fetch_optional(&self.pool).await.stored()?.ok_or_else(|| Fault::not_found(call_id))
    }

    pub async fn call(&self, id: i64) -> Result<ToolCall> {
        let mut select = select(Detail::Whole);
        select.push(" WHERE id = ").push_bind(id);
        self.fetch_calls(select, Detail::Whole).await?.pop().ok_or_else(|| Fault::not_found(id))
    }

    /// What the tool itself last gave for these arguments since a time, and when.
    pub async fn last_good(&self, call: &ToolCall, since: i64) -> Result<Option<(String, i64)>> {
        let select = sqlx::query_as(
            "SELECT result, finished_at FROM tool_calls
             WHERE name = ? AND status = 'done' AND fallback IS NULL AND finished_at >= ? AND arguments = ?
             ORDER BY id DESC LIMIT 1",
        );
        let select = select.bind(&call.name).bind(since).bind(call.arguments.to_string());
        select.fetch_optional(&self.pool).await.stored()
    }

    pub async fn add_picture(&self, call_id: i64, address: &str) -> Result<()> {
        let insert =
            query("INSERT INTO pictures (call_id, address) VALUES (?, ?)").bind(call_id).bind(address);
        insert.execute(&self.pool).await.stored().map(drop)
    }

    pub async fn pictures(&self, call_id: i64) -> Result<Vec<String>> {
        let select = sqlx::query_scalar("SELECT address FROM pictures WHERE call_id = ? ORDER BY rowid");
        select.bind(call_id).fetch_all(&self.pool).await.stored()
    }

    pub async fn list_calls(&self, filter: CallFilter) -> Result<CallPage> {
        let mut select = select(Detail::Abridged);
        select.push(
            " WHERE NOT EXISTS (SELECT 1 FROM sessions WHERE id = session_id AND deleted_at IS NOT NULL)",
        );
        select.push(" AND id < ").push_bind(filter.before.unwrap_or(i64::MAX));
        if !filter.statuses.is_empty() {
            select
                .push(" AND status IN (SELECT value FROM json_each(")
                .push_bind(to_json(&filter.statuses))
                .push("))");
        }
        if let Some(name) = filter.name {
            select.push(" AND name = ").push_bind(name);
        }
        if let Some(session_id) = filter.session_id {
            select.push(" AND session_id = ").push_bind(session_id);
        }
        if let Some(name) = filter.server {
            select.push(" AND provider = ").push_bind(to_json(&Provider::Mcp { name }));
        }
        if let Some(phrases) = filter.text.as_deref().and_then(search::phrases) {
            select
                .push(" AND id IN (SELECT rowid FROM call_words WHERE call_words MATCH ")
                .push_bind(phrases)
                .push(")");
        }
        select.push(" ORDER BY id DESC LIMIT ").push(CALLS_A_PAGE + 1);
        let mut calls = self.fetch_calls(select, Detail::Abridged).await?;
        let has_more = calls.len() > CALLS_A_PAGE;
        calls.truncate(CALLS_A_PAGE);
        Ok(CallPage { calls, has_more })
    }

    pub(super) async fn calls(&self, turns: &[Turn], detail: Detail) -> Result<Vec<ToolCall>> {
        let mut select = select(detail);
        select
            .push(" WHERE turn_id IN (SELECT value FROM json_each(")
            .push_bind(ids(turns))
            .push(")) ORDER BY id");
        self.fetch_calls(select, detail).await
    }

    async fn fetch_calls(&self, mut select: QueryBuilder<Sqlite>, detail: Detail) -> Result<Vec<ToolCall>> {
        let calls = select.build().try_map(call).fetch_all(&self.pool).await.stored()?;
        Ok(if detail == Detail::Abridged { calls.into_iter().map(abridge).collect() } else { calls })
    }
}

/// Shortens a call's output, so that lists and events stay light.
pub fn abridge(mut call: ToolCall) -> ToolCall {
    for text in [&mut call.result, &mut call.result_for_model, &mut call.log].into_iter().flatten() {
        if let Some((end, _)) = text.char_indices().nth(ABRIDGED_CHARACTERS) {
            text.truncate(end);
            call.abridged = true;
        }
    }
    call
}

fn select(detail: Detail) -> QueryBuilder<Sqlite> {
    let start = |column: &str| format!("substr({column}, 1, {}) AS {column}", ABRIDGED_CHARACTERS + 1);
    let output = match detail {
        Detail::Whole => "log, result_for_model, result".into(),
        Detail::Abridged => ["log", "result_for_model", "result"].map(start).join(", "),
        Detail::ForModel => {
            "NULL AS log, NULL AS result_for_model, coalesce(result_for_model, result) AS result".into()
        }
    };
    QueryBuilder::new(format!(
        "SELECT id, session_id, turn_id, message_id, name, provider, label, summary, status, question, error,
         fallback, pictures, sources, query, saved, created_at, started_at, finished_at, arguments, {output} FROM tool_calls"
    ))
}

fn call(row: SqliteRow) -> sqlx::Result<ToolCall> {
    Ok(ToolCall {
        id: row.try_get("id")?,
        session_id: row.try_get("session_id")?,
        turn_id: row.try_get("turn_id")?,
        message_id: row.try_get("message_id")?,
        name: row.try_get("name")?,
        provider: from_json(&row, "provider")?,
        arguments: from_json(&row, "arguments")?,
        label: from_json(&row, "label")?,
        summary: from_json(&row, "summary")?,
        status: from_name(&row, "status")?,
        question: from_json(&row, "question")?,
        result: row.try_get("result")?,
        result_for_model: row.try_get("result_for_model")?,
        log: row.try_get("log")?,
        abridged: false,
        error: from_json(&row, "error")?,
        fallback: from_json(&row, "fallback")?,
        pictures: row.try_get("pictures")?,
        sources: from_json(&row, "sources")?,
        query: from_json(&row, "query")?,
        saved: from_json(&row, "saved")?,
        progress: None,
        created_at: row.try_get("created_at")?,
        started_at: row.try_get("started_at")?,
        finished_at: row.try_get("finished_at")?,
    })
}
