//! Reads the MCP servers of Claude Desktop, VS Code, Cursor and Codex, from their files or as pasted text.

use std::path::Path;
use std::sync::LazyLock;

use deskhand_protocol::{Fault, FoundServers, ServerSetup};
use regex::Regex;
use serde_json::{Value, json};

use super::setup;
use crate::mentions::pattern;
use crate::{Config, Result, disk};

/// Claude Code's way to write `${env:NAME}`.
static BARE_VARIABLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\{((?-i:[A-Z_][A-Z0-9_]*))\}"));

pub fn find(config: &Config, workspace: &Path) -> Vec<FoundServers> {
    let (user, settings) = (&config.user_folder, &config.settings_folder);
    let files = [
        ("Claude Desktop", settings.join("Claude/claude_desktop_config.json")),
        ("VS Code", settings.join("Code/User/mcp.json")),
        ("Cursor", user.join(".cursor/mcp.json")),
        ("Codex", user.join(".codex/config.toml")),
    ];
    let found = |(program, file): (&str, std::path::PathBuf)| {
        let servers = disk::read_text(&file).transpose()?.and_then(|text| parse(&text));
        let servers = servers.map(|file| servers_in(&file, config, workspace));
        let (error, servers) = (servers.as_ref().err().cloned(), servers.unwrap_or_default());
        (error.is_some() || !servers.is_empty()).then(|| FoundServers {
            program: program.into(),
            file: file.display().to_string(),
            servers,
            error,
        })
    };
    files.into_iter().filter_map(found).collect()
}

pub fn read(text: &str, config: &Config, workspace: &Path) -> Result<Vec<ServerSetup>> {
    let servers = servers_in(&parse(text)?, config, workspace);
    if servers.is_empty() { Err(Fault::no_servers_there()) } else { Ok(servers) }
}

/// JSON may have comments, and may have been copied without its outer braces.
fn parse(text: &str) -> Result<Value> {
    let text: String =
        text.lines().filter(|line| !line.starts_with("```")).flat_map(|line| [line, "\n"]).collect();
    json5::from_str(&text).or_else(|error| {
        let otherwise =
            json5::from_str(&format!("{{{text}}}")).ok().or_else(|| toml_edit::de::from_str(&text).ok());
        otherwise.ok_or_else(|| Fault::no_servers_there().because(error))
    })
}

fn servers_in(file: &Value, config: &Config, workspace: &Path) -> Vec<ServerSetup> {
    let is_entry = |entry: &Value| ["command", "url", "serverUrl"].iter().any(|key| entry[key].is_string());
    let lone = json!({"": file});
    let lists =
        [&file["mcpServers"], &file["servers"], &file["mcp"]["servers"], &file["mcp_servers"], &lone, file];
    let list = lists.into_iter().filter_map(Value::as_object).find(|list| list.values().any(is_entry));
    let entries = list.into_iter().flatten().filter(|(_, entry)| is_entry(entry));
    entries.map(|(name, entry)| translate(name, entry.clone(), config, workspace)).collect()
}

fn translate(name: &str, mut entry: Value, config: &Config, workspace: &Path) -> ServerSetup {
    for (theirs, ours) in [("serverUrl", "url"), ("http_headers", "headers"), ("tool_timeout_sec", "timeout")]
    {
        if let Some(value) = entry.get(theirs).cloned() {
            entry[ours] = value;
        }
    }
    let from_environment = |variable: &Value| Some(format!("${{env:{}}}", variable.as_str()?));
    let mut headers = entry["headers"].as_object().cloned().unwrap_or_default();
    let by_variable = entry["env_http_headers"].as_object().into_iter().flatten();
    headers.extend(by_variable.map(|(header, variable)| (header.clone(), from_environment(variable).into())));
    let token = from_environment(&entry["bearer_token_env_var"]);
    headers.extend(token.map(|token| ("Authorization".into(), format!("Bearer {token}").into())));
    entry["headers"] = headers.into();

    let mut setup = setup::of(&disk::plain_name(name), &entry);
    let values = setup.variables.iter_mut().map(|variable| &mut variable.value);
    for text in values.chain(&mut setup.args).chain([&mut setup.command, &mut setup.cwd, &mut setup.url]) {
        *text = BARE_VARIABLE
            .replace_all(text, "$${env:$1}")
            .replace("${userHome}", &config.user_folder.to_string_lossy())
            .replace("${workspaceFolder}", &workspace.to_string_lossy());
    }
    for variable in &mut setup.variables {
        // VS Code asks for these when the server starts, and the form does so in its place.
        if variable.value.contains("${input:") {
            (variable.value, variable.secret) = (String::new(), true);
        }
        variable.secret &= !variable.value.contains("${env:");
    }
    let switched_off =
        [&entry["disabled_tools"], &entry["disabledTools"]].into_iter().filter_map(Value::as_array);
    setup.disabled_tools = switched_off.flatten().filter_map(|tool| tool.as_str().map(Into::into)).collect();
    setup
}
