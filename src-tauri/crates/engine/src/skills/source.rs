//! Reads a skill's files, and says on which line a mistake stands.

use std::path::Path;

use deskhand_protocol::Fault;
use serde::de::DeserializeOwned;

use crate::Result;

pub fn read(file: &Path) -> Result<String> {
    crate::disk::read_text(file)?.ok_or_else(|| Fault::file_missing(shown(file)))
}

/// `yaml` starts at the first line of `file`.
pub fn parse_yaml<T: DeserializeOwned>(yaml: &str, file: &Path) -> Result<T> {
    serde_saphyr::from_str(yaml).map_err(|error| {
        let line = error.location().map_or(1, |location| location.line().max(1));
        mistake(file, line).because(error.without_snippet())
    })
}

pub fn mistake(file: &Path, line: impl std::fmt::Display) -> Fault {
    Fault::bad_skill(shown(file), line)
}

/// A fault on the line where a top-level key stands.
pub fn mistake_at(file: &Path, key: &str, cause: impl std::fmt::Display) -> Fault {
    let line = read(file).ok().and_then(|text| text.lines().position(|line| line.starts_with(key)));
    mistake(file, line.unwrap_or(0) + 1).because(format!("{key}: {cause}"))
}

/// With its skill's folder, which is the same for a draft, an import and the skill in use.
fn shown(file: &Path) -> String {
    let name = deskhand_documents::file_name;
    format!("{}/{}", name(file.parent().unwrap_or(file)), name(file))
}
