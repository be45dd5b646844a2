//! Changes `mcp.json` for the Servers page. Keys that the form does not know stay as they are.

use deskhand_protocol::{Fault, ServerSetup, Variable};
use serde_json::{Map, Value, json};

use super::config::{self, Entry, PLACEHOLDER};
use super::tool::full_name;
use crate::engine::Core;
use crate::{Config, Result, disk, secrets};

pub fn get(config: &Config, name: &str) -> Result<ServerSetup> {
    let file = config::read(&config.mcp_file())?;
    let mut setup = of(name, file["mcpServers"].get(name).ok_or_else(|| Fault::not_found(name))?);
    setup.variables.iter_mut().filter(|variable| variable.secret).for_each(|variable| variable.value.clear());
    Ok(setup)
}

/// Takes what it can from an entry, however wrong, so that the form can mend it.
pub fn of(name: &str, entry: &Value) -> ServerSetup {
    let text = deskhand_documents::query::shown;
    let variable = |(name, value): (&String, &Value)| {
        let value = text(value);
        let secret =
            value.contains("${secret:") || (secrets::is_named_like_one(name) && !value.contains("${env:"));
        Variable { name: name.clone(), value, secret }
    };
    let url = text(&entry["url"]);
    let variables = entry[if url.is_empty() { "env" } else { "headers" }].as_object().into_iter().flatten();
    ServerSetup {
        name: name.into(),
        command: text(&entry["command"]),
        args: entry["args"].as_array().into_iter().flatten().map(text).collect(),
        cwd: text(&entry["cwd"]),
        variables: variables.map(variable).collect(),
        url,
        timeout: entry["timeout"].as_f64().map(|seconds| seconds.ceil() as u32),
        disabled_tools: Vec::new(),
    }
}

pub async fn save(core: &Core, setup: ServerSetup, replaces: Option<String>) -> Result<()> {
    // A tool that was switched off stays so under the server's new name.
    let (start, disabled) = (replaces.as_ref().map(|old| full_name(old, "")), core.settings.disabled_tools());
    let carried = disabled.iter().filter_map(|tool| tool.strip_prefix(start.as_ref()?));
    let own_names = setup.disabled_tools.iter().map(String::as_str).chain(carried);
    for tool in own_names.map(|tool| full_name(setup.name.trim(), tool)) {
        core.settings.switch_tool(&tool, false)?;
    }
    core.mcp.edit(move |config| config::edit(config, |entries| put(config, entries, setup, replaces))).await
}

pub fn switch(config: &Config, name: &str, enabled: bool) -> Result<()> {
    config::edit(config, |entries| {
        let entry =
            entries.get_mut(name).and_then(Value::as_object_mut).ok_or_else(|| Fault::bad_mcp_entry(name))?;
        if enabled {
            entry.shift_remove("disabled")
        } else {
            entry.insert("disabled".into(), true.into())
        };
        Ok(())
    })
}

pub fn remove(config: &Config, name: &str) -> Result<()> {
    config::edit(config, |entries| entries.shift_remove(name).map(drop).ok_or_else(|| Fault::not_found(name)))
}

fn put(
    config: &Config,
    entries: &mut Map<String, Value>,
    setup: ServerSetup,
    replaces: Option<String>,
) -> Result<()> {
    let name = setup.name.trim();
    if replaces.as_deref() != Some(name) {
        disk::check_name(name)?;
    }
    let old = replaces.and_then(|old| entries.shift_remove(&old)).unwrap_or_default();
    if entries.contains_key(name) {
        return Err(Fault::name_taken(name));
    }
    let unfilled = json!(setup).to_string();
    if let Some(found) = PLACEHOLDER.captures_iter(&unfilled).find(|found| &found[1] == "input") {
        return Err(Fault::mcp_value_missing(name, &found[0]));
    }
    // Windows' "Copy as path" puts quotation marks round it.
    let unquoted = |text: &str| {
        text.trim()
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'))
            .unwrap_or(text.trim())
            .to_owned()
    };
    let args: Vec<String> = setup.args.iter().map(|word| unquoted(word)).collect();
    let mut entry = old.as_object().cloned().unwrap_or_default();
    entry.retain(|key, _| {
        !["command", "args", "cwd", "env", "url", "headers", "timeout", "type"].contains(&&**key)
    });
    let fields = json!({
        "command": unquoted(&setup.command), "args": args, "cwd": unquoted(&setup.cwd),
        "url": setup.url.trim(), "timeout": setup.timeout.filter(|seconds| *seconds > 0),
    });
    let is_set = |(_, value): &(&String, &Value)| ![json!(""), json!([]), Value::Null].contains(value);
    entry.extend(
        fields
            .as_object()
            .into_iter()
            .flatten()
            .filter(is_set)
            .map(|(key, value)| (key.clone(), value.clone())),
    );
    let mut entry = Value::Object(entry);
    Entry::parse(name, &entry)?;

    let key = if setup.url.trim().is_empty() { "env" } else { "headers" };
    let mut variables = Vec::new();
    for Variable { name: variable, value, secret } in
        setup.variables.iter().filter(|one| !one.name.trim().is_empty())
    {
        let value = match old[key][variable].as_str() {
            _ if !secret || !value.is_empty() => value,
            Some(kept) => kept,
            None => return Err(Fault::mcp_value_missing(name, variable)),
        };
        variables.push((variable.trim(), value, *secret && !PLACEHOLDER.is_match(value)));
    }
    for (variable, value, is_to_keep) in variables {
        entry[key][variable] =
            if is_to_keep { config::keep_secret(config, value)? } else { value.into() }.into();
    }
    entries.insert(name.into(), entry);
    Ok(())
}
