//! Reading and querying for a command that does nothing else, and so can simply end if a parser
//! does not. It opens neither the database nor a child.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};

use deskhand_documents::job::STACK_BYTES;
use deskhand_documents::query::{self, Ask, Query, Show};
use deskhand_protocol::{Fault, Text};

use super::{wording, working};
use crate::{Config, Result, disk};

/// More than a spreadsheet holds.
pub const MOST_ROWS: u64 = 2_000_000;

/// A document's whole text, with what the user should know about it.
pub fn read(config: &Config, file: &Path) -> Result<(String, Vec<Fault>)> {
    let (shown, path) = (checked(file)?, file.to_owned());
    let opened = guarded(config, &shown, move || deskhand_documents::open(&path))?;
    Ok((opened.text(), wording::notices(&shown, &opened)))
}

/// The result as CSV, with its working.
pub fn query(config: &Config, files: Vec<PathBuf>, sql: String) -> Result<(String, Vec<Text>)> {
    let shown = files.iter().map(|file| checked(file)).collect::<Result<Vec<_>>>()?;
    disk::create_private_folder(&config.home)?;
    let query = Query {
        files,
        cache: config.tables_folder(),
        ask: Ask::Sql(sql),
        show: Show::Result,
        offset: 0,
        limit: MOST_ROWS,
    };
    let answer = guarded(config, &shown.join(", "), move || query::run(&query))?;
    if answer.total > MOST_ROWS {
        return Err(Fault::unfit(&shown[0]).because(format!("The result has more than {MOST_ROWS} rows.")));
    }
    Ok((
        String::from_utf8_lossy(&csv(&answer.columns, &answer.rows))
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n"),
        working::lines(&answer, &shown),
    ))
}

pub(crate) fn csv(columns: &[String], rows: &[Vec<serde_json::Value>]) -> Vec<u8> {
    let rows = rows.iter().map(|row| row.iter().map(query::shown).collect());
    deskhand_documents::write::csv(&std::iter::once(columns.to_vec()).chain(rows).collect::<Vec<_>>())
}

fn checked(file: &Path) -> Result<String> {
    let shown = file.display().to_string();
    let metadata = file.metadata().map_err(|error| disk::fault(&shown, error))?;
    if metadata.is_file() { Ok(shown) } else { Err(Fault::not_a_file(shown)) }
}

fn guarded<T: Send + 'static>(
    config: &Config,
    shown: &str,
    work: impl FnOnce() -> deskhand_documents::Result<T> + Send + 'static,
) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    // A panic is reported below, as damage to the file.
    std::panic::set_hook(Box::new(|_| {}));
    let thread =
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || sender.send(work()).is_ok());
    thread.map_err(|error| Fault::internal().because(error))?;
    match receiver.recv_timeout(config.limits.reading) {
        Ok(outcome) => outcome.map_err(|error| wording::fault(shown, error)),
        Err(RecvTimeoutError::Timeout) => Err(Fault::too_heavy(shown)),
        Err(RecvTimeoutError::Disconnected) => Err(Fault::damaged(shown)),
    }
}
