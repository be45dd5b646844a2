//! The work folder. Every path from a model is resolved here, links and all, before it is used.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use deskhand_protocol::Fault;
use walkdir::{DirEntry, WalkDir};

use crate::{Config, Result, disk};

const FILE_MEGABYTES: u64 = 100;

pub struct Workspace {
    /// As it was configured, which may be through a link.
    configured: PathBuf,
    root: PathBuf,
    /// The data folder, or its own sub-folders when the work folder has been put beside them.
    forbidden: Vec<PathBuf>,
}

/// A path that lies inside the work folder.
pub struct Place {
    pub real: PathBuf,
    /// From the work folder, with forward slashes.
    pub shown: String,
}

impl Workspace {
    pub fn open(folder: &Path, config: &Config) -> Result<Self> {
        disk::create_folder(folder)?;
        let real = |path: &Path| fs::canonicalize(path).map_err(|error| disk::fault(path.display(), error));
        let (root, home) = (real(folder)?, real(&config.home)?);
        let own_folders = [config.skills_folder(), config.logs_folder(), config.run_folder()];
        let mut forbidden: Vec<PathBuf> = own_folders.iter().filter_map(|folder| real(folder).ok()).collect();
        forbidden.extend((root == home || !root.starts_with(&home)).then_some(home));

        let workspace = Self { configured: folder.to_owned(), root, forbidden };
        if workspace.is_forbidden(&workspace.root) {
            Err(Fault::in_data_folder(folder.display()))
        } else {
            Ok(workspace)
        }
    }

    /// The path need not exist yet.
    pub fn resolve(&self, written: &str) -> Result<Place> {
        let outside = || Fault::outside_workspace(written);
        let path = PathBuf::from(written.trim().replace('\\', "/"));
        // This is settled by the text alone: on Windows, even looking at \\host\share signs in there.
        let roots = [&self.configured, dunce::simplified(&self.root)];
        let relative = roots.iter().find_map(|root| path.strip_prefix(root).ok()).unwrap_or(&path);
        let mut joined = self.root.clone();
        for component in relative.components() {
            match component {
                Component::Normal(name) if name.as_encoded_bytes().get(1) == Some(&b':') => {
                    return Err(outside());
                }
                Component::Normal(name) => joined.push(name),
                Component::CurDir => {}
                Component::ParentDir if joined != self.root => drop(joined.pop()),
                Component::ParentDir | Component::RootDir | Component::Prefix(_) => return Err(outside()),
            }
        }
        let real = real_path(&joined).map_err(|error| disk::fault(written, error))?;
        if !real.starts_with(&self.root) {
            return Err(outside());
        }
        if self.is_forbidden(&real) { Err(Fault::in_data_folder(written)) } else { Ok(self.place(real)) }
    }

    /// What lies in a folder, by name, down to `depth`. Hidden entries and Office's lock files are
    /// left out, and links are not followed into folders.
    pub fn walk(&self, folder: &Place, depth: usize) -> impl Iterator<Item = (Place, DirEntry)> {
        let is_shown = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0
                || !(name.starts_with('.') || name.starts_with("~$") || self.is_forbidden(entry.path()))
        };
        let entries = WalkDir::new(&folder.real)
            .max_depth(depth)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_shown);
        let entries = entries.flatten().filter(|entry| entry.depth() > 0 || !entry.file_type().is_dir());
        let places = entries.map(|entry| (self.place(entry.path().to_owned()), entry));
        places.filter(|(place, entry)| !entry.path_is_symlink() || self.resolve(&place.shown).is_ok())
    }

    fn place(&self, real: PathBuf) -> Place {
        let parts = real.strip_prefix(&self.root).unwrap_or(&real).iter().map(|part| part.to_string_lossy());
        let shown = parts.collect::<Vec<_>>().join("/");
        Place { shown: if shown.is_empty() { ".".into() } else { shown }, real }
    }

    fn is_forbidden(&self, real: &Path) -> bool {
        self.forbidden.iter().any(|folder| real.starts_with(folder))
    }
}

impl Place {
    pub fn read_text(&self) -> Result<String> {
        let fault = |error| disk::fault(&self.shown, error);
        let metadata = fs::metadata(&self.real).map_err(fault)?;
        if !metadata.is_file() {
            return Err(Fault::not_a_file(&self.shown));
        }
        if metadata.len() > FILE_MEGABYTES << 20 {
            return Err(Fault::file_too_large(&self.shown, FILE_MEGABYTES));
        }
        let bytes = fs::read(&self.real).map_err(fault)?;
        deskhand_documents::text::decode_plain(&bytes).ok_or_else(|| Fault::not_text(&self.shown))
    }
}

/// Resolves the links in as much of the path as exists. A link to nothing is an error.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    match (fs::canonicalize(path), path.parent().zip(path.file_name())) {
        (Err(error), Some((parent, name))) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => {
            Ok(real_path(parent)?.join(name))
        }
        (outcome, _) => outcome,
    }
}
