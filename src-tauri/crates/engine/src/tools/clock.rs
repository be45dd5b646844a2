//! The `current_time` tool.

use deskhand_protocol::{Text, text};
use jiff::ZonedDateTime;
use serde_json::json;

use super::Output;
use super::built_in::BuiltIn;

pub fn tool() -> BuiltIn {
    BuiltIn {
        name: "current_time",
        title: text!("Date and time", "日期和时间"),
        description: "The local date, weekday and time.",
        schema: json!({"type": "object", "properties": {}}),
        label: |_| text!("Checking the date and time", "查看日期和时间"),
        guard: None,
        run: |_, _| {
            let now = ZonedDateTime::now();
            Ok(Output {
                text: now.strftime("%A %Y-%m-%d %H:%M:%S (UTC%:z)").to_string(),
                summary: Some(Text::verbatim(now.strftime("%Y-%m-%d %H:%M").to_string())),
                ..Output::default()
            })
        },
    }
}
