//! A connection to one model server, whichever of the two dialects it speaks.

use std::num::NonZeroUsize;

use deskhand_protocol::{Fault, Model};
use reqwest::Method;
use serde_json::{Value, json};

use super::http::Http;
use super::{Prompt, Reply, catalogue, ollama, openai};
use crate::Result;

#[derive(Clone)]
pub struct Server {
    pub(super) http: Http,
    /// An Ollama that Deskhand started.
    pub is_own: bool,
}

/// What a turn needs to know of its model.
#[derive(Clone)]
pub struct ChatModel {
    pub name: String,
    /// Tokens for the prompt and the reply together.
    pub context: usize,
    pub uses_tools: bool,
    pub thinks: bool,
    pub sees: bool,
    pub is_stronger: bool,
    /// Its size, where the server says.
    pub parameters: Option<u64>,
    /// The server cuts a long prompt without a word, so our own count must decide what fits.
    pub truncates: bool,
}

impl ChatModel {
    /// Under four billion parameters. One whose size is unknown is not.
    pub fn is_small(&self) -> bool {
        self.parameters.is_some_and(|parameters| parameters < 4_000_000_000)
    }

    /// Under seven billion. Left to themselves, such models finish few requests.
    pub fn is_modest(&self) -> bool {
        self.parameters.is_some_and(|parameters| parameters < 7_000_000_000)
    }

    pub fn short_name(&self) -> &str {
        ollama::short_name(&self.name)
    }
}

pub fn is_openai(address: &str) -> bool {
    address.ends_with("/v1")
}

impl Server {
    pub(super) fn new(address: String, key: Option<String>, is_own: bool) -> Result<Self> {
        Ok(Self { http: Http::new(address, key)?, is_own })
    }

    fn is_openai(&self) -> bool {
        is_openai(&self.http.address)
    }

    /// The connection, for what only Ollama can do.
    pub(super) fn ollama(&self) -> Result<&Http> {
        if self.is_openai() { Err(Fault::needs_ollama()) } else { Ok(&self.http) }
    }

    /// The chat models that run on this server.
    pub async fn models(&self) -> Result<Vec<Model>> {
        if self.is_openai() { openai::models(&self.http).await } else { ollama::models(&self.http).await }
    }

    pub(super) async fn chat_model(
        &self,
        chosen: Option<String>,
        context: Option<NonZeroUsize>,
    ) -> Result<ChatModel> {
        let name = match chosen {
            Some(name) => name,
            None => catalogue::best(&self.models().await?).ok_or_else(Fault::no_model)?,
        };
        if ollama::has_cloud_tag(&name) {
            return Err(Fault::cloud_model(name));
        }
        let context = context.map(NonZeroUsize::get);
        match self.is_openai() {
            true => openai::chat_model(&self.http, name, context).await,
            false => ollama::chat_model(&self.http, name, context).await,
        }
    }

    /// In order of name.
    pub async fn embedding_models(&self) -> Result<Vec<String>> {
        if self.is_openai() {
            openai::embedding_models(&self.http).await
        } else {
            ollama::embedding_models(&self.http).await
        }
    }

    /// A vector for each text.
    pub async fn embed(&self, model: &str, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        let request =
            self.http.request(Method::POST, if self.is_openai() { "/embeddings" } else { "/api/embed" });
        let mut reply = self.http.json(request.json(&json!({"model": model, "input": texts})), model).await?;
        let vectors = match reply["data"].as_array() {
            Some(entries) => entries.iter().map(|entry| entry["embedding"].clone()).collect(),
            None => reply["embeddings"].take(),
        };
        serde_json::from_value(vectors)
            .ok()
            .filter(|vectors: &Vec<_>| vectors.len() == texts.len())
            .ok_or_else(Fault::server_error)
    }

    /// Whether the next request will first have to load the model.
    pub async fn must_load(&self, model: &ChatModel) -> bool {
        !self.is_openai()
            && ollama::loaded(&self.http, &model.name).await.is_ok_and(|loaded| loaded.is_none())
    }

    /// How much of a loaded model is in a GPU's memory, from 0 to 1, where the server says.
    pub async fn on_gpu(&self, model: &ChatModel) -> Option<f64> {
        let entry = ollama::loaded(self.ollama().ok()?, &model.name).await.ok()??;
        Some(entry["size_vram"].as_f64()? / entry["size"].as_f64().filter(|size| *size > 0.0)?)
    }

    pub fn address(&self) -> &str {
        &self.http.address
    }

    /// Loads the model for a request. If that fails, the request itself will say why.
    pub async fn load(&self, body: &Value) {
        ollama::load(&self.http, body).await.ok();
    }

    /// The body of a request. With `vary`, the model may answer differently from last time.
    pub fn body(&self, model: &ChatModel, prompt: &Prompt, reply_tokens: usize, vary: bool) -> Value {
        // Thinking models loop when they always take the likeliest token, so theirs is left alone.
        let temperature = (!model.thinks || prompt.is_brief).then_some(if vary { 0.6 } else { 0.0 });
        match self.is_openai() {
            true => openai::body(model, prompt, reply_tokens, temperature),
            false => ollama::body(model, prompt, reply_tokens, temperature, self.is_own),
        }
    }

    /// Dropping the reply, or this future, makes the server stop.
    pub async fn chat(&self, body: &Value) -> Result<Reply> {
        Ok(match self.is_openai() {
            true => Reply::new(
                self.http.lines("/chat/completions", body).await?,
                openai::reader(self.http.clone()),
            ),
            false => Reply::new(self.http.lines("/api/chat", body).await?, ollama::reader(self.http.clone())),
        })
    }
}
