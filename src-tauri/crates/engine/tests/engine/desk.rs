//! An engine in a temporary folder, whose name has a space and Chinese in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use deskhand_engine::{Config, Engine};
use deskhand_protocol::{CallStatus, Code, Event, Fault, Reply, Request, Status, ToolCall, Trace, Turn};
use deskhand_testkit::ScriptedModel;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::sync::mpsc::UnboundedReceiver;

pub struct Desk {
    pub engine: Engine,
    pub model: ScriptedModel,
    pub config: Config,
    /// Every event taken so far.
    pub seen: Vec<Event>,
    events: UnboundedReceiver<Event>,
    pub folder: TempDir,
}

impl Desk {
    pub async fn new() -> Self {
        Self::with(|_| {}).await
    }

    pub async fn with(change: impl FnOnce(&mut Config)) -> Self {
        let folder = tempfile::Builder::new().prefix("张 三").tempdir().unwrap();
        let model = ScriptedModel::start().await;
        let mut config = Config::new(folder.path().join("data"), folder.path().join("work"));
        config.server = Some(model.address.clone());
        config.reader = deskhand_testkit::puppet();
        config.limits.pause = Duration::from_millis(10);
        fs::create_dir_all(&config.home).unwrap();
        change(&mut config);
        let engine = Engine::open(config.clone()).await.unwrap();
        Self { events: engine.subscribe(), engine, model, config, seen: Vec::new(), folder }
    }

    pub async fn reopen(&mut self) {
        self.engine.close().await;
        self.engine = Engine::open(self.config.clone()).await.unwrap();
        self.events = self.engine.subscribe();
    }

    pub async fn try_rpc(&self, method: &str, params: Value) -> Result<Value, Fault> {
        rpc(&self.engine, method, params).await
    }

    pub async fn rpc(&self, method: &str, params: Value) -> Value {
        self.try_rpc(method, params).await.unwrap()
    }

    pub async fn send(&self, session: Option<&Turn>, text: &str) -> Turn {
        let params = json!({"session_id": session.map(|turn| &turn.session_id), "text": text});
        serde_json::from_value(self.rpc("send", params).await).unwrap()
    }

    pub async fn ask(&mut self, text: &str) -> Turn {
        self.send(None, text).await;
        self.finished().await
    }

    pub async fn follow_up(&mut self, earlier: &Turn, text: &str) -> Turn {
        self.send(Some(earlier), text).await;
        self.finished().await
    }

    pub async fn finished(&mut self) -> Turn {
        self.wait(|event| if let Event::TurnFinished { turn } = event { Some(turn.clone()) } else { None })
            .await
    }

    pub async fn wait<T>(&mut self, pick: impl Fn(&Event) -> Option<T>) -> T {
        loop {
            let next = tokio::time::timeout(Duration::from_secs(40), self.events.recv()).await;
            let event = next
                .unwrap_or_else(|_| panic!("no such event; the last was {:?}", self.seen.last()))
                .unwrap();
            self.seen.push(event.clone());
            if let Some(found) = pick(&event) {
                return found;
            }
        }
    }

    pub async fn wait_for(&mut self, wanted: &str) {
        self.wait(|event| (outline(event).as_deref() == Some(wanted)).then_some(())).await;
    }

    /// The next call that waits for approval.
    pub async fn question(&mut self) -> ToolCall {
        let waiting = self.wait(|event| match event {
            Event::CallChanged { call } if call.status == CallStatus::AwaitingApproval => Some(call.clone()),
            _ => None,
        });
        waiting.await
    }

    pub async fn status(&self) -> Status {
        match self.engine.handle(Request::GetStatus {}).await {
            Ok(Reply::GetStatus(status)) => *status,
            other => panic!("{other:?}"),
        }
    }

    pub async fn status_when(&mut self, holds: impl Fn(&Status) -> bool) -> Status {
        loop {
            match self.status().await {
                status if holds(&status) => return status,
                _ => self.wait(|event| matches!(event, Event::StatusChanged { .. }).then_some(())).await,
            }
        }
    }

    /// The events so far, a few words for each.
    pub fn outline(&self) -> Vec<String> {
        self.seen.iter().filter_map(outline).collect()
    }

    pub async fn trace(&self, turn: &Turn) -> Trace {
        self.engine.trace(&turn.session_id).await.unwrap()
    }

    pub async fn answer(&self, turn: &Turn) -> String {
        self.trace(turn).await.messages.pop().unwrap().content
    }

    pub async fn call(&self, name: &str, arguments: Value) -> ToolCall {
        self.engine.call(name, arguments).await.unwrap().0
    }

    pub async fn tool_names(&self) -> Vec<String> {
        strings(&self.rpc("list_tools", json!({})).await, "name")
    }

    /// The latest request to the model.
    pub fn sent(&self) -> Value {
        self.model.requests("chat").pop().unwrap()
    }

    /// What the model was last given, after the instructions.
    pub fn told(&self) -> Vec<String> {
        strings(&self.sent()["messages"], "content").split_off(1)
    }

    pub fn work(&self, name: &str) -> PathBuf {
        self.config.default_workspace.join(name)
    }

    pub fn data(&self, name: &str) -> PathBuf {
        self.config.home.join(name)
    }
}

pub async fn rpc(engine: &Engine, method: &str, params: Value) -> Result<Value, Fault> {
    let request = serde_json::from_value(json!({"method": method, "params": params})).unwrap();
    Ok(json!(engine.handle(request).await?)["reply"].take())
}

pub fn put(path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

pub fn strings(list: &Value, field: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap().to_owned()).collect()
}

pub fn code(error: &Option<Fault>) -> Option<Code> {
    error.as_ref().map(|fault| fault.code)
}

pub fn notices(turn: &Turn) -> Vec<Code> {
    turn.notices.iter().map(|notice| notice.code).collect()
}

fn outline(event: &Event) -> Option<String> {
    Some(match event {
        Event::SessionChanged { .. } => "session".into(),
        Event::SessionDeleted { .. } => "deleted".into(),
        Event::TurnStarted { .. } => "started".into(),
        Event::Phase { phase, .. } => format!("{phase:?}"),
        Event::Delta { content, thinking, .. } => format!("delta {thinking}|{content}"),
        Event::MessageAdded { message } => format!("message {}", message.content),
        Event::CallChanged { call } => format!("{} {:?}", call.name, call.status),
        Event::Notice { notice, .. } => format!("notice {:?}", notice.code),
        Event::TurnFinished { turn } => format!("finished {:?}", turn.status),
        Event::JobProgress { stage, done, .. } => format!("{stage:?} {done}"),
        Event::TurnChanged { .. } => "skill".into(),
        Event::FormChanged { form, .. } => format!("form {}", form.is_some()),
        Event::StatusChanged { .. } | Event::NotesChanged | Event::ChecksChanged => return None,
    })
}

/// A desk at which every question is answered with yes.
pub async fn trusting() -> Desk {
    Desk::with(|config| config.approver = deskhand_engine::Approver::AllowAll).await
}

/// A trusting desk with a model so small that it is guided.
pub async fn guided() -> Desk {
    let desk = trusting().await;
    desk.model.set(|setup| setup.parameters = Some(2_000_000_000));
    desk
}

impl Desk {
    /// Has the model make these choices, and no more, and gives the answer.
    pub async fn choosing(
        &mut self,
        earlier: Option<&Turn>,
        request: &str,
        choices: &[&str],
    ) -> (Turn, String) {
        let before = self.model.requests("chat").len();
        for choice in choices {
            let written =
                if choice.starts_with('{') { choice.to_string() } else { json!(choice).to_string() };
            self.model.reply([deskhand_testkit::say(&written)]);
        }
        self.send(earlier, request).await;
        let turn = self.finished().await;
        let answer = self.answer(&turn).await;
        assert_eq!(self.model.requests("chat").len() - before, choices.len(), "{answer}");
        (turn, answer)
    }
}

pub fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
