//! A model server that speaks both dialects and plays back queued replies.
//!
//! Tests in other processes drive it through `POST /control/reply` (a list of steps),
//! `/control/setup` (a [`Setup`]), `/control/release` and `/control/requests`.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, mpsc};

use crate::script::{self, Step};

#[derive(Clone, Deserialize)]
#[serde(default)]
pub struct Setup {
    pub models: Vec<String>,
    pub capabilities: Vec<String>,
    pub context: u64,
    pub parameters: Option<u64>,
    pub key: Option<String>,
    pub loaded: bool,
    /// Models that are not in memory, whatever `loaded` says, and how much each of the others takes.
    pub unloaded: Vec<String>,
    pub bytes: Option<u64>,
    /// Marks every model as running in the cloud.
    pub remote_host: Option<String>,
    /// For a model with `embed` in its name: one dimension for each list of words.
    pub meanings: Vec<Vec<String>>,
    /// Played when the queue is empty.
    pub default_reply: Vec<Step>,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            models: vec!["tiny".into()],
            capabilities: vec!["completion".into(), "tools".into()],
            context: 8192,
            parameters: None,
            key: None,
            loaded: true,
            unloaded: Vec::new(),
            bytes: None,
            remote_host: None,
            meanings: Vec::new(),
            default_reply: vec![script::say("Unscripted.")],
        }
    }
}

#[derive(Clone)]
pub struct ScriptedModel {
    pub address: String,
    record: Arc<Mutex<Record>>,
    gate: Arc<Semaphore>,
}

#[derive(Default)]
struct Record {
    setup: Setup,
    replies: VecDeque<Vec<Step>>,
    requests: Vec<(String, Value)>,
    open_streams: usize,
}

impl ScriptedModel {
    pub async fn start() -> Self {
        Self::start_on("127.0.0.1:0").await
    }

    pub async fn start_on(host: &str) -> Self {
        let listener = TcpListener::bind(host).await.unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let model = Self { address, record: Arc::default(), gate: Arc::new(Semaphore::new(0)) };
        let routes =
            Router::new().fallback(answer).layer(DefaultBodyLimit::disable()).with_state(model.clone());
        tokio::spawn(async move { axum::serve(listener, routes).await });
        model
    }

    pub fn reply(&self, steps: impl Into<Vec<Step>>) -> &Self {
        self.record().replies.push_back(steps.into());
        self
    }

    pub fn set(&self, change: impl FnOnce(&mut Setup)) {
        change(&mut self.record().setup);
    }

    /// Lets one [`Step::Gate`] pass.
    pub fn release(&self) {
        self.gate.add_permits(1);
    }

    /// The bodies received at paths that contain `part`.
    pub fn requests(&self, part: &str) -> Vec<Value> {
        self.record()
            .requests
            .iter()
            .filter(|(path, _)| path.contains(part))
            .map(|(_, body)| body.clone())
            .collect()
    }

    pub fn open_streams(&self) -> usize {
        self.record().open_streams
    }

    fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap()
    }

    fn play(
        &self,
        steps: Vec<Step>,
        render: impl Fn(Option<&Step>, usize) -> String + Send + Sync + 'static,
    ) -> Response {
        if let Some(Step::Refuse(status, words)) = steps.first() {
            return refuse(*status, words);
        }
        let (sender, mut receiver) = mpsc::channel::<Result<Bytes, Infallible>>(1);
        let model = self.clone();
        self.record().open_streams += 1;
        tokio::spawn(async move {
            let ends_itself = matches!(steps.last(), Some(Step::Cut | Step::Fail(_) | Step::Limit));
            let play = async {
                for (index, step) in steps.iter().map(Some).chain((!ends_itself).then_some(None)).enumerate()
                {
                    match step {
                        Some(Step::Gate) => model.gate.acquire().await.unwrap().forget(),
                        Some(Step::Pause(milliseconds)) => {
                            tokio::time::sleep(Duration::from_millis(*milliseconds)).await
                        }
                        _ => {}
                    }
                    // The first character of more than one byte is always split between two chunks.
                    let mut bytes = Bytes::from(render(step, index));
                    let first =
                        bytes.split_to(bytes.iter().position(|byte| !byte.is_ascii()).map_or(0, |at| at + 1));
                    for chunk in [first, bytes].into_iter().filter(|chunk| !chunk.is_empty()) {
                        sender.send(Ok(chunk)).await.ok();
                    }
                }
            };
            tokio::select! { () = play => {}, () = sender.closed() => {} }
            model.record().open_streams -= 1;
        });
        Body::from_stream(futures_util::stream::poll_fn(move |context| receiver.poll_recv(context)))
            .into_response()
    }

    /// A download or an import. Its script, if one is queued, can hold it up or make it fail.
    fn add_model(&self, name: String) -> Response {
        let steps = self.record().replies.pop_front().unwrap_or_default();
        let model = self.clone();
        self.play([vec![script::say("")], steps].concat(), move |step, _| match step {
            Some(Step::Say(_)) => {
                format!("{}\n", json!({"status": "pulling", "digest": "a", "total": 100, "completed": 40}))
            }
            Some(step) => script::ollama(Some(step)),
            None => {
                model.set(|setup| setup.models.extend((!setup.models.contains(&name)).then(|| name.clone())));
                "{\"status\":\"success\"}\n".into()
            }
        })
    }
}

async fn answer(
    State(model): State<ScriptedModel>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let (path, setup) = (uri.path(), model.record().setup.clone());
    let body: Value = serde_json::from_slice(&body).unwrap_or_default();
    if let Some(action) = path.strip_prefix("/control/") {
        match action {
            "reply" => drop(model.reply(Vec::<Step>::deserialize(body).unwrap())),
            "setup" => model.set(|setup| *setup = Setup::deserialize(body).unwrap()),
            "release" => model.release(),
            _ => {}
        }
        return Json(model.requests("chat")).into_response();
    }
    let given = headers.get("authorization").and_then(|value| value.to_str().ok()).unwrap_or_default();
    if setup.key.is_some_and(|key| given != format!("Bearer {key}")) {
        return refuse(401, &format!("{given} is not a valid key"));
    }
    model.record().requests.push((path.into(), body.clone()));

    let name = body["model"].as_str().unwrap_or_default().trim_end_matches(":latest").to_owned();
    let listed = setup
        .models
        .iter()
        .map(|name| json!({"name": format!("{name}:latest"), "id": name, "max_model_len": setup.context, "size": setup.bytes}));
    let next_reply = || model.record().replies.pop_front().unwrap_or(setup.default_reply.clone());
    Json(match path {
        "/api/version" => json!({"version": "0.24.0"}),
        "/api/tags" => json!({"models": listed.collect::<Value>()}),
        "/api/ps" => json!({"models": listed.filter(|entry| setup.loaded && setup.unloaded.iter().all(|name| entry["id"] != *name)).collect::<Value>()}),
        "/v1/models" => json!({"data": listed.collect::<Value>()}),
        "/api/pull" | "/api/create" => return model.add_model(name),
        _ if path.starts_with("/api/blobs/") && method == Method::POST => json!({}),
        _ if body["model"].is_string() && !setup.models.contains(&name) => {
            return refuse(404, "model not found");
        }
        "/api/show" => json!({
            "capabilities": if name.contains("embed") { json!(["embedding"]) } else if name.contains("vision") { json!(["completion", "vision"]) } else { json!(setup.capabilities) },
            "remote_host": setup.remote_host,
            "template": "{{ .Prompt }}",
            "model_info": {"general.architecture": "toy", "toy.context_length": setup.context, "general.parameter_count": setup.parameters},
        }),
        "/api/embed" => {
            let vector = |text: &Value| setup.meanings.iter().map(|words| u8::from(words.iter().any(|word| text.to_string().contains(word)))).collect::<Value>();
            json!({"embeddings": body["input"].as_array().unwrap().iter().map(vector).collect::<Value>()})
        }
        "/api/generate" if body["keep_alive"] == 0 => json!(model.set(|setup| setup.unloaded.push(name))),
        "/api/generate" => json!(model.set(|setup| {
            setup.loaded = true;
            setup.unloaded.retain(|other| *other != name);
        })),
        "/api/delete" => json!(model.set(|setup| setup.models.retain(|model| *model != name))),
        "/api/chat" => return model.play(next_reply(), |step, _| script::ollama(step)),
        "/v1/chat/completions" => return model.play(next_reply(), script::openai),
        _ => return (StatusCode::NOT_FOUND, "404 page not found").into_response(),
    })
    .into_response()
}

fn refuse(status: u16, words: &str) -> Response {
    (StatusCode::from_u16(status).unwrap(), Json(json!({"error": words}))).into_response()
}
