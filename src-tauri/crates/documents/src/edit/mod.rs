//! Changes part of an existing document and leaves the rest as it was. An edit that cannot be made
//! rightly is refused whole.

mod package;
pub mod template;
pub mod text;
pub mod workbook;
mod xml;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq)]
pub struct Edited {
    pub bytes: Vec<u8>,
    /// What the user is asked to approve.
    pub changes: Vec<Change>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// A cell (`Sheet1!B4`), a placeholder (`{{name}}`) or a line number (`12`).
    pub place: String,
    pub before: String,
    pub after: String,
}

fn unfit<T>(advice: impl Into<String>) -> Result<T> {
    Err(Error::Unfit(advice.into()))
}
