//! The `current_time` tool.

use deskhand_protocol::{Text, text};
use futures_util::FutureExt;
use jiff::ZonedDateTime;
use serde_json::json;

use super::Output;
use super::built_in::{BuiltIn, Does, schema};
use crate::Result;

pub fn tool() -> BuiltIn {
    BuiltIn {
        name: "current_time",
        title: text!("Date and time", "日期和时间"),
        description: "The local date, weekday and time.",
        schema: schema(json!({}), &[]),
        label: |_| text!("Checking the date and time", "查看日期和时间"),
        does: Does::Read(|_, _| run().boxed()),
    }
}

async fn run() -> Result<Output> {
    let now = ZonedDateTime::now();
    let summary = Text::verbatim(now.strftime("%Y-%m-%d %H:%M").to_string());
    Ok(Output::new(now.strftime("%A %Y-%m-%d %H:%M:%S (UTC%:z)").to_string(), summary))
}
