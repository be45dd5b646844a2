//! The monitor: what a turn's records show, worked out by rules and never by asking a model.

pub mod checks;
mod diagnosis;
mod otel;
mod overview;
mod scrub;
mod seen;
mod signs;
mod spans;
pub mod support;
mod tiers;
mod wording;

use deskhand_protocol::{Inspection, ModelRequest, RequestSummary};
pub use diagnosis::diagnose;
pub use overview::overview;
pub use seen::seen;
use serde_json::Value;
pub use tiers::sent;

use crate::Result;
use crate::engine::Core;
use crate::store::{Detail, Records};

pub async fn inspect(core: &Core, turn_id: i64) -> Result<Inspection> {
    let store = &core.store;
    let records = records(core, turn_id, Detail::Abridged).await?;
    let (rerun_of, setup) = store.original(&records.turn.session_id).await?.unzip();
    let summary = |request: &ModelRequest| RequestSummary {
        id: request.id,
        model: request.model.clone(),
        status: request.status,
        usage: request.usage.clone(),
        repairs: reply(request, "repairs").as_array().map_or(0, Vec::len) as u32,
    };
    Ok(Inspection {
        request: records.request().into(),
        answer: records.answer().into(),
        spans: spans::spans(&records, core.running.phase(&records.turn)),
        requests: records.model_requests.iter().map(summary).collect(),
        tools: store.tools_of(turn_id).await?.0,
        tiers: tiers::tokens(&records),
        rerun_of,
        setup,
        reruns: store.reruns(turn_id).await?,
        calls: records.tool_calls,
        turn: records.turn,
    })
}

/// A turn that ended in a crash was never diagnosed, so it is here.
async fn records(core: &Core, turn_id: i64, detail: Detail) -> Result<Records> {
    let mut records = core.store.records(core.store.turn(turn_id).await?, detail).await?;
    if records.turn.diagnosis.is_none() && records.turn.error.is_some() {
        records.turn.diagnosis = diagnose(&records);
    }
    Ok(records)
}

/// One field of a stored reply.
fn reply<'a>(request: &'a ModelRequest, field: &str) -> &'a Value {
    request.reply.as_ref().map_or(&Value::Null, |reply| &reply[field])
}

/// All that the model wrote: its tokens, where the server passes them on.
fn raw(request: &ModelRequest) -> &str {
    let mut texts = ["raw", "content"].into_iter().filter_map(|field| reply(request, field).as_str());
    texts.find(|text| !text.is_empty()).unwrap_or_default()
}
