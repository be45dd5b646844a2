//! Takes each call through the same steps: record, validate, approve, run, record.
//!
//! Every call gets a result, whatever happens to it. The only error is failing to store one.

use std::sync::Arc;

use deskhand_protocol::{
    CallStatus, Code, Decision, Event, Evidence, Fault, Provider, Question, ToolCall, Turn, text,
};
use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::sync::Mutex;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::{Output, Scope, Step, Tool, Toolbox, Work, excerpt, replay};
use crate::engine::Core;
use crate::model::{Call, Prompt, residence};
use crate::store::abridge;
use crate::{Approver, Result, now, tokens, workers};

/// The most of a result that is stored.
const RESULT_BYTES: usize = 4 << 20;

/// Runs the calls of one step.
pub struct Runner<'a> {
    pub core: &'a Arc<Core>,
    pub toolbox: &'a Toolbox,
    /// The turn, and the id of its message that asked for the calls, unless they are made by hand.
    pub origin: Option<(&'a Turn, i64)>,
    /// Tokens for each call's result.
    pub room: usize,
    /// What the prompts of a guided turn start with.
    pub opening: Option<&'a Prompt>,
    pub cancel: &'a CancellationToken,
}

pub struct Finished {
    pub call: ToolCall,
    pub notices: Vec<Fault>,
    pub data: Option<Value>,
}

impl Runner<'_> {
    /// Gives the results in the order of the calls.
    pub async fn run(&self, calls: Vec<Call>) -> Result<Vec<Finished>> {
        let mut recorded = Vec::new();
        for call in calls {
            let tool = self.toolbox.find(&call.name);
            recorded.push((self.record(call, tool).await?, tool.map(Arc::as_ref)));
        }
        let one_question_at_a_time = Mutex::new(());
        let chains = chains(recorded).into_iter().map(async |chain| {
            let mut finished = Vec::new();
            for (call, tool) in chain {
                finished.push(self.finish(call, tool, &one_question_at_a_time, true).await);
            }
            finished
        });
        let mut finished = join_all(chains).await.into_iter().flatten().collect::<Result<Vec<_>>>()?;
        finished.sort_by_key(|finished| finished.call.id);
        Ok(finished)
    }

    pub(super) async fn record(&self, call: Call, tool: Option<&Arc<Tool>>) -> Result<ToolCall> {
        let arguments = if call.arguments.is_null() { json!({}) } else { call.arguments };
        let asked_for = excerpt(&call.name);
        let mut call = ToolCall {
            id: 0,
            session_id: self.origin.map(|(turn, _)| turn.session_id.clone()),
            turn_id: self.origin.map(|(turn, _)| turn.id),
            message_id: self.origin.map(|(_, message_id)| message_id),
            name: tool.map_or(call.name, |tool| tool.name.clone()),
            provider: tool.map(|tool| tool.provider.clone()),
            label: tool.map_or(text!("Using {asked_for}", "使用 {asked_for}"), |tool| {
                tool.action.label(&arguments)
            }),
            arguments,
            summary: None,
            status: CallStatus::Pending,
            question: None,
            result: None,
            result_for_model: None,
            log: None,
            abridged: false,
            error: None,
            fallback: None,
            pictures: 0,
            sources: Vec::new(),
            progress: None,
            query: None,
            saved: None,
            created_at: now(),
            started_at: None,
            finished_at: None,
        };
        self.core.store.add_call(&mut call).await?;
        self.core.events.emit(Event::CallChanged { call: call.clone() });
        Ok(call)
    }

    pub(super) async fn finish(
        &self,
        mut call: ToolCall,
        tool: Option<&Tool>,
        asking: &Mutex<()>,
        may_fall_back: bool,
    ) -> Result<Finished> {
        let scope = Scope {
            core: self.core.clone(),
            turn: self.origin.map(|(turn, _)| turn.clone()),
            call_id: call.id,
            room: self.room,
            opening: self.opening.cloned(),
            log: Default::default(),
            evidence: Default::default(),
            running: Default::default(),
            is_asking: Default::default(),
        };
        let outcome = match tool {
            Some(tool) => match self.attempt(&mut call, tool, &scope, asking).await {
                Err(fault) if may_fall_back && call.started_at.is_some() => {
                    self.fall_back(&call, tool, &scope, asking, fault).await
                }
                outcome => outcome,
            },
            None => Err(Fault::unknown_tool(excerpt(&call.name))),
        };

        if call.provider == Some(Provider::BuiltIn) && call.arguments[workers::UNLOAD] == true {
            residence::release(self.core, call.id).await.ok();
        }
        call.status = outcome.as_ref().map_or_else(status_of, |_| CallStatus::Done);
        let mut output = outcome.unwrap_or_else(|fault| {
            let text = format!("Error: {fault}");
            call.error = Some(fault);
            Output { text, ..Output::default() }
        });
        if output.text.len() > RESULT_BYTES {
            output.text.truncate(output.text.floor_char_boundary(RESULT_BYTES));
            output.text += "\n[Cut: the result was longer than 4 MB.]";
        }
        call.result_for_model = tokens::shorten(&output.text, self.room);
        output.notices.extend(call.result_for_model.is_some().then(|| Fault::result_cut(&call.name)));
        (call.result, call.summary, call.sources) = (Some(output.text), output.summary, output.sources);
        (call.query, call.saved) = (output.query, output.saved);
        for picture in &output.pictures {
            self.core.store.add_picture(call.id, picture).await?;
        }
        output.notices.extend(output.fallback.clone());
        (call.pictures, call.fallback) = (output.pictures.len() as u32, output.fallback.or(call.fallback));
        let evidence = std::mem::take(&mut *scope.evidence.lock());
        if evidence != Evidence::default() || output.data.is_some() {
            self.core.store.save_evidence(call.id, &evidence, output.data.as_ref()).await?;
        }
        call.log = Some(scope.log.since(0)).filter(|log| !log.is_empty());
        call.finished_at = Some(now());
        tracing::info!(call = call.id, status = ?call.status, "a call ended");
        self.save(&call).await?;
        Ok(Finished { call, notices: output.notices, data: output.data })
    }

    async fn attempt(
        &self,
        call: &mut ToolCall,
        tool: &Tool,
        scope: &Scope,
        asking: &Mutex<()>,
    ) -> Result<Output> {
        if self.toolbox.disabled.contains(&tool.name) {
            return Err(Fault::tool_off(&tool.name));
        }
        let arguments = tool.input.check(&call.arguments).map_err(|cause| {
            scope.evidence.lock().misfits = tool.input.misfits(&call.arguments);
            Fault::bad_arguments().because(cause)
        })?;
        let rerun = self.origin.and_then(|(turn, _)| self.core.running.rerun(turn));
        let recording = rerun.as_ref().and_then(|rerun| rerun.recording.as_ref());
        if let Some(earlier) = recording.and_then(|recording| recording.take(call)) {
            return replay::repeat(earlier, call, scope).await;
        }
        let prepared = self.cancel.run_until_cancelled(tool.action.prepare(arguments, scope)).await;
        let Step { question, work } = prepared.ok_or_else(Fault::cancelled)??;
        if recording.is_some() && !tool.is_harmless() {
            return replay::pretend(work, call);
        }
        if let Some(question) = question {
            let _asking = asking.lock().await;
            self.approve(call, tool, question).await?;
        }
        if self.cancel.is_cancelled() {
            return Err(Fault::cancelled());
        }
        (call.status, call.started_at) = (CallStatus::Running, Some(now()));
        self.save(call).await?;

        scope.running.get_or_init(|| call.clone());
        self.work(tool, work, scope).await
    }

    pub(super) async fn work(&self, tool: &Tool, work: Work<'_>, scope: &Scope) -> Result<Output> {
        let work = match work {
            // A file write cannot be stopped halfway, and the record must say whether it happened.
            Work::Save(save) => return save.commit(scope).await,
            Work::Run(work) => work,
        };
        let limit = tool.time_limit.unwrap_or(self.core.config.limits.tool);
        tokio::select! {
            outcome = work => outcome,
            () = self.cancel.cancelled() => Err(Fault::cancelled()),
            () = scope.overdue(limit) => Err(Fault::tool_timed_out(limit.as_secs_f32())),
        }
    }

    async fn approve(&self, call: &mut ToolCall, tool: &Tool, question: Question) -> Result<()> {
        let Core { store, config, approvals, .. } = &**self.core;
        let (fingerprint, once_only) = (tool.action.fingerprint(), question.once_only);
        let is_unattended = approvals.is_unattended(config, call.session_id.as_deref());
        if config.approver == Approver::AllowAll
            || (is_unattended && config.allowed.contains(&tool.name))
            || (!once_only && store.is_granted(&tool.name, &fingerprint, call.session_id.as_deref()).await?)
        {
            return Ok(());
        }
        call.question = Some(question);
        if is_unattended {
            return Err(Fault::not_allowed(&tool.name));
        }
        if config.approver == Approver::Nobody {
            return Err(Fault::nobody_to_ask());
        }
        if self.cancel.is_cancelled() {
            return Err(Fault::cancelled());
        }
        let answer = timeout(config.limits.approval, approvals.open(call.id));
        call.status = CallStatus::AwaitingApproval;
        self.save(call).await?;
        match self.cancel.run_until_cancelled(answer).await.ok_or_else(Fault::cancelled)? {
            Ok(Ok(Decision::Once)) => Ok(()),
            Ok(Ok(Decision::Chat | Decision::Always)) if once_only => Ok(()),
            Ok(Ok(Decision::Chat)) if call.session_id.is_none() => Ok(()),
            Ok(Ok(Decision::Chat)) => store.grant(&tool.name, &fingerprint, call.session_id.as_deref()).await,
            Ok(Ok(Decision::Always)) => store.grant(&tool.name, &fingerprint, None).await,
            Ok(Ok(Decision::Deny) | Err(_)) | Err(_) => Err(Fault::denied()),
        }
    }

    async fn save(&self, call: &ToolCall) -> Result<()> {
        let saved = self.core.store.save_call(call).await;
        // A call that has ended must not look as if it still ran, even on a full disk.
        if saved.is_ok() || call.finished_at.is_some() {
            self.core.events.emit(Event::CallChanged { call: abridge(call.clone()) });
        }
        saved
    }
}

type Recorded<'a> = (ToolCall, Option<&'a Tool>);

/// Groups the calls that must run one after another.
fn chains(calls: Vec<Recorded<'_>>) -> Vec<Vec<Recorded<'_>>> {
    let tools = calls.iter().filter_map(|(_, tool)| *tool);
    let changed: Vec<&String> =
        tools.filter(|tool| !tool.reads_only).filter_map(|tool| tool.lane.as_ref()).collect();
    let mut chains: Vec<(Option<&String>, Vec<Recorded>)> = Vec::new();
    for (call, tool) in calls {
        let lane = tool.and_then(|tool| tool.lane.as_ref()).filter(|lane| changed.contains(lane));
        match chains.iter_mut().find(|(other, _)| lane.is_some() && *other == lane) {
            Some((_, chain)) => chain.push((call, tool)),
            None => chains.push((lane, vec![(call, tool)])),
        }
    }
    chains.into_iter().map(|(_, chain)| chain).collect()
}

fn status_of(fault: &Fault) -> CallStatus {
    match fault.code {
        Code::Denied | Code::NobodyToAsk | Code::NotAllowed => CallStatus::Denied,
        Code::ToolTimedOut => CallStatus::TimedOut,
        Code::Cancelled => CallStatus::Cancelled,
        _ => CallStatus::Failed,
    }
}
