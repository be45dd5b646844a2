//! The model servers' keys. Each is only ever given out for the address that it was saved with.

use crate::{Config, Result, secrets};

pub struct Key(&'static str);

pub const CHAT: Key = Key("model server");
pub const STRONGER: Key = Key("stronger model server");

impl Key {
    pub fn load(&self, config: &Config, address: &str) -> Result<Option<String>> {
        let stored = secrets::load(config, self.0)?;
        let pair = stored.as_deref().and_then(|stored| stored.split_once('\n'));
        Ok(pair.filter(|(owner, _)| *owner == address).map(|(_, key)| key.to_owned()))
    }

    pub fn save(&self, config: &Config, address: &str, key: &str) -> Result<()> {
        secrets::save(config, self.0, &format!("{address}\n{key}"))
    }

    pub fn remove(&self, config: &Config) -> Result<()> {
        secrets::remove(config, self.0)
    }
}
