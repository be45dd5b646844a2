//! Writes an answer as OpenAI's clients read it: whole, or as a stream of events.

use std::convert::Infallible;

use axum::Json;
use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Response, Sse};
use deskhand_protocol::Fault;
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use super::answer::{self, Answer, Update};
use super::routes::{Refusal, Shared};
use super::wanted::Wanted;
use crate::now;

/// The server drops this future, or the stream, when the client goes, and that stops the work.
pub async fn respond(shared: Shared, wanted: Wanted) -> Result<Response, Refusal> {
    let new_id = || uuid::Uuid::new_v4().simple().to_string()[..16].to_owned();
    let mut completion = Completion {
        id: format!("chatcmpl-{}", new_id()),
        created: now() / 1000,
        model: wanted.model.clone(),
        session_id: wanted.session_id.clone().unwrap_or_else(new_id),
        streams_usage: wanted.streams_usage,
        sent: String::new(),
    };
    let is_streamed = wanted.is_streamed;
    let (mut updates, guard) = answer::start(shared, completion.session_id.clone(), wanted);
    if !is_streamed {
        loop {
            if let Update::Ended(answer) = updates.recv().await.ok_or_else(Fault::internal)? {
                return Ok(Json(completion.whole(&*answer?)).into_response());
            }
        }
    }
    let first = completion.chunk(json!({"role": "assistant", "content": ""}), None).to_string();
    let rest = stream::poll_fn(move |context| updates.poll_recv(context)).flat_map(move |update| {
        let _held_by_the_stream = &guard;
        stream::iter(completion.lines(update))
    });
    let events =
        stream::iter([first]).chain(rest).map(|line| Ok::<_, Infallible>(Event::default().data(line)));
    Ok(Sse::new(events).keep_alive(KeepAlive::default()).into_response())
}

struct Completion {
    id: String,
    created: i64,
    model: String,
    session_id: String,
    streams_usage: bool,
    /// The words that were streamed.
    sent: String,
}

impl Completion {
    fn whole(&self, answer: &Answer) -> Value {
        let content = Some(&answer.content).filter(|content| !content.is_empty() || answer.calls.is_empty());
        let mut message = json!({"role": "assistant", "content": content});
        if !answer.calls.is_empty() {
            message["tool_calls"] = calls(answer).collect();
        }
        let choice = json!({"index": 0, "message": message, "finish_reason": finish_reason(answer)});
        let mut whole = self.conclude(answer, self.envelope("chat.completion", json!([choice])));
        whole["usage"] = usage(answer);
        whole
    }

    fn lines(&mut self, update: Update) -> Vec<String> {
        let answer = match update {
            Update::Words(words) => return self.words(&words).iter().map(Value::to_string).collect(),
            Update::Ended(Err(fault)) => return vec![Refusal(fault).body().to_string()],
            Update::Ended(Ok(answer)) => answer,
        };
        // After a second try the words may differ from those sent, which cannot be taken back.
        let is_another = !answer.content.starts_with(&self.sent) && !self.sent.starts_with(&answer.content);
        let before = if is_another { format!("{}\n\n", self.sent) } else { String::new() };
        let mut chunks = Vec::from_iter(self.words(&(before + &answer.content)));
        for (index, mut call) in calls(&answer).enumerate() {
            call["index"] = index.into();
            chunks.push(self.chunk(json!({"tool_calls": [call]}), None));
        }
        chunks.push(self.conclude(&answer, self.chunk(json!({}), Some(finish_reason(&answer)))));
        if self.streams_usage {
            let mut last = self.conclude(&answer, self.envelope("chat.completion.chunk", json!([])));
            last["usage"] = usage(&answer);
            chunks.push(last);
        }
        chunks.iter().map(Value::to_string).chain(["[DONE]".into()]).collect()
    }

    /// A chunk with what `all` adds to the words sent.
    fn words(&mut self, all: &str) -> Option<Value> {
        let more = all.strip_prefix(&self.sent).filter(|more| !more.is_empty())?;
        self.sent += more;
        Some(self.chunk(json!({"content": more}), None))
    }

    fn chunk(&self, delta: Value, finish_reason: Option<&str>) -> Value {
        self.envelope(
            "chat.completion.chunk",
            json!([{"index": 0, "delta": delta, "finish_reason": finish_reason}]),
        )
    }

    fn envelope(&self, object: &str, choices: Value) -> Value {
        let Self { id, created, model, session_id, .. } = self;
        json!({"id": id, "object": object, "created": created, "model": model, "session_id": session_id, "choices": choices})
    }

    /// Adds what is known only at the end.
    fn conclude(&self, answer: &Answer, mut envelope: Value) -> Value {
        envelope["model"] = answer.model.as_deref().unwrap_or(&self.model).into();
        envelope["notices"] = answer
            .notices
            .iter()
            .map(|notice| json!({"code": notice.code, "message": notice.to_string()}))
            .collect();
        envelope
    }
}

fn calls(answer: &Answer) -> impl Iterator<Item = Value> {
    answer.calls.iter().map(|call| {
        let function = json!({"name": call.name, "arguments": call.arguments.to_string()});
        json!({"id": format!("call_{}", call.id), "type": "function", "function": function})
    })
}

fn finish_reason(answer: &Answer) -> &'static str {
    match (answer.calls.is_empty(), answer.at_limit) {
        (false, _) => "tool_calls",
        (true, true) => "length",
        (true, false) => "stop",
    }
}

fn usage(Answer { prompt_tokens, reply_tokens, .. }: &Answer) -> Value {
    json!({"prompt_tokens": prompt_tokens, "completion_tokens": reply_tokens, "total_tokens": prompt_tokens + reply_tokens})
}
