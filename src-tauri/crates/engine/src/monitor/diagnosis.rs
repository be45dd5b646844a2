//! Where a turn failed. The rules go from the surest evidence to the least sure, and the first that
//! fits decides. A mistake that the model went on to mend is no failure.

use deskhand_protocol::{CallStatus, Cause, Code, Diagnosis, Fault, ModelRequest, ToolCall, TurnStatus};

use serde_json::json;

use super::{raw, reply, seen, signs, wording};
use crate::store::Records;
use crate::tools::excerpt;
use crate::{agent, calls, tokens};

const EVIDENCE_TOKENS: usize = 300;

struct Found<'a> {
    cause: Cause,
    evidence: String,
    call: Option<&'a ToolCall>,
    /// Its message may be a better remedy than the general one.
    fault: Option<&'a Fault>,
}

pub fn diagnose(records: &Records) -> Option<Diagnosis> {
    if matches!(records.turn.status, TurnStatus::Running | TurnStatus::Cancelled) {
        return None;
    }
    let found = match &records.turn.error {
        Some(fault) => of_error(records, fault),
        None => of_calls(records).or_else(|| of_answer(records))?,
    };
    let Found { cause, evidence, call, fault } = found;
    let (layer, sentence, remedy) = wording::of(cause, call, fault);
    // The request that wrote the call, or else the last one before it.
    let mut before = records
        .model_requests
        .iter()
        .filter(|request| call.is_none_or(|call| request.started_at <= call.created_at));
    let has_written = |request: &&ModelRequest| {
        call.is_some_and(|call| seen::calls(request).iter().any(|one| one["name"] == call.name))
    };
    let request = before.clone().rfind(has_written).or_else(|| before.next_back());
    Some(Diagnosis {
        layer,
        cause,
        sentence,
        remedy,
        evidence: tokens::prefix(evidence.trim(), EVIDENCE_TOKENS).into(),
        request_id: request.map(|request| request.id),
        call_id: call.map(|call| call.id),
    })
}

fn of_error<'a>(records: &'a Records, fault: &'a Fault) -> Found<'a> {
    use Code::*;
    let last = records.model_requests.last();
    let cause = match fault.code {
        ContextOverflow | TooManyTools => Cause::CrowdedOut,
        NoModel | NoVisionModel | ModelMissing | CloudModel => Cause::NoModel,
        OllamaMissing | OllamaStopped | BadAddress | ServerUnreachable | ServerUntrusted
        | NotAModelServer | KeyRefused => Cause::NoServer,
        OutOfMemory => Cause::OutOfMemory,
        Stalled => Cause::Stalled,
        StreamCut | ReplyCut | Interrupted => Cause::CutOff,
        NoValidCall => Cause::Malformed,
        EmptyReply if garbled(records).is_some() => Cause::Malformed,
        SkillLacksTools => {
            return dead_server(records, None).unwrap_or_else(|| plainly(Cause::MissingTool, fault));
        }
        BadSkill | SkillOff | RoutineBroke => Cause::BrokenSkill,
        StepLimit | Repeating => Cause::Looped,
        _ => Cause::Unknown,
    };
    // A model loops or falls silent because a call failed, and a routine ends with its call's error.
    let is_effect = matches!(fault.code, StepLimit | Repeating | EmptyReply)
        || records
            .tool_calls
            .last()
            .is_some_and(|call| call.error.as_ref() == Some(fault) && cause == Cause::Unknown);
    if let Some(found) = of_calls(records).filter(|_| is_effect) {
        return found;
    }
    let evidence = match cause {
        Cause::Looped => records.tool_calls.iter().map(|call| as_written(call) + "\n").collect(),
        Cause::Malformed => garbled(records).or(last).map(raw).unwrap_or_default().into(),
        Cause::Stalled | Cause::CutOff => last.map(ending).unwrap_or_default(),
        _ => String::new(),
    };
    let found = plainly(cause, fault);
    Found { evidence: format!("{evidence}\n{}", found.evidence), ..found }
}

fn plainly(cause: Cause, fault: &Fault) -> Found<'_> {
    // Any other message is the remedy, and need not be read twice.
    let message = wording::VAGUE.contains(&fault.code).then(|| fault.message.en.clone());
    let evidence =
        fault.detail.clone().or(message).unwrap_or_else(|| json!(fault.code).to_string().replace('"', ""));
    Found { cause, evidence, call: None, fault: Some(fault) }
}

/// The first call that went wrong and was not made good.
fn of_calls(records: &Records) -> Option<Found<'_>> {
    let calls = &records.tool_calls;
    calls.iter().enumerate().find_map(|(place, call)| {
        let mends = |later: &ToolCall| {
            let path = &call.arguments["path"];
            let is_same_job = later.name == call.name
                || call.provider.is_none()
                || (later.arguments["path"] == *path && !path.is_null())
                || (later.query.is_some() && call.name.starts_with("query_"));
            later.status == CallStatus::Done && later.message_id != call.message_id && is_same_job
        };
        if calls[place + 1..].iter().any(mends) { None } else { of_call(records, call) }
    })
}

fn of_call<'a>(records: &'a Records, call: &'a ToolCall) -> Option<Found<'a>> {
    use Code::*;
    let written = as_written(call);
    // What has a source, and saved nothing, has read something that is really there.
    let has_read = !call.sources.is_empty() && call.saved.is_none();
    if call.status != CallStatus::Denied
        && !has_read
        && signs::placeholder(&call.arguments, records.request()).is_some()
    {
        return Some(Found { cause: Cause::Placeholder, evidence: written, call: Some(call), fault: None });
    }
    let fault = call.error.as_ref()?;
    let cause = match fault.code {
        Cancelled | Interrupted => return None,
        UnknownTool => match dead_server(records, Some(call)) {
            Some(found) => return Some(found),
            None => Cause::MissingTool,
        },
        ToolOff => Cause::MissingTool,
        BadArguments if !call.arguments.is_object() => Cause::Malformed,
        BadArguments | BadExpression => Cause::BadArguments,
        ToolTimedOut => Cause::ToolTimeOut,
        Denied | NobodyToAsk | NotAllowed | NotRecorded => Cause::Denied,
        McpStopped | McpSlow | McpUnreachable | McpRefused => Cause::DeadServer,
        PythonMissing | ProgramMissing | ProgramUnusable | BadSkill => Cause::BrokenSkill,
        NoVisionModel | ModelMissing | NoModel => Cause::NoModel,
        OutOfMemory => Cause::OutOfMemory,
        _ => Cause::ToolError,
    };
    let found = plainly(cause, fault);
    Some(Found { evidence: format!("{written}\n{}", found.evidence), call: Some(call), ..found })
}

/// A server that was down when the turn began. Given a call, it must be the one that the call names.
fn dead_server<'a>(records: &'a Records, call: Option<&'a ToolCall>) -> Option<Found<'a>> {
    use Code::*;
    let server = call.map(|call| call.name.split_once("__").map(|(server, _)| format!("“{server}”")));
    let fault = records.turn.notices.iter().find(|notice| {
        let is_down = matches!(
            notice.code,
            McpStopped
                | McpSlow
                | McpUnreachable
                | McpRefused
                | McpPathRelative
                | McpValueMissing
                | BadMcpEntry
                | ProgramMissing
                | ProgramUnusable
        );
        let is_meant =
            |server: &String| notice.message.en.contains(server) || !notice.message.en.contains("MCP server");
        is_down && server.as_ref().is_none_or(|server| server.as_ref().is_some_and(is_meant))
    })?;
    Some(Found { call, ..plainly(Cause::DeadServer, fault) })
}

/// For a turn in which nothing failed.
fn of_answer(records: &Records) -> Option<Found<'_>> {
    let (request, answer, last) = (
        records.request(),
        records.answer(),
        records.model_requests.iter().rfind(|request| request.call_id.is_none())?,
    );
    let found = |cause, evidence: String| Some(Found { cause, evidence, call: None, fault: None });
    if let Some(cut) = records.turn.notices.iter().find(|notice| notice.code == Code::ReplyCut) {
        return Some(Found { evidence: ending(last), ..plainly(Cause::CutOff, cut) });
    }
    if agent::is_correction(answer) {
        return found(Cause::OnlyTalked, raw(last).into());
    }
    if records.turn.skill.is_none() && signs::asks_for_the_task(request, answer) {
        let filling = &last.filling;
        let others = filling.instructions + filling.tools + filling.history + filling.results;
        let is_crowded =
            filling.exchanges_left_out > 0 || (others > filling.context / 2 && others > filling.request * 20);
        let share = format!("The request was {} of {} tokens.", filling.request, others + filling.request);
        return found(
            if is_crowded { Cause::CrowdedOut } else { Cause::AskedForTask },
            format!("{answer}\n{share}"),
        );
    }
    if !records.tool_calls.is_empty() {
        return None;
    }
    if let Some(request) = garbled(records) {
        return found(Cause::Malformed, raw(request).into());
    }
    if let Some(dead) = dead_server(records, None).filter(|_| calls::pleads(answer)) {
        return Some(dead);
    }
    signs::only_talks(request, answer, &last.filling.offered)
        .then(|| found(Cause::OnlyTalked, answer.into()))?
}

/// A reply since the last call that began a call which could not be read.
fn garbled(records: &Records) -> Option<&ModelRequest> {
    let since = records.tool_calls.last().map_or(0, |call| call.created_at);
    let is_unread =
        |request: &&ModelRequest| reply(request, "is_garbled") == true && raw(request).trim() != "[]";
    records.model_requests.iter().filter(|request| request.started_at > since).find(is_unread)
}

/// Where a reply broke off.
fn ending(request: &ModelRequest) -> String {
    let written = raw(request);
    format!("{}▌", &written[written.ceil_char_boundary(written.len().saturating_sub(200))..])
}

fn as_written(call: &ToolCall) -> String {
    format!("{} {}", excerpt(&call.name), tokens::prefix(&call.arguments.to_string(), EVIDENCE_TOKENS / 3))
}
