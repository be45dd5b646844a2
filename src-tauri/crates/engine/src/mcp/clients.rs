//! Ready configurations with which other agents start `deskhand mcp`.

use deskhand_protocol::{ClientSetup, Text, text};
use serde_json::json;

use crate::Config;

/// A slow PC needs a quarter of an hour for a long document.
const PATIENCE_SECONDS: u32 = 3600;

pub fn setups(config: &Config) -> Vec<ClientSetup> {
    let program = config.reader.with_file_name(format!("deskhand{}", std::env::consts::EXE_SUFFIX));
    let (program, home) = (program.display().to_string(), config.home.display().to_string());
    let entry = json!({"command": program, "args": ["mcp"], "env": {"DESKHAND_HOME": home}});
    let mut typed = entry.clone();
    typed["type"] = "stdio".into();
    let usual = format!("{:#}", json!({"mcpServers": {"deskhand": entry}}));
    let [program, home] = [program, home].map(toml_edit::Value::from);
    let codex = format!(
        "[mcp_servers.deskhand]\ncommand = {program}\nargs = [\"mcp\"]\nenv = {{ DESKHAND_HOME = {home} }}\ntool_timeout_sec = {PATIENCE_SECONDS}"
    );
    let in_project = |file: &str| text!("{file} in your project", "项目中的 {file}");
    let all = [
        ("Codex", Text::verbatim("~/.codex/config.toml"), codex),
        ("Claude Code", in_project(".mcp.json"), usual.clone()),
        ("Cursor", Text::verbatim("~/.cursor/mcp.json"), usual.clone()),
        ("VS Code", in_project(".vscode/mcp.json"), format!("{:#}", json!({"servers": {"deskhand": typed}}))),
        ("Trae", text!("Settings → MCP → Add manually", "设置 → MCP → 手动添加"), usual),
    ];
    all.map(|(client, place, text)| ClientSetup { client: client.into(), place, text }).into()
}
