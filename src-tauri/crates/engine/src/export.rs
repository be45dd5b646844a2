//! Saves a chat to a file: as Markdown for people, or as its whole trace in JSON.

use std::path::PathBuf;

use deskhand_protocol::{CallStatus, Fault, Language, Role, ToolCall, Trace, text};

use crate::{Result, disk};

pub async fn save(trace: Trace, path: PathBuf, language: Language) -> Result<()> {
    disk::blocking(move || {
        let text = match path.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("json")) {
            true => serde_json::to_string_pretty(&trace).map_err(|error| Fault::internal().because(error))?,
            false => markdown(&trace, language),
        };
        disk::write(&path, text.as_bytes(), disk::Mode::Replace)
    })
    .await
}

fn markdown(trace: &Trace, language: Language) -> String {
    let mut blocks = vec![format!("# {}", trace.session.title)];
    for turn in trace.turns.iter().filter(|turn| !turn.superseded) {
        for message in trace.messages.iter().filter(|message| message.turn_id == turn.id) {
            match message.role {
                Role::User => {
                    let you = text!("You", "你");
                    let heading = format!("## {} ({})", you.get(language), local_time(message.created_at));
                    let files = message.attachments.iter().map(|path| format!("> {path}"));
                    blocks.extend(
                        [heading, message.content.clone()]
                            .into_iter()
                            .chain(files)
                            .chain(["## Deskhand".into()]),
                    );
                }
                Role::Assistant => blocks.push(message.content.clone()),
            }
            let calls = trace.tool_calls.iter().filter(|call| call.message_id == Some(message.id));
            blocks.extend(calls.map(|call| call_line(call, language)));
        }
        blocks.extend(
            turn.notices.iter().chain(&turn.error).map(|fault| format!("> {}", fault.message.get(language))),
        );
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn call_line(call: &ToolCall, language: Language) -> String {
    let outcome = if call.status == CallStatus::Done {
        call.summary.as_ref()
    } else {
        call.error.as_ref().map(|fault| &*fault.message)
    };
    let outcome = outcome.map(|outcome| format!(" ({})", outcome.get(language))).unwrap_or_default();
    format!("> {}{outcome}", call.label.get(language))
}

fn local_time(milliseconds: i64) -> String {
    let time = jiff::Timestamp::from_millisecond(milliseconds).unwrap_or_default();
    time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string()
}
