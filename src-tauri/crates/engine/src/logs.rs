//! Sends `tracing` output to rotated files. Nothing that a user typed, and no key, is ever logged.

use std::sync::Mutex;

use file_rotate::compression::Compression;
use file_rotate::suffix::AppendCount;
use file_rotate::{ContentLimit, FileRotate};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::Config;

const FILE_BYTES: usize = 2 << 20;
const OLD_FILES: usize = 3;

/// Logs to `logs/NAME.log`. A folder that cannot be written costs the log, not the app.
pub fn start(config: &Config, name: &str) {
    let folder = config.logs_folder();
    if crate::disk::create_private_folder(&config.home).is_err()
        || crate::disk::create_folder(&folder).is_err()
    {
        return;
    }
    let limit = ContentLimit::BytesSurpassed(FILE_BYTES);
    let path = folder.join(format!("{name}.log"));
    let file = FileRotate::new(path, AppendCount::new(OLD_FILES), limit, Compression::None, None);
    // Libraries quote messages and queries in their own logs, so only ours are kept.
    let ours = Targets::new().with_target("deskhand", LevelFilter::INFO);
    let layer = tracing_subscriber::fmt::layer().log_internal_errors(false).with_writer(Mutex::new(file));
    tracing_subscriber::registry().with(layer).with(ours).try_init().ok();

    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        tracing::error!(location = ?panic.location(), "panic");
        report(panic);
    }));
}
