//! What is handed to others: a turn's trace, and the support bundle. Both are scrubbed of secrets.

use std::io::{Cursor, Write};
use std::path::PathBuf;

use deskhand_protocol::{Fault, SupportFile, TraceForm};
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::scrub::{REMOVED, Scrubber};
use super::{otel, records};
use crate::engine::Core;
use crate::store::Detail;
use crate::{Result, checkup, disk};

const LOG_BYTES: usize = 200 << 10;

pub async fn export(core: &Core, turn_id: i64, form: TraceForm, path: PathBuf) -> Result<()> {
    let trace = trace(core, turn_id, form, &Scrubber::new(core).await?).await?;
    disk::blocking(move || disk::write(&path, trace.as_bytes(), disk::Mode::Replace)).await
}

/// No chat is in it but the one turn that was asked for.
pub async fn preview(core: &Core, turn_id: Option<i64>) -> Result<Vec<SupportFile>> {
    let (scrubber, config) = (Scrubber::new(core).await?, &core.config);
    let scrubbed = |mut value: Value| {
        scrubber.json(&mut value);
        format!("{value:#}\n")
    };
    let mut files = vec![(
        "check-up.txt".into(),
        scrubber.text(&checkup::report(core).await?.describe(deskhand_protocol::Language::En)),
    )];
    if let Some(turn_id) = turn_id {
        files.push(("turn.json".into(), trace(core, turn_id, TraceForm::Json, &scrubber).await?));
    }
    let read = |path: PathBuf| disk::read_text(&path).ok().flatten().unwrap_or_default();
    files.push(("settings.toml".into(), scrubber.text(&read(config.home.join("settings.toml")))));
    // A file that cannot be parsed cannot be scrubbed by its structure, so it stays out.
    files.extend(
        serde_json::from_str(&read(config.mcp_file()))
            .map(|file| ("mcp.json".into(), scrubbed(without_values(file)))),
    );

    let own = ["window", "cli"]
        .map(|name| (name.to_owned(), read(config.logs_folder().join(format!("{name}.log")))));
    let servers = core.mcp.status().into_iter().map(|server| {
        (
            format!("mcp-{}", crate::tools::file_stem(&server.name)),
            core.mcp.log(&server.name).unwrap_or_default(),
        )
    });
    for (name, log) in own.into_iter().chain([("ollama".into(), core.servers.log())]).chain(servers) {
        let log = scrubber.text(&log);
        files.push((
            format!("logs/{name}.log"),
            log[log.ceil_char_boundary(log.len().saturating_sub(LOG_BYTES))..].into(),
        ));
    }
    Ok(files
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(name, text)| SupportFile { name, text })
        .collect())
}

pub async fn save(files: Vec<SupportFile>, path: PathBuf) -> Result<()> {
    disk::blocking(move || {
        let pack = || {
            let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
            for file in files {
                archive.start_file(file.name, SimpleFileOptions::default())?;
                archive.write_all(file.text.as_bytes())?;
            }
            archive.finish()
        };
        let bytes = pack().map_err(|error| Fault::internal().because(error))?.into_inner();
        disk::write(&path, &bytes, disk::Mode::Replace)
    })
    .await
}

async fn trace(core: &Core, turn_id: i64, form: TraceForm, scrubber: &Scrubber) -> Result<String> {
    let records = records(core, turn_id, Detail::Whole).await?;
    let mut trace = match form {
        TraceForm::OpenTelemetry => otel::trace(&records),
        TraceForm::Json => {
            let mut trace = json!(records);
            for (place, call) in records.tool_calls.iter().enumerate() {
                trace["tool_calls"][place]["evidence"] = json!(core.store.evidence(call.id).await?.0);
            }
            trace
        }
    };
    scrubber.json(&mut trace);
    Ok(format!("{trace:#}\n"))
}

/// A variable or a header may be a secret under any name.
fn without_values(mut file: Value) -> Value {
    let entries = file
        .get_mut("mcpServers")
        .and_then(Value::as_object_mut)
        .into_iter()
        .flat_map(|all| all.values_mut());
    for (name, field) in entries.filter_map(Value::as_object_mut).flatten() {
        if let ("env" | "headers", Some(values)) = (name.as_str(), field.as_object_mut()) {
            values.values_mut().for_each(|value| *value = REMOVED.into());
        }
    }
    file
}
