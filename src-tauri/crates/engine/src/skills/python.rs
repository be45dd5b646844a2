//! Runs a skill's Python function through `runner.py`.

use std::collections::HashSet;
use std::path::Path;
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
    let mut command = found.ok_or_else(Fault::python_missing)?;
    // Unbuffered, so that a script which is stopped has still printed; and no caches in a watched folder.
    command.args(["-u", "-B", "-c", include_str!("runner.py"), mode]).arg(file).arg(function);
    command.env("PYTHONIOENCODING", "utf-8");
    Ok(command)
}

/// Finds syntax errors when a skill is loaded, and remembers the texts that had none.
#[derive(Default)]
pub struct Checker(Mutex<HashSet<String>>);

impl Checker {
    pub async fn check(&self, file: &Path, function: &str, config: &Config) -> Result<()> {
        let source = super::source::read(file)?;
        let version = fingerprint([&source, function]);
        if self.0.lock().contains(&version) {
            return Ok(());
        }
        let command = command("check", file, function, config, &config.home)?;
        let report = tokio::time::timeout(CHECK_TIME, exchange(command, &json!({}), &Tail::default())).await;
        // Windows has a `python` that only points to its Store.
        let report = report
            .map_err(|_| Fault::program_unusable("Python"))?
            .map_err(|fault| Fault::python_missing().because(fault.detail.unwrap_or_default()))?;
        if let Some(cause) = report["cause"].as_str() {
            return Err(super::source::mistake(file, &report["line"]).because(cause));
        }
        self.0.lock().insert(version);
        Ok(())
    }
}
