//! Ollama's own API.

use std::collections::BTreeSet;

use deskhand_protocol::{Code, Fault, Model, Usage};
use futures_util::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

use super::http::Http;
use super::stream::{Reader, parse, text};
use super::{Call, ChatModel, Piece, Prompt, ToolSpec, context_size, odds};
use crate::Result;

/// Loading a model again costs a slow PC half a minute, so ours stays through a pause in the work.
const KEEP_ALIVE: &str = "30m";

pub async fn models(http: &Http) -> Result<Vec<Model>> {
    Ok(local_models(http).await?.into_iter().filter(|(_, embeds)| !embeds).map(|(model, _)| model).collect())
}

pub async fn embedding_models(http: &Http) -> Result<Vec<String>> {
    let names =
        local_models(http).await?.into_iter().filter(|(_, embeds)| *embeds).map(|(model, _)| model.name);
    Ok(BTreeSet::from_iter(names).into_iter().collect())
}

/// Each with whether it is an embedding model.
async fn local_models(http: &Http) -> Result<Vec<(Model, bool)>> {
    let tags = http.get("/api/tags").await?;
    let listed = tags.get("models").ok_or_else(|| Fault::not_a_model_server(&http.address))?;
    let local = listed.as_array().into_iter().flatten().filter(|entry| !is_remote(entry));
    let models = local.map(|entry| async move {
        let name = short_name(entry["name"].as_str().filter(|name| !has_cloud_tag(name))?);
        // Newer versions list the capabilities, which saves reading each model's file.
        let card =
            if entry["capabilities"].is_array() { entry.clone() } else { show(http, name).await.ok()? };
        let model = Model {
            name: name.into(),
            bytes: entry["size"].as_u64(),
            uses_tools: can(&card, "tools"),
            sees: Some(can(&card, "vision")),
        };
        Some((model, can(&card, "embedding")))
    });
    Ok(join_all(models).await.into_iter().flatten().collect())
}

pub async fn chat_model(http: &Http, name: String, context: Option<usize>) -> Result<ChatModel> {
    let (card, loaded, version) =
        tokio::join!(show(http, &name), loaded(http, &name), http.get("/api/version"));
    let card = card?;
    if is_remote(&card) {
        return Err(Fault::cloud_model(name));
    }
    let memory = http.is_loopback().then(super::catalogue::memory_bytes);
    let loaded_context = loaded.ok().flatten().and_then(|entry| entry["context_length"].as_u64());
    let context = context_size::choose(&card["model_info"], memory, context, loaded_context);
    // A server too old to list capabilities is given the benefit of the doubt.
    let uses_tools = can(&card, "tools") || !card["capabilities"].is_array();
    let truncates = version.is_ok_and(|reply| ignores_truncate(&text(&reply["version"])));
    let parameters = card["model_info"]["general.parameter_count"].as_u64();
    Ok(ChatModel {
        name,
        context,
        uses_tools,
        thinks: can(&card, "thinking"),
        sees: can(&card, "vision"),
        is_stronger: false,
        parameters,
        truncates,
    })
}

/// Versions before 0.13 may not know the `truncate` field.
fn ignores_truncate(version: &str) -> bool {
    let minor = version.strip_prefix("0.").and_then(|rest| rest.split('.').next()?.parse::<u32>().ok());
    minor.is_some_and(|minor| minor < 13)
}

/// Loads the model as the chat request `body` would, and returns when it is in memory.
pub async fn load(http: &Http, body: &Value) -> Result<()> {
    let mut request = json!({"stream": false});
    for field in
        ["model", "options", "shift", "keep_alive"].into_iter().filter(|field| !body[field].is_null())
    {
        request[field] = body[field].clone();
    }
    http.send(http.request(Method::POST, "/api/generate").json(&request), "").await.map(drop)
}

pub async fn show(http: &Http, name: &str) -> Result<Value> {
    http.json(http.request(Method::POST, "/api/show").json(&json!({"model": name})), name).await.map_err(
        |fault| {
            if fault.code == Code::RequestRefused { Fault::model_missing(name) } else { fault }
        },
    )
}

/// The model's entry among those in memory.
pub async fn loaded(http: &Http, name: &str) -> Result<Option<Value>> {
    Ok(all_loaded(http).await?.into_iter().find(|entry| same_name(&text(&entry["name"]), name)))
}

pub async fn all_loaded(http: &Http) -> Result<Vec<Value>> {
    Ok(http.get("/api/ps").await?["models"].as_array().cloned().unwrap_or_default())
}

pub async fn unload(http: &Http, name: &str) -> Result<()> {
    let request = json!({"model": name, "keep_alive": 0, "stream": false});
    http.json(http.request(Method::POST, "/api/generate").json(&request), name).await.map(drop)
}

pub fn can(card: &Value, capability: &str) -> bool {
    card["capabilities"].as_array().is_some_and(|all| all.iter().any(|one| one == capability))
}

pub fn short_name(name: &str) -> &str {
    name.strip_suffix(":latest").unwrap_or(name)
}

pub fn same_name(one: &str, other: &str) -> bool {
    short_name(one).eq_ignore_ascii_case(short_name(other))
}

/// Ollama forwards these to the internet, even from a loopback address.
pub fn has_cloud_tag(name: &str) -> bool {
    name.to_lowercase().rsplit_once(':').is_some_and(|(_, tag)| tag == "cloud" || tag.ends_with("-cloud"))
}

fn is_remote(card: &Value) -> bool {
    card["remote_host"].as_str().is_some_and(|host| !host.is_empty())
}

pub fn body(
    model: &ChatModel,
    prompt: &Prompt,
    reply_tokens: usize,
    temperature: Option<f64>,
    is_own: bool,
) -> Value {
    let mut body = json!({
        "model": model.name,
        "messages": prompt.messages(call, result, pictures),
        "stream": true,
        // By default Ollama drops whatever does not fit, and says nothing.
        "truncate": false,
        "shift": false,
        // These carry each token while a tool call is held back, which would otherwise look like a stall.
        "logprobs": true,
        // A penalty on repeats works against copying names and figures.
        "options": {"num_ctx": model.context, "num_predict": reply_tokens, "repeat_penalty": 1.0},
    });
    if let Some(temperature) = temperature {
        body["options"]["temperature"] = temperature.into();
    }
    if let Some(format) = &prompt.format {
        body["format"] = format.clone();
        // The grammar allows blank lines after the value, and each costs as much as a word.
        if format["type"] == "string" {
            body["options"]["stop"] = json!(["\n"]);
        }
    }
    if prompt.wants_odds {
        body["top_logprobs"] = odds::RIVALS.into();
    }
    if prompt.is_brief && model.thinks {
        body["think"] = false.into();
    }
    if is_own {
        body["keep_alive"] = KEEP_ALIVE.into();
    }
    if !prompt.tools.is_empty() {
        body["tools"] = prompt.tools.iter().map(ToolSpec::to_json).collect();
    }
    body
}

fn call(id: String, call: &Call) -> Value {
    json!({"id": id, "function": {"name": call.name, "arguments": call.arguments_object()}})
}

fn pictures(message: &mut Value, pictures: &[String]) {
    message["images"] = pictures.into();
}

fn result(id: String, name: &str, content: &str) -> Value {
    json!({"role": "tool", "content": content, "tool_name": name, "tool_call_id": id})
}

pub fn reader(http: Http) -> Reader {
    Box::new(move |line| {
        let Some(line) = line.map(parse).transpose()? else { return Ok(Vec::new()) };
        if !line["error"].is_null() {
            return Err(http.stream_fault(&line));
        }
        let message = &line["message"];
        let raw =
            line["logprobs"].as_array().into_iter().flatten().map(|token| text(&token["token"])).collect();
        let mut pieces = vec![
            Piece::Raw(raw),
            Piece::Odds(odds::read(&line["logprobs"])),
            Piece::Thinking(text(&message["thinking"])),
            Piece::Content(text(&message["content"])),
        ];
        for function in message["tool_calls"].as_array().into_iter().flatten().map(|call| &call["function"]) {
            pieces.push(Piece::Call(Call {
                name: text(&function["name"]),
                arguments: function["arguments"].clone(),
            }));
        }
        if line["done"] == true {
            let milliseconds = |field: &str| line[field].as_u64().map(|nanoseconds| nanoseconds / 1_000_000);
            let usage = Usage {
                prompt_tokens: line["prompt_eval_count"].as_u64(),
                reply_tokens: line["eval_count"].as_u64(),
                load_ms: milliseconds("load_duration"),
                read_ms: milliseconds("prompt_eval_duration"),
                write_ms: milliseconds("eval_duration"),
            };
            pieces.push(Piece::End { at_limit: line["done_reason"] == "length", usage });
        }
        Ok(pieces)
    })
}
