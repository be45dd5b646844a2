//! File access shared by the whole engine: errors become faults, and a write is whole or absent.

use std::fmt::Display;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use deskhand_protocol::Fault;

use crate::Result;

pub fn fault(path: impl Display, error: io::Error) -> Fault {
    match error.kind() {
        ErrorKind::NotFound => Fault::file_missing(path),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Fault::disk_full().because(path),
        ErrorKind::InvalidFilename => Fault::bad_file_name(path),
        _ if is_in_use(&error) => Fault::file_open(path),
        _ => Fault::file_unusable(path).because(error),
    }
}

/// Windows' sharing and lock violations.
pub fn is_in_use(error: &io::Error) -> bool {
    cfg!(windows) && matches!(error.raw_os_error(), Some(32 | 33))
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|error| fault(path.display(), error))
}

/// Creates a folder that other accounts cannot enter. On Windows the user's profile sees to that.
pub fn create_private_folder(path: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(|error| fault(path.display(), error))
}

/// Gives nothing when the file does not exist.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(deskhand_documents::text::decode(&bytes))),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(fault(path.display(), error)),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Fails when the file exists.
    Create,
    Replace,
    /// Replaces the file with one that only its owner can read.
    Secret,
}

pub fn write(path: &Path, bytes: &[u8], mode: Mode) -> Result<()> {
    write_whole(path, bytes, mode).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => Fault::file_appeared(path.display()),
        _ => fault(path.display(), error),
    })
}

fn write_whole(path: &Path, bytes: &[u8], mode: Mode) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".deskhand-");
    #[cfg(unix)]
    if mode != Mode::Secret {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let mut file = builder.tempfile_in(path.parent().unwrap_or(path))?;
    if let (Mode::Replace, Ok(old)) = (mode, fs::metadata(path)) {
        if old.permissions().readonly() {
            return Err(ErrorKind::PermissionDenied.into());
        }
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    match mode {
        Mode::Create => file.persist_noclobber(path)?,
        Mode::Replace | Mode::Secret => file.persist(path)?,
    };
    Ok(())
}

/// A hidden folder to build something in. It goes when it is dropped, unless it has been moved.
pub fn scratch(parent: &Path) -> Result<tempfile::TempDir> {
    create_folder(parent)?;
    tempfile::Builder::new()
        .prefix(".deskhand-")
        .tempdir_in(parent)
        .map_err(|error| fault(parent.display(), error))
}

pub fn rename(from: &Path, to: &Path) -> Result<()> {
    to.parent().map(create_folder).transpose()?;
    fs::rename(from, to).map_err(|error| fault(from.display(), error))
}

/// Runs work that may block on a disk or a key store, off the threads that stream answers.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|error| Fault::internal().because(error))?
}

/// Checks a name that will be part of a tool's name and of a folder's.
pub fn check_name(name: &str) -> Result<()> {
    let is_plain = name.chars().all(|sign| sign.is_alphanumeric() || "-_".contains(sign));
    if is_plain && (1..=64).contains(&name.chars().count()) { Ok(()) } else { Err(Fault::bad_name(name)) }
}

/// The nearest name that passes [`check_name`], or nothing.
pub fn plain_name(text: &str) -> String {
    let words =
        text.split(|sign: char| !sign.is_alphanumeric() && sign != '_').filter(|word| !word.is_empty());
    let name: String = words.collect::<Vec<_>>().join("-").chars().take(48).collect();
    name.trim_end_matches('-').into()
}

/// The line, counted from one, that holds the byte at `offset`.
pub fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
}
