//! Skills, read from the sub-folders of `skills/` and kept current as their files change.
//!
//! A broken skill is listed with its file, line and cause, and the others work.

mod instructions;
mod manifest;
mod python;
mod script;
mod watch;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use deskhand_protocol::{Fault, Skill, SkillKind};
use futures_util::future::join_all;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use tokio::sync::OnceCell;
use walkdir::WalkDir;
pub use watch::watch;

use crate::events::Events;
use crate::tools::{Tool, built_in};
use crate::{Config, Result};

pub struct Skills {
    config: Arc<Config>,
    events: Events,
    loaded: Mutex<Loaded>,
    first_load: OnceCell<()>,
    checker: python::Checker,
}

#[derive(Default)]
struct Loaded {
    list: Vec<Skill>,
    tools: Vec<Arc<Tool>>,
}

impl Skills {
    pub fn new(config: Arc<Config>, events: Events) -> Self {
        let (loaded, first_load, checker) = Default::default();
        Self { config, events, loaded, first_load, checker }
    }

    pub async fn tools(&self) -> Vec<Arc<Tool>> {
        self.first_load.get_or_init(|| self.reload()).await;
        self.loaded.lock().tools.clone()
    }

    pub fn list(&self) -> Vec<Skill> {
        self.loaded.lock().list.clone()
    }

    async fn reload(&self) {
        let (mut loaded, mut guides) = (Loaded::default(), Vec::new());
        let files = files(&self.config.skills_folder());

        let mut names = HashSet::new();
        for file in files.iter().filter(|file| is_named(file, "SKILL.md")) {
            let guide = instructions::load(file)
                .and_then(|guide| claim(&mut names, &guide.name, file).map(|()| guide));
            let about = guide.as_ref().map(|guide| (&guide.name, &guide.description));
            loaded.list.push(listing(SkillKind::Instructions, file, about));
            guides.extend(guide);
        }
        loaded.tools.extend((!guides.is_empty()).then(|| Arc::new(instructions::tool(guides))));

        let mut names =
            built_in().iter().map(|tool| tool.name.clone()).chain([instructions::TOOL.into()]).collect();
        let manifests: Vec<&PathBuf> = files.iter().filter(|file| manifest::is_manifest(file)).collect();
        let scripts =
            join_all(manifests.iter().map(|file| script::load(file, &self.config, &self.checker))).await;
        for (file, tool) in manifests.into_iter().zip(scripts) {
            let tool = tool.and_then(|tool| claim(&mut names, &tool.name, file).map(|()| tool));
            loaded.list.push(listing(
                SkillKind::Script,
                file,
                tool.as_ref().map(|tool| (&tool.name, &tool.description)),
            ));
            loaded.tools.extend(tool.map(Arc::new));
        }
        *self.loaded.lock() = loaded;
        self.events.touch_status();
    }
}

/// The files directly in each skill's folder, in a steady order.
fn files(folder: &Path) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder).max_depth(2).follow_links(true).sort_by_file_name().into_iter();
    let shown = walk.filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    shown.flatten().filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

fn is_named(file: &Path, name: &str) -> bool {
    file.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

fn claim(names: &mut HashSet<String>, name: &str, file: &Path) -> Result<()> {
    if names.insert(name.into()) {
        Ok(())
    } else {
        Err(mistake_at(file, "name", format!("“{name}” is already in use")))
    }
}

fn listing(kind: SkillKind, file: &Path, about: std::result::Result<(&String, &String), &Fault>) -> Skill {
    let (name, description) = about
        .map_or_else(|_| (folder_name(file), String::new()), |(name, about)| (name.clone(), about.clone()));
    Skill { name, kind, description, file: file.display().to_string(), error: about.err().cloned() }
}

fn folder_name(file: &Path) -> String {
    file.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into_owned()
}

fn read(file: &Path) -> Result<String> {
    crate::disk::read_text(file)?.ok_or_else(|| Fault::file_missing(file.display()))
}

/// `yaml` starts at the first line of `file`.
fn parse_yaml<T: DeserializeOwned>(yaml: &str, file: &Path) -> Result<T> {
    serde_saphyr::from_str(yaml).map_err(|error| {
        let line = error.location().map_or(1, |location| location.line().max(1));
        Fault::bad_skill(file.display(), line).because(error.without_snippet())
    })
}

/// A fault on the line where a top-level key stands.
fn mistake_at(file: &Path, key: &str, cause: impl std::fmt::Display) -> Fault {
    let line = read(file).ok().and_then(|text| text.lines().position(|line| line.starts_with(key)));
    Fault::bad_skill(file.display(), line.unwrap_or(0) + 1).because(format!("{key}: {cause}"))
}
