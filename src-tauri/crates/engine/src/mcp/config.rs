//! `mcp.json`, in the `mcpServers` form that other MCP clients use.
//!
//! A value may hold `${env:NAME}`, or `${secret:ID}` for something in the key store.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use deskhand_protocol::Fault;
use regex::Regex;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::mentions::pattern;
use crate::secrets::{self, Hidden};
use crate::{Config, Result, disk};

pub static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\{(env|secret|input):([^}]+)\}"));

#[derive(Clone, Default, Deserialize, PartialEq)]
#[serde(default)]
pub struct Entry {
    pub command: String,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub cwd: Option<PathBuf>,
    pub url: String,
    pub headers: BTreeMap<String, String>,
    /// Seconds for each call.
    pub timeout: Option<NonZeroU32>,
    #[serde(skip)]
    pub hidden: Hidden,
}

/// The whole file. Its entries are unchecked, so that a bad one fails alone.
pub fn read(path: &Path) -> Result<Value> {
    let text = disk::read_text(path)?.filter(|text| !text.trim().is_empty()).unwrap_or_else(|| "{}".into());
    let mistake = |line: usize| Fault::bad_mcp_file(path.display(), line);
    // Parsed without a type, the error cannot quote a secret from the file.
    let file: Value = serde_json::from_str(&text).map_err(|error| mistake(error.line()).because(error))?;
    match &file["mcpServers"] {
        Value::Object(_) => Ok(file),
        _ if file.as_object().is_some_and(Map::is_empty) => Ok(json!({"mcpServers": {}})),
        _ => Err(mistake(1).because(r#"It must have the form {"mcpServers": {"name": {"command": "…"}}}"#)),
    }
}

/// Changes the entries as they are on the disk, and forgets the secrets that none of them uses any more.
pub fn edit(config: &Config, change: impl FnOnce(&mut Map<String, Value>) -> Result<()>) -> Result<()> {
    let mut file = read(&config.mcp_file())?;
    let before = file.to_string();
    file["mcpServers"].as_object_mut().map(change).transpose()?;
    let after = format!("{file:#}\n");
    disk::write(&config.mcp_file(), after.as_bytes(), disk::Mode::Replace)?;
    for found in
        PLACEHOLDER.captures_iter(&before).filter(|found| &found[1] == "secret" && !after.contains(&found[0]))
    {
        secrets::remove(config, &secret_name(&found[2])).ok();
    }
    Ok(())
}

/// Puts a secret into the key store, and gives what stands for it in the file.
pub fn keep_secret(config: &Config, secret: &str) -> Result<String> {
    let id = &uuid::Uuid::new_v4().simple().to_string()[..12];
    secrets::save(config, &secret_name(id), secret).map(|()| format!("${{secret:{id}}}"))
}

fn secret_name(id: &str) -> String {
    format!("MCP {id}")
}

impl Entry {
    /// As it is written, placeholders and all.
    pub fn parse(name: &str, written: &Value) -> Result<Self> {
        let bad = || Fault::bad_mcp_entry(name);
        let entry = Self::deserialize(written).map_err(|_| {
            bad().because(
                "“args” is a list of text, “env” and “headers” map names to text, and “timeout” is seconds.",
            )
        })?;
        let is_address = ["http://", "https://", "${"].iter().any(|start| entry.url.starts_with(start));
        match (entry.command.is_empty(), entry.url.is_empty()) {
            (true, false) if written["type"] == "sse" => Err(bad().because(
                "This is the old HTTP+SSE transport. Use the server's Streamable HTTP address, which mostly ends in /mcp.",
            )),
            (true, false) if is_address => Ok(entry),
            (false, true) => Ok(entry),
            _ => Err(bad()),
        }
    }

    /// Ready to be started. It may block on the key store.
    pub fn resolve(mut self, name: &str, config: &Config) -> Result<Self> {
        let mut hidden = Hidden::default();
        let named = self.env.iter_mut().chain(&mut self.headers).map(|(key, value)| (key.as_str(), value));
        let unnamed =
            self.args.iter_mut().chain([&mut self.command, &mut self.url]).map(|value| ("a secret", value));
        for (key, value) in named.chain(unnamed) {
            let (written, mut done) = (std::mem::take(value), 0);
            for found in PLACEHOLDER.captures_iter(&written) {
                let (filling, wanted) = match &found[1] {
                    "secret" => (secrets::load(config, &secret_name(&found[2]))?, key),
                    "env" => (std::env::var(&found[2]).ok(), &found[2]),
                    _ => (None, &found[0]),
                };
                let filling = filling.ok_or_else(|| Fault::mcp_value_missing(name, wanted))?;
                if &found[1] == "secret" || secrets::is_named_like_one(&found[2]) {
                    hidden.add(key, &filling);
                }
                value.extend([&written[done..found.get_match().start()], &filling]);
                done = found.get_match().end();
            }
            *value += &written[done..];
        }
        for (key, value) in
            self.env.iter().chain(&self.headers).filter(|(key, _)| secrets::is_named_like_one(key))
        {
            hidden.add(key, value);
        }
        Ok(Self { hidden, ..self })
    }

    /// Its command line, or its address without what may be a password.
    pub fn place(&self) -> String {
        match reqwest::Url::parse(&self.url) {
            Ok(url) => format!("{}{}", url.origin().ascii_serialization(), url.path()),
            Err(_) => std::iter::once(&self.command).chain(&self.args).cloned().collect::<Vec<_>>().join(" "),
        }
    }
}
