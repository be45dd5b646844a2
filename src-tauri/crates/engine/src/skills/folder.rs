//! One skill: a folder that holds instructions, a routine, scripts, or several of these.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use deskhand_documents::file_name;
use deskhand_protocol::{Fault, Skill, SkillKind, SkillOrigin, SkillScript, Text};

use super::instructions::{self, Guide};
use super::source::mistake_at;
use super::{Names, Skills, manifest, options, python, script};
use crate::archive;
use crate::tools::{Tool, Toolbox};

const PROGRAMS: [&str; 16] = [
    "py", "js", "mjs", "cjs", "ts", "sh", "ps1", "bat", "cmd", "vbs", "exe", "dll", "jar", "rb", "pl", "msi",
];

#[derive(Clone)]
pub struct Folder {
    /// Empty for files that lie loose among the folders.
    pub id: String,
    pub path: PathBuf,
    pub origin: SkillOrigin,
}

pub struct Loaded {
    pub listing: Skill,
    pub guide: Option<Arc<Guide>>,
    /// Each with its YAML file.
    pub scripts: Vec<(PathBuf, Arc<Tool>)>,
}

/// The skills in the sub-folders of `parent`, and loose in it.
pub fn all_in(parent: &Path, origin: SkillOrigin) -> Vec<Folder> {
    let paths = parent.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let folders = paths.map(|path| Folder { id: file_name(&path), path, origin });
    let loose = Folder { id: String::new(), path: parent.into(), origin };
    folders.chain([loose]).filter(|folder| !folder.id.starts_with('.') && folder.is_skill()).collect()
}

impl Folder {
    pub fn files(&self) -> Vec<String> {
        archive::files(&self.path, if self.id.is_empty() { 1 } else { 8 })
    }

    pub fn is_skill(&self) -> bool {
        self.instructions().is_some() || self.manifests().next().is_some()
    }

    fn instructions(&self) -> Option<PathBuf> {
        self.top().find(|file| file_name(file).eq_ignore_ascii_case(instructions::FILE))
    }

    fn manifests(&self) -> impl Iterator<Item = PathBuf> {
        self.top().filter(|file| manifest::is_manifest(file))
    }

    fn top(&self) -> impl Iterator<Item = PathBuf> + use<> {
        let paths = self.path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let mut files: Vec<_> =
            paths.filter(|path| path.is_file() && !file_name(path).starts_with('.')).collect();
        files.sort();
        files.into_iter()
    }
}

impl Skills {
    /// Python is started to check a script only if the skill is on, or is `on_trial`.
    pub(super) async fn load(&self, folder: Folder, on_trial: bool) -> Loaded {
        let (mut errors, mut manifests) = (Vec::new(), Vec::new());
        let guide = folder
            .instructions()
            .and_then(|file| instructions::load(&file).map_err(|fault| errors.push(fault)).ok());
        for file in folder.manifests() {
            manifests.extend(manifest::load(&file).map_err(|fault| errors.push(fault)));
        }
        let (values, form) = (self.settings.get(), options::form(&manifests));
        let needs_settings = form
            .as_ref()
            .is_some_and(|form| options::are_missing(form, values.skill_settings.get(&folder.id)));
        let enabled = !needs_settings && !values.disabled_skills.contains(&folder.id);

        let listed: Vec<SkillScript> = manifests.iter().map(manifest::Manifest::listed).collect();
        let is_program = |file: &String| {
            Path::new(file)
                .extension()
                .is_some_and(|kind| PROGRAMS.iter().any(|known| kind.eq_ignore_ascii_case(known)))
                && listed.iter().all(|script| script.runs != *file)
        };
        let programs = folder.files().into_iter().filter(is_program).take(100).collect();
        let guide = guide
            .or_else(|| Guide::of_scripts(&folder, &manifests).filter(|_| folder.instructions().is_none()));
        let mut scripts = Vec::new();
        for manifest in manifests {
            let checker: Option<&python::Checker> = (enabled || on_trial).then_some(&self.checker);
            let file = manifest.file.clone();
            match script::load(manifest, &folder.id, &self.config, checker).await {
                Ok(tool) => scripts.push((file, Arc::new(tool))),
                Err(fault) => errors.push(fault),
            }
        }
        errors.dedup();

        let name = guide.as_ref().map_or(&folder.id, |guide| &guide.name).clone();
        let listing = Skill {
            title: guide.as_ref().map_or_else(|| Text::verbatim(&name), |guide| guide.title.clone()),
            description: guide.as_ref().map_or_else(|| Text::verbatim(""), |guide| guide.description.clone()),
            kind: match () {
                () if folder.path.join(super::routine::FILE).is_file() => SkillKind::Routine,
                () if folder.manifests().next().is_some() => SkillKind::Script,
                () => SkillKind::Instructions,
            },
            triggers: guide.iter().flat_map(|guide| guide.triggers.clone()).collect(),
            tools: guide.as_ref().and_then(|guide| guide.tools.clone()),
            id: folder.id,
            origin: folder.origin,
            scripts: listed,
            settings: form,
            name,
            enabled,
            programs,
            needs_settings,
            errors,
        };
        Loaded { guide: guide.filter(|_| listing.errors.is_empty()).map(Arc::new), listing, scripts }
    }
}

impl Loaded {
    /// Drops whatever has a name that is in use already.
    pub(super) fn claim(&mut self, taken: &mut Names) {
        let Skill { errors, enabled, .. } = &mut self.listing;
        if !*enabled {
            return;
        }
        let mut is_free = |names: &mut std::collections::HashSet<String>, name: &String, file: &Path| {
            let is_free = names.insert(name.clone());
            errors
                .extend((!is_free).then(|| mistake_at(file, "name", format!("“{name}” is already in use"))));
            is_free
        };
        self.scripts.retain(|(file, tool)| is_free(&mut taken.tools, &tool.name, file));
        self.guide.take_if(|guide| !is_free(&mut taken.skills, &guide.name, &guide.file));
    }

    /// With a word about the tools that it needs and `toolbox` lacks.
    pub fn listed(&self, toolbox: &Toolbox) -> Skill {
        let mut listing = self.listing.clone();
        let mut lacking = toolbox.lacking(listing.tools.as_deref().unwrap_or_default());
        lacking.retain(|name| listing.scripts.iter().all(|script| script.name != *name));
        let fault =
            (!lacking.is_empty()).then(|| Fault::skill_lacks_tools(&listing.name, lacking.join(", ")));
        listing.errors.extend(fault);
        listing
    }
}
