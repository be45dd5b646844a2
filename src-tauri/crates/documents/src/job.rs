//! Reading and querying as jobs for a process of their own, which can be stopped and can crash.
//!
//! Each job is a line of JSON on standard input, and each outcome a line on standard output.

use std::io::{self, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::to_writer;

use crate::picture::{self, Form};
use crate::query::{self, Query};

/// The argument that makes one of Deskhand's programs serve jobs.
pub const ARGUMENT: &str = "--serve-document-jobs";
/// Some parsers recurse as deeply as the file nests.
pub const STACK_BYTES: usize = 64 << 20;

#[derive(Serialize, Deserialize)]
pub enum Job {
    /// Gives a `Result<Opened>`.
    Open(PathBuf),
    /// Gives a `Result<Answer>`.
    Query(Box<Query>),
    /// Gives a `Result<Vec<Tile>>`. With a page, the file is a scanned PDF.
    Picture { path: PathBuf, page: Option<u32>, form: Form },
    /// Gives a `Result<usize>` for a PDF.
    CountPages(PathBuf),
}

/// Called first in `main`. If the program was started to serve jobs, it does so and never returns.
pub fn serve_if_asked() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == ARGUMENT) {
        let served =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn(serve).map(|thread| thread.join());
        std::process::exit((!matches!(served, Ok(Ok(Ok(()))))).into());
    }
}

fn serve() -> io::Result<()> {
    let mut output = io::BufWriter::with_capacity(1 << 16, io::stdout());
    for line in io::stdin().lines() {
        match serde_json::from_str(&line?)? {
            Job::Open(path) => to_writer(&mut output, &crate::open(&path))?,
            Job::Query(query) => to_writer(&mut output, &query::run(&query))?,
            Job::Picture { path, page, form } => {
                to_writer(&mut output, &picture::prepare(&path, page, form))?
            }
            Job::CountPages(path) => {
                to_writer(&mut output, &crate::bytes_of(&path).and_then(crate::read::pdf::page_count))?
            }
        }
        writeln!(output)?;
        output.flush()?;
    }
    Ok(())
}
