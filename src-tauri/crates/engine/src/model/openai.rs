//! The OpenAI-style API, as llama-server, vLLM and most gateways speak it.

use std::collections::{BTreeMap, BTreeSet};

use deskhand_protocol::{Fault, Model, Usage};
use serde_json::{Value, json};

use super::http::Http;
use super::stream::{Reader, parse, text};
use super::{Call, ChatModel, Piece, Prompt, ToolSpec, odds};
use crate::Result;

/// For a server that does not say. If it is too much, the server refuses and less is sent.
const ASSUMED_CONTEXT: usize = 32_768;
/// Behind this API, Ollama uses its default context and cuts the prompt to it.
const OLLAMA_CONTEXT: usize = 4096;

pub async fn models(http: &Http) -> Result<Vec<Model>> {
    let names = listed(http).await?.into_iter().map(|entry| text(&entry["id"]));
    let for_chat = |name: &String| {
        !super::ollama::has_cloud_tag(name)
            && !["embed", "rerank"].iter().any(|kind| name.to_lowercase().contains(kind))
    };
    Ok(names.filter(for_chat).map(|name| Model { name, bytes: None, uses_tools: true, sees: None }).collect())
}

/// This API does not say what a model is for, so only its name can.
pub async fn embedding_models(http: &Http) -> Result<Vec<String>> {
    let names = listed(http).await?.into_iter().map(|entry| text(&entry["id"]));
    Ok(BTreeSet::from_iter(names.filter(|name| name.to_lowercase().contains("embed"))).into_iter().collect())
}

pub async fn chat_model(http: &Http, name: String, context: Option<usize>) -> Result<ChatModel> {
    // A server with one model answers to any name, and some gateways list none.
    let listed = listed(http).await.unwrap_or_default();
    let entry = listed.iter().find(|entry| entry["id"] == *name).or(listed.first()).unwrap_or(&Value::Null);
    let stated = [&entry["meta"]["n_ctx"], &entry["max_model_len"], &entry["context_length"]];
    let stated = stated.iter().find_map(|size| usize::try_from(size.as_u64()?).ok().filter(|size| *size > 0));
    let truncates = entry["owned_by"] == "library";
    let context = context.or(stated).unwrap_or(if truncates { OLLAMA_CONTEXT } else { ASSUMED_CONTEXT });
    let parameters = entry["meta"]["n_params"].as_u64();
    Ok(ChatModel {
        name,
        context,
        uses_tools: true,
        thinks: false,
        sees: false,
        is_stronger: false,
        parameters,
        truncates,
    })
}

async fn listed(http: &Http) -> Result<Vec<Value>> {
    let list = http.get("/models").await?;
    let entries = list.get("data").ok_or_else(|| Fault::not_a_model_server(&http.address))?;
    Ok(entries.as_array().cloned().unwrap_or_default())
}

pub fn body(model: &ChatModel, prompt: &Prompt, reply_tokens: usize, temperature: Option<f64>) -> Value {
    let mut body = json!({
        "model": model.name,
        "messages": prompt.messages(call, result, pictures),
        "stream": true,
        "stream_options": {"include_usage": true},
        "max_tokens": reply_tokens,
    });
    if let Some(temperature) = temperature {
        body["temperature"] = temperature.into();
    }
    if let Some(format) = &prompt.format {
        let schema = json!({"name": "reply", "schema": format});
        body["response_format"] = json!({"type": "json_schema", "json_schema": schema});
    }
    if prompt.wants_odds {
        (body["logprobs"], body["top_logprobs"]) = (true.into(), odds::RIVALS.into());
    }
    if !prompt.tools.is_empty() {
        body["tools"] = prompt.tools.iter().map(ToolSpec::to_json).collect();
        // The tools stay, for the server's cache, but its own grammar for them must give way.
        if prompt.format.is_some() {
            body["tool_choice"] = "none".into();
        }
    }
    body
}

fn pictures(message: &mut Value, pictures: &[String]) {
    let picture = |png: &String| json!({"type": "image_url", "image_url": {"url": format!("data:image/png;base64,{png}")}});
    let words = json!({"type": "text", "text": message["content"]});
    message["content"] = pictures.iter().map(picture).chain([words]).collect();
}

fn call(id: String, call: &Call) -> Value {
    let function = json!({"name": call.name, "arguments": call.arguments_object().to_string()});
    json!({"id": id, "type": "function", "function": function})
}

fn result(id: String, _name: &str, content: &str) -> Value {
    json!({"role": "tool", "content": content, "tool_call_id": id})
}

pub fn reader(http: Http) -> Reader {
    let mut reply = Assembly::default();
    Box::new(move |line| {
        match line.map(|line| line.split_once(':').map(|(field, data)| (field, data.trim()))) {
            Some(Some(("data", "[DONE]"))) => Ok(reply.end()),
            None if reply.finish_reason.is_some() => Ok(reply.end()),
            Some(Some((field @ ("data" | "error"), data))) if !data.is_empty() => match parse(data)? {
                chunk if field == "error" || !chunk["error"].is_null() => Err(http.stream_fault(&chunk)),
                chunk => Ok(reply.add(&chunk)),
            },
            _ => Ok(Vec::new()),
        }
    })
}

/// What has to be gathered from many chunks.
#[derive(Default)]
struct Assembly {
    /// Each call's id, name and arguments so far.
    calls: Vec<[String; 3]>,
    by_index: BTreeMap<u64, usize>,
    finish_reason: Option<String>,
    usage: Usage,
}

impl Assembly {
    fn add(&mut self, chunk: &Value) -> Vec<Piece> {
        let count = |section: &str, field: &str| chunk[section][field].as_f64().map(|number| number as u64);
        let usage = &mut self.usage;
        usage.prompt_tokens = count("usage", "prompt_tokens").or(usage.prompt_tokens);
        usage.reply_tokens = count("usage", "completion_tokens").or(usage.reply_tokens);
        usage.read_ms = count("timings", "prompt_ms").or(usage.read_ms);
        usage.write_ms = count("timings", "predicted_ms").or(usage.write_ms);

        let (choice, delta) = (&chunk["choices"][0], &chunk["choices"][0]["delta"]);
        if let Some(reason) = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty()) {
            self.finish_reason = Some(reason.into());
        }
        let thinking =
            delta["reasoning_content"].as_str().or(delta["reasoning"].as_str()).unwrap_or_default();
        let mut raw = thinking.to_owned() + &text(&delta["content"]);
        for part in delta["tool_calls"].as_array().into_iter().flatten() {
            raw += &self.add_to_call(part);
        }
        vec![
            Piece::Raw(raw),
            Piece::Odds(odds::read(&choice["logprobs"]["content"])),
            Piece::Thinking(thinking.into()),
            Piece::Content(text(&delta["content"])),
        ]
    }

    fn add_to_call(&mut self, part: &Value) -> String {
        let (id, name) = (text(&part["id"]), text(&part["function"]["name"]));
        let arguments = match &part["function"]["arguments"] {
            whole @ Value::Object(_) => whole.to_string(),
            fragment => text(fragment),
        };
        // Some servers give every call the index 0, and tell them apart by id alone.
        let index = part["index"].as_u64().unwrap_or(0);
        let is_same = |place: &&usize| id.is_empty() || name.is_empty() || self.calls[**place][0] == id;
        let place = self.by_index.get(&index).filter(is_same).copied().unwrap_or(self.calls.len());
        if place == self.calls.len() {
            self.calls.push([id, String::new(), String::new()]);
            self.by_index.insert(index, place);
        }
        let [_, whole_name, whole_arguments] = &mut self.calls[place];
        if *whole_name != name {
            *whole_name += &name;
        }
        *whole_arguments += &arguments;
        name + &arguments
    }

    fn end(&mut self) -> Vec<Piece> {
        let calls = self.calls.drain(..).map(|[_, name, written]| {
            let parsed =
                if written.trim().is_empty() { Ok(json!({})) } else { serde_json::from_str(&written) };
            Piece::Call(Call { name, arguments: parsed.unwrap_or(Value::String(written)) })
        });
        let at_limit = self.finish_reason.take().is_some_and(|reason| reason == "length");
        calls.chain([Piece::End { at_limit, usage: self.usage.clone() }]).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn calls(parts: impl IntoIterator<Item = Value>) -> Vec<Call> {
        let mut reply = Assembly::default();
        for part in parts {
            reply.add(&json!({"choices": [{"delta": {"tool_calls": [part]}}]}));
        }
        reply
            .end()
            .into_iter()
            .filter_map(|piece| if let Piece::Call(call) = piece { Some(call) } else { None })
            .collect()
    }

    #[test]
    fn calls_that_share_an_index_are_told_apart_by_id() {
        let parts = ["a", "b"]
            .map(|id| json!({"index": 0, "id": id, "function": {"name": "now", "arguments": "{}"}}));
        assert_eq!(calls(parts).len(), 2);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn interleaved_fragments_give_whole_calls(values in ["\\PC{0,20}", "\\PC{0,20}"], size in 1..7usize) {
            let wanted = values.map(|value| Call { name: "find".into(), arguments: json!({"text": value}) });
            let mut parts = Vec::new();
            for (index, call) in wanted.iter().enumerate() {
                parts.push((0, json!({"index": index, "id": index.to_string(), "function": {"name": "find"}})));
                let characters: Vec<char> = call.arguments.to_string().chars().collect();
                for (order, fragment) in characters.chunks(size).map(String::from_iter).enumerate() {
                    parts.push((order + 1, json!({"index": index, "function": {"arguments": fragment}})));
                }
            }
            parts.sort_by_key(|(order, _)| *order);
            prop_assert_eq!(calls(parts.into_iter().map(|(_, part)| part)), wanted);
        }
    }
}
