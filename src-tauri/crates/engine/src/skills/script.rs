//! Script skills: a Python function or any other program, run in a child process.
//!
//! Arguments travel as JSON on standard input, and never through a shell.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use deskhand_protocol::{Fault, Provider, Text, text};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde_json::Value;

use super::manifest::Manifest;
use super::{options, python};
use crate::process::{self, Tail};
use crate::secrets::Hidden;
use crate::tools::{Action, Fallback, Output, Schema, Scope, Step, Tool, fingerprint};
use crate::{Config, Result, disk};

struct Script {
    name: String,
    /// The id of its skill.
    skill: String,
    manifest: PathBuf,
    command: Option<Vec<String>>,
    output: Schema,
    settings: Schema,
    fallbacks: Vec<Fallback>,
}

pub async fn load(
    manifest: Manifest,
    skill: &str,
    config: &Config,
    checker: Option<&python::Checker>,
) -> Result<Tool> {
    let Manifest { file, name, description, input, output, settings, timeout, command, read_only, fallbacks } =
        manifest;
    let source = file.with_extension("py");
    let script = Script {
        name: name.clone(),
        skill: skill.into(),
        manifest: file,
        command,
        output,
        settings,
        fallbacks,
    };
    match (&script.command, checker) {
        (Some(words), _) => drop(process::command(&words[0], &config.search_path, script.folder())?),
        (None, Some(checker)) => checker.check(&source, &name, config).await?,
        (None, None) => drop(python::command("check", &source, &name, config, &config.home)?),
    }
    Ok(Tool {
        title: Text::verbatim(&name),
        provider: Provider::Skill { name: name.clone() },
        name,
        description,
        input,
        time_limit: timeout,
        lane: None,
        reads_only: read_only,
        action: Box::new(script),
    })
}

impl Action for Script {
    fn label(&self, _: &Value) -> Text {
        let name = &self.name;
        text!("Running the skill {name}", "运行技能 {name}")
    }

    /// Covers the manifest, the files that its command names, and the Python that it could import.
    fn fingerprint(&self) -> String {
        let named = self.command.iter().flatten().map(|word| self.folder().join(word));
        let walk =
            walkdir::WalkDir::new(self.folder()).max_depth(3).sort_by_file_name().into_iter().flatten();
        let python = walk
            .map(|entry| entry.into_path())
            .filter(|file| file.extension().is_some_and(|kind| kind == "py"));
        let files = std::iter::once(self.manifest.clone()).chain(named).chain(python);
        fingerprint(files.filter(|file| file.is_file()).map(|file| fs::read(file).unwrap_or_default()))
    }

    fn fallbacks(&self) -> &[Fallback] {
        &self.fallbacks
    }

    fn prepare<'a>(&'a self, arguments: Value, scope: &'a Scope) -> BoxFuture<'a, Result<Step<'a>>> {
        let name = &self.name;
        let question = text!("Let the skill “{name}” run its script?", "允许技能“{name}”运行它的脚本吗？");
        Step::run(Some(question.into()), self.call(arguments, scope).boxed()).ready()
    }
}

impl Script {
    fn folder(&self) -> &Path {
        self.manifest.parent().unwrap_or(&self.manifest)
    }

    async fn call(&self, arguments: Value, scope: &Scope) -> Result<Output> {
        let workspace = scope.core.settings.workspace();
        disk::create_folder(&workspace)?;
        let mut command = match &self.command {
            Some(words) => process::command(&words[0], &scope.core.config.search_path, self.folder())?,
            None => python::command(
                "run",
                &self.manifest.with_extension("py"),
                &self.name,
                &scope.core.config,
                &workspace,
            )?,
        };
        command.args(self.command.iter().flatten().skip(1)).env("DESKHAND_WORKSPACE", &workspace);
        let (variables, hidden) = options::variables(&scope.core, &self.skill, &self.settings).await?;
        command.envs(variables);
        let printed = Printed { log: Tail::default(), hidden: &hidden, trace: &scope.log };
        let result =
            exchange(command, &arguments, &printed.log).await.map_err(|fault| hidden.redact_fault(fault))?;
        let result: Value = serde_json::from_str(&hidden.redact(&result.to_string())).unwrap_or_default();

        match &result["error"] {
            Value::Null | Value::Bool(false) => {}
            Value::String(cause) if cause.is_empty() => {}
            Value::String(cause) => return Err(Fault::tool_failed().because(cause)),
            _ => return Err(Fault::tool_failed().because(&result)),
        }
        match self.output.check(&result) {
            Ok(_) => Ok(Output { text: result.to_string(), ..Output::default() }),
            Err(cause) => {
                Err(Fault::tool_failed().because(format!("Its result does not fit output_schema. {cause}")))
            }
        }
    }
}

/// What a script prints reaches the trace without its secrets, even when the call is dropped.
struct Printed<'a> {
    log: Tail,
    hidden: &'a Hidden,
    trace: &'a Tail,
}

impl Drop for Printed<'_> {
    fn drop(&mut self) {
        self.trace.push(self.hidden.redact(&self.log.since(0)).as_bytes());
    }
}

/// Gives a program one JSON value and takes one back. What it prints before that goes to `log`.
pub async fn exchange(command: Command, input: &Value, log: &Tail) -> Result<Value> {
    let (output, status) = process::run(command, format!("{input}\n"), log).await?;
    let last_line = output.trim_end().rfind('\n').map_or(0, |end| end + 1);
    let result = [0, last_line]
        .into_iter()
        .find_map(|start| Some((start, serde_json::from_str(&output[start..]).ok()?)));
    let succeeded = status.is_some_and(|status| status.success());
    let printed = result.as_ref().filter(|_| succeeded).map_or(output.len(), |(start, _)| *start);
    log.push(&output.as_bytes()[..printed]);
    let cause = match (result, status) {
        (Some((_, result)), _) if succeeded => return Ok(result),
        (_, Some(status)) if !succeeded => status.to_string(),
        _ => "It gave no JSON result.".into(),
    };
    Err(Fault::tool_failed().because(format!("{cause}\n{}", log.last_words(0))))
}
