//! The `run_command` tool. It is off until switched on, and then asks every time.

use deskhand_protocol::{Fault, Question, text};
use futures_util::FutureExt;
use serde_json::json;

use super::built_in::{BuiltIn, Does, argument, strict_schema};
use super::{Output, Scope, Step, excerpt};
use crate::{Result, disk, process};

pub const NAME: &str = "run_command";

pub fn tool() -> BuiltIn {
    BuiltIn {
        name: NAME,
        title: text!("Run commands", "运行命令"),
        description: if cfg!(windows) {
            "Run a cmd.exe command in the work folder."
        } else {
            "Run a shell command in the work folder."
        },
        schema: strict_schema(json!({"command": ""}), &["command"]),
        label: |arguments| {
            let command = excerpt(argument(arguments, "command"));
            text!("Running {command}", "运行 {command}")
        },
        does: Does::Change(|arguments, scope| {
            let text = text!(
                "Run this command? What it does cannot be undone here.",
                "要运行这条命令吗？它所做的改动无法在这里撤销。"
            );
            let question = Question { once_only: true, ..text.into() };
            Step::run(Some(question), run(argument(&arguments, "command").into(), scope).boxed()).ready()
        }),
    }
}

async fn run(line: String, scope: &Scope) -> Result<Output> {
    let workspace = scope.core.settings.workspace();
    disk::create_folder(&workspace)?;
    let (output, status) = process::run(process::shell(&line, &workspace), String::new(), &scope.log).await?;
    let printed = format!("{output}{}", scope.log.since(0));
    match status {
        Some(status) if status.success() => Ok(Output::new(printed, text!("finished", "已完成"))),
        status => Err(Fault::tool_failed().because(format!("{}\n{printed}", status.unwrap_or_default()))),
    }
}
