//! The model server's key. It is only ever given out for the address that it was saved with.

use crate::{Config, Result, secrets};

const NAME: &str = "model server";

pub fn load(config: &Config, address: &str) -> Result<Option<String>> {
    let stored = secrets::load(config, NAME)?;
    let pair = stored.as_deref().and_then(|stored| stored.split_once('\n'));
    Ok(pair.filter(|(owner, _)| *owner == address).map(|(_, key)| key.to_owned()))
}

pub fn save(config: &Config, address: &str, key: &str) -> Result<()> {
    secrets::save(config, NAME, &format!("{address}\n{key}"))
}

pub fn remove(config: &Config) -> Result<()> {
    secrets::remove(config, NAME)
}
