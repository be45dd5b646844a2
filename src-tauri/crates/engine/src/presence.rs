//! Lets the copies of Deskhand that share a data folder tell which of them are alive.
//!
//! Each holds a lock on a file of its own, which the system releases however the process ends.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use crate::{Result, disk};

pub struct Presence {
    pub id: String,
    folder: PathBuf,
    _lock: File,
}

impl Presence {
    /// Also returns a lock that keeps other copies from starting until it is dropped.
    pub fn enter(folder: &Path) -> Result<(Self, File)> {
        disk::create_folder(folder)?;
        Self::lock(folder).map_err(|error| disk::fault(folder.display(), error))
    }

    fn lock(folder: &Path) -> io::Result<(Self, File)> {
        let starting = File::options().append(true).read(true).create(true).open(folder.join("starting"))?;
        starting.lock()?;
        let id = uuid::Uuid::new_v4().simple().to_string();
        let lock = File::create(folder.join(format!("{id}.lock")))?;
        lock.lock()?;
        let presence = Self { id, folder: folder.to_owned(), _lock: lock };

        for path in fs::read_dir(folder)?.flatten().map(|entry| entry.path()) {
            if !path.ends_with("starting") && !presence.has_live_owner(&path) {
                fs::remove_file(path).ok();
            }
        }
        Ok((presence, starting))
    }

    pub fn is_alive(&self, id: &str) -> bool {
        let lock = File::open(self.folder.join(format!("{id}.lock")));
        lock.is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// Leaves a note that the other copies can read for as long as this one lives.
    pub fn post(&self, topic: &str, note: &str) -> Result<()> {
        disk::write(&self.folder.join(format!("{}.{topic}", self.id)), note.as_bytes(), disk::Mode::Replace)
    }

    pub fn notes_of_others(&self, topic: &str) -> Vec<String> {
        let paths = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        paths
            .filter(|path| path.extension().is_some_and(|extension| extension == topic))
            .filter(|path| path.file_stem().is_some_and(|id| *id != *self.id) && self.has_live_owner(path))
            .filter_map(|path| fs::read_to_string(path).ok())
            .collect()
    }

    fn has_live_owner(&self, file: &Path) -> bool {
        file.file_stem().is_some_and(|id| self.is_alive(&id.to_string_lossy()))
    }
}
