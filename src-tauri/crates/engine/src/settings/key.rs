//! The model server's key. It lives in the system's key store or, on a system without one, in a
//! file that only its owner can read. It is only ever given out for the address it was saved with.

use std::path::PathBuf;

use deskhand_protocol::Fault;
use keyring::Entry;

use crate::{Config, Result, disk};

pub fn load(config: &Config, address: &str) -> Result<Option<String>> {
    let stored = match disk::read_text(&file(config))? {
        Some(stored) => Some(stored),
        None => entry(config).and_then(|entry| entry.get_password().ok()),
    };
    let pair = stored.as_deref().and_then(|stored| stored.split_once('\n'));
    Ok(pair.filter(|(owner, _)| *owner == address).map(|(_, key)| key.to_owned()))
}

pub fn save(config: &Config, address: &str, key: &str) -> Result<()> {
    let stored = format!("{address}\n{key}");
    if entry(config).is_some_and(|entry| entry.set_password(&stored).is_ok()) {
        return remove_file(config);
    }
    disk::write(&file(config), stored.as_bytes(), disk::Mode::Secret)
}

pub fn remove(config: &Config) -> Result<()> {
    match entry(config).map(|entry| entry.delete_credential()) {
        None | Some(Ok(()) | Err(keyring::Error::NoEntry)) => remove_file(config),
        Some(Err(error)) => remove_file(config).and(Err(Fault::internal().because(error))),
    }
}

fn remove_file(config: &Config) -> Result<()> {
    let path = file(config);
    if !path.exists() {
        return Ok(());
    }
    std::fs::remove_file(&path).map_err(|error| disk::fault(path.display(), error))
}

fn entry(config: &Config) -> Option<Entry> {
    config.use_key_store.then(|| Entry::new("Deskhand", &config.home.to_string_lossy()).ok()).flatten()
}

fn file(config: &Config) -> PathBuf {
    config.home.join("server.key")
}
