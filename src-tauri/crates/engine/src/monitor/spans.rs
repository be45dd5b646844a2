//! Where a turn's time went.

use deskhand_protocol::{CallStatus, ModelRequest, Phase, Span, Stage, Text, ToolCall, TurnStatus};

use crate::store::Records;
use crate::tokens;

/// A shorter gap between two steps is only their being stored.
const LEAST_GAP_MS: i64 = 100;

/// `live` is what a running turn is doing, and since when.
pub fn spans(records: &Records, live: Option<(Phase, i64)>) -> Vec<Span> {
    let made_by = |call_id: Option<i64>| {
        let requests = records.model_requests.iter().filter(move |request| request.call_id == call_id);
        requests.flat_map(move |request| of_request(request, live))
    };
    let of_requests = made_by(None);
    let mut steps: Vec<Span> = of_requests.chain(records.tool_calls.iter().flat_map(of_call)).collect();
    steps.sort_by_key(|step| step.start);

    let (mut all, mut covered) = (Vec::new(), Some(records.turn.started_at));
    for step in steps {
        let gap = covered.filter(|covered| all.is_empty() || step.start - covered >= LEAST_GAP_MS);
        all.extend(gap.map(|start| span(Stage::Gathering, start, Some(step.start))));
        covered = covered.zip(step.end).map(|(covered, end)| covered.max(end));
        let nested =
            step.call_id.filter(|_| step.stage == Stage::Tool).into_iter().flat_map(|id| made_by(Some(id)));
        all.extend([step].into_iter().chain(nested));
    }
    let end = records.turn.finished_at;
    if let Some(start) =
        covered.filter(|start| all.is_empty() || end.is_none_or(|end| end - start >= LEAST_GAP_MS))
    {
        let stage = if matches!(live, Some((Phase::Waiting, _))) { Stage::Waiting } else { Stage::Gathering };
        all.push(Span { failed: all.is_empty() && records.turn.error.is_some(), ..span(stage, start, end) });
    }
    all
}

fn of_request(request: &ModelRequest, live: Option<(Phase, i64)>) -> Vec<Span> {
    let ModelRequest { queued_at, started_at, loaded_at, finished_at, usage, .. } = request;
    let (is_loading, first_token_at) = match live.filter(|_| finished_at.is_none()) {
        Some((Phase::Loading, _)) => (true, None),
        Some((Phase::Thinking | Phase::Writing, since)) => (false, Some(since)),
        _ => (false, request.first_token_at),
    };
    let mut spans = Vec::new();
    if started_at - queued_at >= LEAST_GAP_MS {
        spans.push(span(Stage::Waiting, *queued_at, Some(*started_at)));
    }
    if is_loading || loaded_at.is_some() {
        spans.push(span(Stage::Loading, *started_at, *loaded_at));
    }
    if !is_loading {
        let reading = span(Stage::Reading, loaded_at.unwrap_or(*started_at), first_token_at.or(*finished_at));
        spans.push(Span { tokens: Some(super::tiers::read(request)), ..reading });
    }
    spans.extend(
        first_token_at
            .map(|start| Span { tokens: usage.reply_tokens, ..span(Stage::Writing, start, *finished_at) }),
    );
    for span in &mut spans {
        (span.label, span.request_id) = (Some(Text::verbatim(&request.model)), Some(request.id));
        (span.call_id, span.is_nested, span.is_stronger) =
            (request.call_id, request.call_id.is_some(), request.is_stronger);
    }
    if let Some(last) = spans.last_mut() {
        last.failed = request.status == TurnStatus::Failed;
    }
    spans
}

fn of_call(call: &ToolCall) -> Vec<Span> {
    let mut spans = Vec::new();
    if call.question.is_some() {
        spans.push(span(Stage::Approval, call.created_at, call.started_at.or(call.finished_at)));
    }
    if call.question.is_none() || call.started_at.is_some() {
        let given = call.result_for_model.as_ref().or(call.result.as_ref()).filter(|_| !call.abridged);
        let start = call.started_at.filter(|_| call.question.is_some()).unwrap_or(call.created_at);
        spans.push(Span {
            tokens: given.map(|text| tokens::estimate(text) as u64),
            ..span(Stage::Tool, start, call.finished_at)
        });
    }
    for span in &mut spans {
        (span.label, span.call_id) = (Some(call.label.clone()), Some(call.id));
    }
    if let Some(last) = spans.last_mut() {
        last.failed = call.error.is_some() && call.status != CallStatus::Cancelled;
    }
    spans
}

fn span(stage: Stage, start: i64, end: Option<i64>) -> Span {
    Span {
        stage,
        label: None,
        start,
        end,
        tokens: None,
        failed: false,
        is_nested: false,
        is_stronger: false,
        request_id: None,
        call_id: None,
    }
}
