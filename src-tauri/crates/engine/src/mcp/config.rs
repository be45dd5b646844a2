//! `mcp.json`, in the `mcpServers` form that other MCP clients use.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use deskhand_protocol::Fault;
use serde::Deserialize;
use serde_json::Value;

use crate::{Result, disk};

#[derive(Deserialize)]
pub struct Entry {
    pub command: String,
    #[serde(default)]
    pub args: Vec<String>,
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    pub cwd: Option<PathBuf>,
    /// Seconds for each call.
    pub timeout: Option<std::num::NonZeroU32>,
}

/// The entries that are switched on, unchecked, so that one bad entry fails alone.
pub fn read(path: &Path) -> Result<BTreeMap<String, Value>> {
    let text = disk::read_text(path)?.filter(|text| !text.trim().is_empty()).unwrap_or_else(|| "{}".into());
    let mistake = |line: usize| Fault::bad_mcp_file(path.display(), line);
    // Parsed without a type, the error cannot quote a secret from the file.
    let file: Value = serde_json::from_str(&text).map_err(|error| mistake(error.line()).because(error))?;
    match &file["mcpServers"] {
        Value::Object(entries) => {
            Ok(entries.clone().into_iter().filter(|(_, entry)| entry["disabled"] != true).collect())
        }
        _ if file.as_object().is_some_and(|fields| fields.is_empty()) => Ok(BTreeMap::new()),
        _ => Err(mistake(1).because(r#"It must have the form {"mcpServers": {"name": {"command": "…"}}}"#)),
    }
}

impl Entry {
    /// Hides the values of variables that are named like secrets, in text that will be stored.
    pub fn redact(&self, text: &str) -> String {
        let is_secret = |(name, value): &(&String, &String)| {
            let name = name.to_uppercase();
            value.len() >= 6
                && ["KEY", "TOKEN", "SECRET", "PASS", "CREDENTIAL"].iter().any(|word| name.contains(word))
        };
        self.env
            .iter()
            .filter(is_secret)
            .fold(text.into(), |text, (name, value)| text.replace(value, &format!("({name})")))
    }
}
