//! Downloading a model through Ollama, and the progress of such jobs.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use deskhand_protocol::{Code, Event, Fault, JobStage};
use futures_util::TryStreamExt;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::http::Http;
use super::stream::{parse, text};
use super::{Server, ollama};
use crate::Result;
use crate::events::Events;

/// Reports a job's progress, no more often than anyone could read it.
#[derive(Clone)]
pub struct Progress {
    job: String,
    events: Events,
    last: Arc<Mutex<Option<(JobStage, Instant)>>>,
}

impl Progress {
    pub fn new(job: String, events: Events) -> Self {
        Self { job, events, last: Arc::default() }
    }

    pub fn report(&self, stage: JobStage, done: u64, total: u64) {
        let mut last = self.last.lock();
        if last.is_none_or(|(old, time)| old != stage || time.elapsed() > Duration::from_millis(200)) {
            *last = Some((stage, Instant::now()));
            self.events.emit(Event::JobProgress { job: self.job.clone(), stage, done, total });
        }
    }
}

/// Dropping the future cancels the download, and Ollama resumes it next time.
pub async fn download(server: &Server, name: &str, progress: &Progress) -> Result<String> {
    let (http, name) = (server.ollama()?, name.trim());
    if ollama::has_cloud_tag(name) {
        return Err(Fault::cloud_model(name));
    }
    progress.report(JobStage::Connecting, 0, 0);
    let mut layers = HashMap::new();
    let pull = run_job(http, "/api/pull", json!({"model": name}), |line| match line["total"].as_u64() {
        Some(total) => {
            layers.insert(text(&line["digest"]), (line["completed"].as_u64().unwrap_or(0), total));
            let (done, total) = layers.values().fold((0, 0), |sum, layer| (sum.0 + layer.0, sum.1 + layer.1));
            progress.report(JobStage::Downloading, done, total);
        }
        None if layers.is_empty() => {}
        None => progress.report(JobStage::Checking, 0, 0),
    });
    pull.await.map_err(|fault| match fault.code {
        Code::DiskFull | Code::ServerUnreachable | Code::KeyRefused => fault,
        _ => Fault::download_failed(name).because(fault.detail.unwrap_or_default()),
    })?;
    Ok(ollama::short_name(name).into())
}

/// Runs one of Ollama's long jobs, which stream their status until they say `success`.
pub(super) async fn run_job(
    http: &Http,
    path: &str,
    body: Value,
    mut on_line: impl FnMut(&Value),
) -> Result<()> {
    let mut lines = http.lines(path, &body).await?;
    while let Some(line) = lines.try_next().await? {
        match parse(&line)? {
            line if !line["error"].is_null() => return Err(http.stream_fault(&line)),
            line if line["status"] == "success" => return Ok(()),
            line => on_line(&line),
        }
    }
    Err(Fault::stream_cut())
}
