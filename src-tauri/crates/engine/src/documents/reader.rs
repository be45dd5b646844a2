//! Reads and queries files in a child process, so that a parser which panics, loops or eats the
//! memory costs one file and not the app.

use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use deskhand_documents::job::{ARGUMENT, Job};
use deskhand_documents::picture::{Form, Tile};
use deskhand_documents::query::{Answer, Ask, Query, Show};
use deskhand_documents::table::Shape;
use deskhand_documents::{Error, Opened};
use deskhand_protocol::{Code, Fault};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::time::sleep;

use super::wording;
use crate::process::{self, Child, Tail};
use crate::reach::Place;
use crate::{Config, Result, disk};

/// Starts its child at the first job, and keeps it for the next. Dropping either ends the child.
pub struct Reader<'a> {
    config: &'a Config,
    child: Option<(Child, ChildStdin, BufReader<ChildStdout>)>,
    stderr: Tail,
}

impl<'a> Reader<'a> {
    pub fn new(config: &'a Config) -> Self {
        Self { config, child: None, stderr: Tail::default() }
    }

    pub async fn open(&mut self, file: &Place) -> Result<Opened> {
        self.run(Job::Open(file.real.clone()), &file.shown).await
    }

    /// Gives nothing for a file that is not a spreadsheet or a database.
    pub async fn tables(&mut self, file: &Place) -> Result<Option<Vec<Shape>>> {
        if !file.is_table() {
            return Ok(None);
        }
        let (files, cache) = (vec![file.real.clone()], self.config.tables_folder());
        let query = Query { files, cache, ask: Ask::Describe, show: Show::Result, offset: 0, limit: 0 };
        match self.query(query, &file.shown).await {
            Err(fault) if fault.code == Code::Unfit => Ok(None),
            answer => Ok(Some(answer?.tables.into_iter().map(|used| used.shape).collect())),
        }
    }

    /// With a page, the file is a scanned PDF.
    pub async fn picture(&mut self, file: &Place, page: Option<u32>, form: Form) -> Result<Vec<Tile>> {
        self.run(Job::Picture { path: file.real.clone(), page, form }, &file.shown).await.map_err(|fault| {
            match fault.code {
                Code::Damaged if page.is_none() => {
                    Fault { detail: fault.detail, ..Fault::not_a_picture(&file.shown) }
                }
                _ => fault,
            }
        })
    }

    pub async fn count_pages(&mut self, file: &Place) -> Result<u32> {
        self.run(Job::CountPages(file.real.clone()), &file.shown).await
    }

    /// `shown` names the files in a fault.
    pub async fn query(&mut self, query: Query, shown: &str) -> Result<Answer> {
        self.run(Job::Query(Box::new(query)), shown).await
    }

    async fn run<T: DeserializeOwned>(&mut self, job: Job, shown: &str) -> Result<T> {
        let job = serde_json::to_string(&job).map_err(|_| Fault::bad_file_name(shown))? + "\n";
        let (child, mut stdin, mut stdout) = match self.child.take() {
            Some(running) => running,
            None => {
                let mut command = Command::new(&self.config.reader);
                command.arg(ARGUMENT);
                process::spawn(command, &self.stderr)
                    .map(|(child, stdin, stdout)| (child, stdin, BufReader::new(stdout)))?
            }
        };
        let (mark, mut line) = (self.stderr.mark(), String::new());
        tokio::select! {
            _ = async { stdin.write_all(job.as_bytes()).await.and(stdout.read_line(&mut line).await) } => {}
            () = sleep(self.config.limits.reading) => return Err(Fault::too_heavy(shown)),
            () = child.outgrows(crate::model::memory_bytes() / 2) => return Err(Fault::too_heavy(shown)),
        }
        let Ok(outcome) = serde_json::from_str::<std::result::Result<T, Error>>(&line) else {
            child.stop().await;
            return Err(Fault::damaged(shown).because(self.stderr.last_words(mark)));
        };
        self.child = Some((child, stdin, stdout));
        outcome.map_err(|error| wording::fault(shown, error))
    }
}

/// The document that was read last, since it is mostly asked for again.
#[derive(Default)]
pub struct Recent(Mutex<Option<(Stamp, Arc<Opened>)>>);

type Stamp = (PathBuf, u64, Option<SystemTime>);

impl Recent {
    pub async fn open(&self, file: &Place, config: &Config) -> Result<Arc<Opened>> {
        let metadata = file.real.metadata().map_err(|error| disk::fault(&file.shown, error))?;
        let stamp = (file.real.clone(), metadata.len(), metadata.modified().ok());
        if let Some((_, opened)) = self.0.lock().as_ref().filter(|(old, _)| *old == stamp) {
            return Ok(opened.clone());
        }
        let opened = Arc::new(Reader::new(config).open(file).await?);
        // Some disks keep times to two seconds, so a fresh file could change and look the same.
        let is_settled =
            stamp.2.and_then(|time| time.elapsed().ok()).is_some_and(|age| age > Duration::from_secs(2));
        let is_small = opened.document.parts.iter().map(|part| part.text.len()).sum::<usize>() < 8 << 20;
        *self.0.lock() = (is_settled && is_small).then(|| (stamp, opened.clone()));
        Ok(opened)
    }
}
