//! The times and outcomes of many calls and requests. They are read from indexes alone, and come as
//! one row for each tool or model, because handing over a row costs far more than reading it.

use deskhand_protocol::Provider;
use serde::Deserialize;
use sqlx::sqlite::SqliteRow;
use sqlx::{Row, query};

use super::{Store, Stored, from_json};
use crate::Result;

pub struct Series {
    pub name: String,
    pub provider: Option<Provider>,
    pub samples: Vec<Sample>,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Sample {
    pub at: i64,
    /// Not set if it never began.
    pub ms: Option<u32>,
    /// One or zero.
    pub failed: u32,
    #[serde(default)]
    pub tokens_written: Option<u32>,
    #[serde(default)]
    pub writing_ms: Option<u32>,
}

impl Store {
    /// A call that was denied, stopped or replayed says nothing about its tool. One that needed its
    /// fallback chain has failed.
    pub async fn call_series(&self, since: i64) -> Result<Vec<Series>> {
        let select =
            "SELECT name, provider, json_group_array(json_array(created_at, max(finished_at - started_at, 0),
                status != 'done' OR fallback IS NOT NULL)) AS samples
             FROM tool_calls INDEXED BY call_figures
             WHERE created_at >= ? AND status IN ('done', 'failed', 'timed_out')
             AND (fallback IS NULL OR fallback ->> 'code' NOT IN ('replayed', 'not_saved', 'not_recorded'))
             GROUP BY name, provider";
        query(select).bind(since).try_map(series).fetch_all(&self.pool).await.stored()
    }

    pub async fn request_series(&self, since: i64) -> Result<Vec<Series>> {
        let select = "SELECT model AS name, NULL AS provider,
                json_group_array(json_array(started_at, max(finished_at - started_at, 0), status != 'done',
                usage ->> 'reply_tokens', coalesce(usage ->> 'write_ms', max(finished_at - first_token_at, 0)))) AS samples
             FROM model_requests INDEXED BY request_figures
             WHERE started_at >= ? AND status IN ('done', 'failed') GROUP BY model";
        query(select).bind(since).try_map(series).fetch_all(&self.pool).await.stored()
    }
}

fn series(row: SqliteRow) -> sqlx::Result<Series> {
    Ok(Series {
        name: row.try_get("name")?,
        provider: from_json(&row, "provider")?,
        samples: from_json(&row, "samples")?,
    })
}
