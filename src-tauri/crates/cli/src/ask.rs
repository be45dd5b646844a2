//! `deskhand ask`: one turn.

use std::collections::BTreeMap;
use std::io::{IsTerminal, stdout};

use deskhand_engine::Engine;
use deskhand_protocol::{
    CallStatus, Event, Fault, Language, Phase, Request, Text, ToolCall, Turn, TurnStatus, text,
};
use serde_json::{Value, json};
use tokio::signal::ctrl_c;

use crate::console;

pub async fn ask(
    engine: &Engine,
    text: String,
    session_id: Option<String>,
    attachments: Vec<String>,
    as_json: bool,
) -> Result<(), Fault> {
    let language = engine.language();
    let mut events = engine.subscribe();
    if let Err(fault) = engine
        .handle(Request::Send {
            session_id: session_id.clone(),
            text,
            replaces: None,
            attachments: Some(attachments),
        })
        .await
    {
        return if as_json { report_refusal(session_id, fault, language) } else { Err(fault) };
    }
    // A pipe gets the answer once and whole, since what a retry discards cannot be taken back.
    let streams = !as_json && stdout().is_terminal();
    let mut view = View { language, streams, in_line: false, answer: String::new(), calls: BTreeMap::new() };
    let mut session_id = String::new();
    let mut interrupt = Box::pin(ctrl_c());
    let turn = loop {
        let next = async {
            let event = events.recv().await?;
            view.show(&event);
            match &event {
                Event::CallChanged { call } if call.status == CallStatus::AwaitingApproval => {
                    console::approve(engine, call).await
                }
                Event::FormChanged { call_id, form: Some(form) } => {
                    console::fill(engine, *call_id, form).await
                }
                _ => {}
            }
            Some(event)
        };
        tokio::select! {
            event = next => match event.ok_or_else(Fault::internal)? {
                Event::TurnStarted { turn, .. } => session_id = turn.session_id,
                Event::TurnFinished { turn } => break turn,
                _ => {}
            },
            Ok(()) = &mut interrupt => {
                interrupt = Box::pin(ctrl_c());
                engine.handle(Request::Stop { session_id: session_id.clone() }).await?;
            }
        }
    };

    if as_json {
        let mut calls = Vec::new();
        for call in view.calls.into_values() {
            calls.push(if call.abridged {
                crate::commands::whole_call(engine, call.id).await?
            } else {
                call
            });
        }
        console::print_json(&report(&turn, &view.answer, &calls, language));
    } else {
        view.conclude(&turn);
    }
    if turn.status == TurnStatus::Done { Ok(()) } else { Err(turn.error.unwrap_or_else(Fault::cancelled)) }
}

struct View {
    language: Language,
    streams: bool,
    /// Streamed text has left a line unfinished.
    in_line: bool,
    answer: String,
    calls: BTreeMap<i64, ToolCall>,
}

impl View {
    fn show(&mut self, event: &Event) {
        match event {
            Event::Delta { content, .. } if self.streams && !content.is_empty() => {
                if !std::mem::replace(&mut self.in_line, true) {
                    console::progress("");
                }
                console::print(content);
            }
            Event::Phase { phase, .. } if !self.in_line || *phase == Phase::Retrying => {
                self.end_line();
                console::progress(doing(*phase).get(self.language));
            }
            Event::MessageAdded { message } => {
                self.end_line();
                self.answer.clone_from(&message.content);
            }
            Event::CallChanged { call } => {
                if self.streams && call.finished_at.is_some() {
                    let outcome = call.summary.as_ref().or(call.error.as_ref().map(|fault| &*fault.message));
                    self.end_line();
                    console::note(&format!(
                        "· {} {}",
                        call.label.get(self.language),
                        outcome.map_or("", |text| text.get(self.language))
                    ));
                }
                call.progress.inspect(|progress| {
                    console::progress(&format!("{} / {}", progress.done + 1, progress.total))
                });
                self.calls.insert(call.id, call.clone());
            }
            Event::TurnFinished { .. } => self.end_line(),
            _ => {}
        }
    }

    fn end_line(&mut self) {
        if std::mem::take(&mut self.in_line) { console::print("\n") } else { console::progress("") }
    }

    fn conclude(&self, turn: &Turn) {
        if !self.streams && !self.answer.is_empty() {
            console::print_line(&self.answer);
        }
        turn.notices.iter().for_each(|notice| console::note(&notice.describe(self.language)));
    }
}

fn doing(phase: Phase) -> Text {
    match phase {
        Phase::Preparing => text!("Getting ready…", "正在准备…"),
        Phase::Waiting => text!("Waiting for the model…", "正在等待模型…"),
        Phase::Loading => text!("Loading the model…", "正在加载模型…"),
        Phase::Reading => text!("Reading…", "正在阅读…"),
        Phase::Thinking => text!("Thinking…", "正在思考…"),
        Phase::Writing => text!("Writing…", "正在书写…"),
        Phase::Calling => text!("Using tools…", "正在使用工具…"),
        Phase::Retrying => text!("Trying again…", "正在重试…"),
    }
}

fn report(turn: &Turn, answer: &str, calls: &[ToolCall], language: Language) -> Value {
    let call = |call: &ToolCall| json!({"name": call.name, "arguments": call.arguments, "status": call.status, "result": call.result});
    let sources = calls.iter().flat_map(|call| &call.sources);
    json!({
        "session": turn.session_id,
        "status": turn.status,
        "answer": answer,
        "tool_calls": calls.iter().map(call).collect::<Value>(),
        "sources": sources.map(|source| json!({"file": source.file, "detail": source.detail.get(language)})).collect::<Value>(),
        "notices": turn.notices.iter().map(|notice| fault(notice, language)).collect::<Value>(),
        "diagnosis": turn.diagnosis.as_ref().map(|found| json!({
            "layer": found.layer, "cause": found.cause, "message": found.sentence.get(language), "remedy": found.remedy.get(language),
        })),
        "error": turn.error.as_ref().map(|error| fault(error, language)),
    })
}

/// Prints the report of a turn that could not start, and passes its cause on.
pub fn report_refusal(session: Option<String>, cause: Fault, language: Language) -> Result<(), Fault> {
    console::print_json(&json!({
        "session": session, "status": "failed", "answer": "", "tool_calls": [], "sources": [], "notices": [],
        "diagnosis": null, "error": fault(&cause, language),
    }));
    Err(cause)
}

fn fault(fault: &Fault, language: Language) -> Value {
    json!({"code": fault.code, "message": fault.describe(language)})
}
