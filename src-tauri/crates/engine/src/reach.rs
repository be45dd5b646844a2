//! What tools may touch: the work folder, the folders that the user added, and a chat's attachments.
//! Every path from a model is resolved here, links and all, before it is used.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use deskhand_documents::file_name;
use deskhand_protocol::Fault;
use walkdir::{DirEntry, WalkDir};

use crate::{Config, Result, disk};

/// How many files are looked through for a name.
const NAMES_TRIED: usize = 20_000;

#[derive(Clone)]
pub struct Reach {
    /// The work folder comes first.
    roots: Vec<Root>,
    /// The latest first.
    attachments: Vec<PathBuf>,
    /// The data folder, or its own sub-folders when the work folder has been put beside them.
    forbidden: Vec<PathBuf>,
    home: PathBuf,
}

#[derive(Clone)]
struct Root {
    /// As it was configured, which may be through a link.
    configured: PathBuf,
    real: PathBuf,
    /// An added folder looks like one of this name in the work folder.
    name: String,
}

/// A path within reach.
#[derive(Clone)]
pub struct Place {
    pub real: PathBuf,
    /// The name to call it by, with forward slashes.
    pub shown: String,
}

impl Reach {
    /// An added folder that cannot be reached just now is passed over.
    pub fn open(
        config: &Config,
        workspace: &Path,
        folders: &[PathBuf],
        attachments: &[String],
    ) -> Result<Self> {
        disk::create_folder(workspace)?;
        let real = |path: &Path| fs::canonicalize(path).map_err(|error| disk::fault(path.display(), error));
        let (work, home) = (real(workspace)?, real(&config.home)?);
        let mut forbidden: Vec<PathBuf> =
            config.own_folders().iter().filter_map(|folder| real(folder).ok()).collect();
        forbidden.extend((work == home || !work.starts_with(&home)).then(|| home.clone()));

        let roots = vec![Root { configured: workspace.into(), real: work.clone(), name: String::new() }];
        let mut reach = Self { roots, attachments: Vec::new(), forbidden, home };
        if reach.is_forbidden(&work) {
            return Err(Fault::in_data_folder(workspace.display()));
        }
        for (configured, real) in
            folders.iter().filter_map(|folder| Some((folder.clone(), real(folder).ok()?)))
        {
            let base = Some(file_name(&real)).filter(|name| !name.is_empty()).unwrap_or("drive".into());
            let mut names =
                (1..).map(|number| if number == 1 { base.clone() } else { format!("{base} ({number})") });
            let name = names
                .find(|name| !work.join(name).exists() && reach.roots.iter().all(|root| root.name != *name));
            if !reach.is_forbidden(&real) && !reach.roots.iter().any(|root| real.starts_with(&root.real)) {
                reach.roots.push(Root { configured, real, name: name.unwrap_or_default() });
            }
        }
        // One that has since been swapped for a link is no longer the file that was attached.
        let unmoved = |path: &String| {
            real(path.as_ref()).ok().filter(|real| dunce::simplified(real) == Path::new(path))
        };
        reach.attachments =
            attachments.iter().rev().filter_map(unmoved).filter(|real| !reach.is_forbidden(real)).collect();
        Ok(reach)
    }

    /// Checks something that the user wants to bring within reach, and gives its real path.
    pub fn admit(&self, path: &str) -> Result<PathBuf> {
        let real = fs::canonicalize(path).map_err(|error| disk::fault(path, error))?;
        if self.is_forbidden(&real) {
            Err(Fault::in_data_folder(path))
        } else {
            Ok(dunce::simplified(&real).into())
        }
    }

    /// The path need not exist yet.
    pub fn resolve(&self, written: &str) -> Result<Place> {
        let outside = || Fault::outside_workspace(written);
        let path = PathBuf::from(written.trim().replace('\\', "/"));
        let is_meant = |real: &&PathBuf| {
            dunce::simplified(real) == path || Path::new(&self.place((*real).clone()).shown) == path
        };
        if let Some(attachment) = self.attachments.iter().find(is_meant) {
            return Ok(self.place(attachment.clone()));
        }
        // This is settled by the text alone: on Windows, even looking at \\host\share signs in there.
        let within = self.roots.iter().rev().find_map(|root| {
            let starts = [&root.configured, dunce::simplified(&root.real), root.name.as_ref()];
            let relative = path.strip_prefix(".").unwrap_or(&path);
            Some((root, starts.iter().find_map(|start| relative.strip_prefix(start).ok())?))
        });
        let (root, relative) = within.ok_or_else(outside)?;
        let mut joined = root.real.clone();
        for component in relative.components() {
            match component {
                Component::Normal(name) if name.as_encoded_bytes().get(1) == Some(&b':') => {
                    return Err(outside());
                }
                Component::Normal(name) => joined.push(name),
                Component::CurDir => {}
                Component::ParentDir if joined != root.real => drop(joined.pop()),
                Component::ParentDir | Component::RootDir | Component::Prefix(_) => return Err(outside()),
            }
        }
        let real = real_path(&joined).map_err(|error| disk::fault(written, error))?;
        if self.root_of(&real).is_none() {
            return Err(outside());
        }
        if self.is_forbidden(&real) { Err(Fault::in_data_folder(written)) } else { Ok(self.place(real)) }
    }

    /// A file that exists. Its folder and its extension may be left out if only one file has the name.
    pub fn find(&self, written: &str) -> Result<Place> {
        let place = self.resolve(written)?;
        if place.real.exists() {
            return if place.real.is_file() { Ok(place) } else { Err(Fault::not_a_file(place.shown)) };
        }
        let wanted = file_name(&place.real).to_lowercase();
        let is_named = |file: &&Place| {
            [file.real.file_name(), file.real.file_stem()]
                .iter()
                .flatten()
                .any(|name| name.to_string_lossy().to_lowercase() == wanted)
        };
        let files: Vec<Place> = self.files().take(NAMES_TRIED).collect();
        // A path with a folder in it means that folder, and not a namesake in another.
        let named: Vec<&Place> = files
            .iter()
            .filter(is_named)
            .filter(|file| {
                file.real.starts_with(place.real.parent().unwrap_or(&place.real))
                    || !place.shown.contains('/')
            })
            .collect();
        let others = match &named[..] {
            [only] => return Ok((*only).clone()),
            [] => files.iter().collect(),
            _ => named,
        };
        // Naming what is there saves the model a step.
        let names: Vec<&str> = others.iter().take(20).map(|file| file.shown.as_str()).collect();
        Err(Fault::file_missing(place.shown).because(if names.is_empty() {
            String::new()
        } else {
            format!("These exist: {}", names.join(", "))
        }))
    }

    /// The folders, then the attachments that lie outside them.
    pub fn origins(&self) -> Vec<Place> {
        let loose = self.attachments.iter().filter(|real| self.root_of(real).is_none());
        let mut origins: Vec<Place> = self
            .roots
            .iter()
            .map(|root| &root.real)
            .chain(loose)
            .map(|real| self.place(real.clone()))
            .collect();
        let mut seen = std::collections::HashSet::new();
        origins.retain(|origin| seen.insert(origin.real.clone()));
        origins
    }

    pub fn files(&self) -> impl Iterator<Item = Place> {
        let entries = self.origins().into_iter().flat_map(|origin| self.walk(&origin, usize::MAX));
        entries.filter(|(_, entry)| !entry.file_type().is_dir()).map(|(place, _)| place)
    }

    /// What lies in a folder, by name, down to `depth`. Hidden entries and Office's lock files are
    /// left out, and links are not followed into folders.
    pub fn walk<'a>(
        &'a self,
        folder: &Place,
        depth: usize,
    ) -> impl Iterator<Item = (Place, DirEntry)> + use<'a> {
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

    pub fn place(&self, real: PathBuf) -> Place {
        let shown = match self.root_of(&real) {
            Some((root, relative)) => {
                let parts = Path::new(&root.name).iter().chain(relative).map(|part| part.to_string_lossy());
                Some(parts.collect::<Vec<_>>().join("/"))
                    .filter(|shown| !shown.is_empty())
                    .unwrap_or(".".into())
            }
            // An attachment goes by its name alone, unless that would hide another file.
            None => {
                let name = file_name(&real);
                let namesake =
                    self.attachments.iter().find(|other| file_name(other) == name && **other != real);
                if namesake.is_some() || self.roots[0].real.join(&name).exists() {
                    whole(&real).replace('\\', "/")
                } else {
                    name
                }
            }
        };
        Place { real, shown }
    }

    fn root_of<'a>(&self, real: &'a Path) -> Option<(&Root, &'a Path)> {
        self.roots.iter().find_map(|root| Some((root, real.strip_prefix(&root.real).ok()?)))
    }

    fn is_forbidden(&self, real: &Path) -> bool {
        self.forbidden.iter().any(|folder| real.starts_with(folder))
            || (real.starts_with(&self.home) && !real.starts_with(&self.roots[0].real))
    }
}

pub fn is_table_name(name: &str) -> bool {
    const TABLES: [&str; 11] =
        ["xlsx", "xlsm", "xlsb", "xls", "et", "ods", "csv", "tsv", "db", "sqlite", "sqlite3"];
    name.rsplit_once('.').is_some_and(|(_, kind)| TABLES.iter().any(|known| kind.eq_ignore_ascii_case(known)))
}

impl Place {
    /// Whether it is named as a spreadsheet or a database.
    pub fn is_table(&self) -> bool {
        is_table_name(&self.shown)
    }

    /// The path as people and other programs know it.
    pub fn whole(&self) -> String {
        whole(&self.real)
    }

    /// In lower case.
    pub fn extension(&self) -> String {
        self.real.extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }
}

fn whole(real: &Path) -> String {
    dunce::simplified(real).display().to_string()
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
