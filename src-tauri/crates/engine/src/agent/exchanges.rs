//! A stored chat in the form that a model is told it.

use std::collections::HashMap;

use deskhand_protocol::{Fault, Message, Role, ToolCall};

use super::pictures;
use crate::model::{Call, Entry};
use crate::skills;
use crate::workers::review;

/// Many templates insist that the user and the assistant take turns.
pub const UNANSWERED: &str = "(Stopped before answering.)";

/// One for each turn.
pub fn exchanges(messages: Vec<Message>, made: Vec<ToolCall>) -> Vec<Vec<Entry>> {
    let mut calls: HashMap<Option<i64>, Vec<ToolCall>> = HashMap::new();
    made.into_iter().for_each(|call| calls.entry(call.message_id).or_default().push(call));
    let mut exchanges: Vec<Vec<Entry>> = Vec::new();
    for message in messages {
        match (message.role, exchanges.last_mut()) {
            (Role::Assistant, Some(exchange)) => {
                let calls = calls.remove(&Some(message.id)).unwrap_or_default();
                match (&mut exchange[..], &calls[..]) {
                    // A small model obeys steps that come with the request, and only reports on a tool's result.
                    ([Entry::User(request)], [ToolCall { name, result: Some(steps), error: None, .. }])
                        if name == skills::TOOL =>
                    {
                        *request = format!("Follow these instructions.\n\n{steps}\n\nMy request: {request}");
                    }
                    (_, [ToolCall { name, result, .. }]) if name == review::NAME => {
                        let demands = result.as_deref().and_then(review::demands);
                        exchange.extend(entries(message, Vec::new()));
                        exchange.extend(demands.map(|demands| {
                            Entry::User(format!("{demands}\nGive me the repaired answer, in full."))
                        }));
                    }
                    // For the same reason, and so that it need not be offered any tool.
                    ([Entry::User(request)], [_, ..]) if calls.iter().all(pictures::is_reading) => {
                        let read = calls.iter().map(|call| {
                            format!(
                                "[Contents of {}, already read for you:]\n{}\n\n",
                                call.arguments["path"],
                                call.result.as_deref().unwrap_or_default()
                            )
                        });
                        request.insert_str(0, &read.collect::<String>());
                    }
                    _ => exchange.extend(entries(message, calls)),
                }
            }
            (_, last) => {
                let unanswered = last.filter(|last| !matches!(last.last(), Some(Entry::Assistant { .. })));
                unanswered.into_iter().for_each(|last| {
                    last.push(Entry::Assistant { content: UNANSWERED.into(), calls: Vec::new() })
                });
                exchanges.push(vec![Entry::User(message.briefing + &message.content)]);
            }
        }
    }
    exchanges
}

/// One step of the model: what it said, then a result for every call that it made.
pub fn entries(message: Message, calls: Vec<ToolCall>) -> Vec<Entry> {
    if message.content.is_empty() && calls.is_empty() {
        return Vec::new();
    }
    let asked = calls
        .iter()
        .map(|call| (call.id, Call { name: call.name.clone(), arguments: call.arguments.clone() }));
    let said = Entry::Assistant { content: message.content, calls: asked.collect() };
    let results = calls.into_iter().map(|call| {
        let content = call
            .result_for_model
            .or(call.result)
            .unwrap_or_else(|| format!("Error: {}", Fault::interrupted()));
        Entry::Result { call_id: call.id, name: call.name, content }
    });
    std::iter::once(said).chain(results).collect()
}
