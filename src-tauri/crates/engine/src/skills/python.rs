//! Runs a skill's Python function through `runner.py`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use deskhand_protocol::Fault;
use parking_lot::Mutex;
use serde_json::json;

use super::script::exchange;
use crate::process::{self, Tail};
use crate::tools::fingerprint;
use crate::{Config, Result};

/// On Windows, `python3` is usually a link to the Store, and `py` is the real one.
const NAMES: &[&str] = if cfg!(windows) { &["py", "python", "python3"] } else { &["python3", "python"] };
const CHECK_TIME: Duration = Duration::from_secs(10);

pub fn command(mode: &str, file: &Path, function: &str, config: &Config, folder: &Path) -> Result<Command> {
    let found = NAMES.iter().find_map(|name| process::command(name, &config.search_path, folder).ok());
    let mut command = found.ok_or_else(|| Fault::program_missing("Python"))?;
    // Unbuffered, so that a script which is stopped has still printed; and no caches in a watched folder.
    command.args(["-u", "-B", "-c", include_str!("runner.py"), mode]).arg(file).arg(function);
    command.env("PYTHONIOENCODING", "utf-8");
    Ok(command)
}

/// Finds syntax errors when a skill is loaded, and remembers the files that had none.
#[derive(Default)]
pub struct Checker(Mutex<HashMap<PathBuf, String>>);

impl Checker {
    pub async fn check(&self, file: &Path, function: &str, config: &Config) -> Result<()> {
        let source = std::fs::read(file).map_err(|error| crate::disk::fault(file.display(), error))?;
        let version = fingerprint([&source[..], function.as_bytes()]);
        if self.0.lock().get(file) == Some(&version) {
            return Ok(());
        }
        let command = command("check", file, function, config, &config.home)?;
        let unusable = || Fault::program_unusable("Python");
        let report = tokio::time::timeout(CHECK_TIME, exchange(command, &json!({}), &Tail::default())).await;
        let report = report
            .map_err(|_| unusable())?
            .map_err(|fault| unusable().because(fault.detail.unwrap_or_default()))?;
        if let Some(cause) = report["cause"].as_str() {
            return Err(Fault::bad_skill(file.display(), &report["line"]).because(cause));
        }
        self.0.lock().insert(file.to_owned(), version);
        Ok(())
    }
}
