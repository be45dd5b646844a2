//! Keys, tokens and passwords. Each lives in the system's key store or, on a system without one, in a
//! file that only its owner can read. These calls may block.

use std::path::PathBuf;

use deskhand_protocol::Fault;
use keyring::Entry;

use crate::tools::fingerprint;
use crate::{Config, Result, disk};

pub fn load(config: &Config, name: &str) -> Result<Option<String>> {
    let in_file = disk::read_text(&file(config, name))?;
    Ok(in_file.or_else(|| entry(config, name)?.get_password().ok()))
}

pub fn save(config: &Config, name: &str, secret: &str) -> Result<()> {
    if entry(config, name).is_some_and(|entry| entry.set_password(secret).is_ok()) {
        return remove_file(config, name);
    }
    disk::create_private_folder(&config.secrets_folder())?;
    disk::write(&file(config, name), secret.as_bytes(), disk::Mode::Secret)
}

pub fn remove(config: &Config, name: &str) -> Result<()> {
    if file(config, name).exists() {
        return remove_file(config, name);
    }
    match entry(config, name).map(|entry| entry.delete_credential()) {
        None | Some(Ok(()) | Err(keyring::Error::NoEntry)) => Ok(()),
        Some(Err(error)) => Err(Fault::internal().because(error)),
    }
}

pub fn is_named_like_one(name: &str) -> bool {
    let name = name.to_uppercase();
    ["KEY", "TOKEN", "SECRET", "PASS", "CREDENTIAL", "AUTH", "COOKIE"].iter().any(|word| name.contains(word))
}

/// The secrets that a child was given, by name, to keep them out of what is stored.
#[derive(Clone, Default, PartialEq)]
pub struct Hidden(Vec<(String, String)>);

impl Hidden {
    pub fn add(&mut self, name: &str, value: &str) {
        let value = value.strip_prefix("Bearer ").unwrap_or(value);
        // A shorter one would be found in ordinary text.
        if value.len() >= 6 {
            let in_json = serde_json::json!(value).to_string();
            self.0.extend([&in_json[1..in_json.len() - 1], value].map(|value| (name.into(), value.into())));
        }
    }

    pub fn extend(&mut self, more: Self) {
        self.0.extend(more.0);
    }

    pub fn redact(&self, text: &str) -> String {
        self.0.iter().fold(text.into(), |text, (name, value)| text.replace(value, &format!("({name})")))
    }

    pub fn redact_fault(&self, fault: Fault) -> Fault {
        Fault { detail: fault.detail.as_deref().map(|detail| self.redact(detail)), ..fault }
    }
}

fn remove_file(config: &Config, name: &str) -> Result<()> {
    let path = file(config, name);
    if !path.exists() {
        return Ok(());
    }
    std::fs::remove_file(&path).map_err(|error| disk::fault(path.display(), error))
}

fn entry(config: &Config, name: &str) -> Option<Entry> {
    let account = || format!("{name} ({})", config.home.display());
    config.use_key_store.then(|| Entry::new("Deskhand", &account()).ok()).flatten()
}

fn file(config: &Config, name: &str) -> PathBuf {
    config.secrets_folder().join(&fingerprint([name])[..32])
}
