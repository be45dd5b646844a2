//! Skills: the shipped ones, and the sub-folders of `skills/`, which stand in for those of the same name.
//!
//! A broken skill is listed with its file, line and cause, and the others work.

mod editing;
mod folder;
mod instructions;
mod manifest;
pub mod numbered;
mod options;
mod python;
mod reading;
pub mod routine;
mod script;
mod shipped;
mod source;
mod starters;
pub mod starting;
mod transfer;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use deskhand_protocol::{Fault, Skill, SkillOrigin};
use futures_util::future::join_all;
pub use instructions::Guide;
use parking_lot::Mutex;
pub use reading::{TOOL, offer};
use tokio::sync::OnceCell;

use self::folder::{Folder, Loaded};
use crate::events::Events;
use crate::settings::Settings;
use crate::tools::{Tool, Toolbox, built_in};
use crate::{Config, Result};

pub struct Skills {
    config: Arc<Config>,
    settings: Arc<Settings>,
    events: Events,
    current: Mutex<Arc<Current>>,
    first_load: OnceCell<()>,
    /// An earlier reading of the files must not take the place of a later one.
    reloading: tokio::sync::Mutex<()>,
    checker: python::Checker,
}

/// The skills as they were at one moment.
#[derive(Default)]
pub struct Current {
    all: Vec<Loaded>,
    pub tools: Vec<Arc<Tool>>,
}

impl Skills {
    pub fn new(config: Arc<Config>, settings: Arc<Settings>, events: Events) -> Self {
        let (current, first_load, reloading, checker) = Default::default();
        Self { config, settings, events, current, first_load, reloading, checker }
    }

    pub async fn current(&self) -> Arc<Current> {
        self.first_load.get_or_init(|| self.reload()).await;
        self.current.lock().clone()
    }

    /// `others` are the tools that do not come from skills.
    pub fn list(&self, mut others: Toolbox) -> Vec<Skill> {
        let current = self.current.lock().clone();
        others.tools.extend(current.tools.iter().cloned());
        current.all.iter().map(|loaded| loaded.listed(&others)).collect()
    }

    pub async fn switch(&self, id: &str, enabled: bool) -> Result<()> {
        self.settings.switch_skill(id, enabled)?;
        self.reload().await;
        Ok(())
    }

    pub async fn reload(&self) {
        let _reloading = self.reloading.lock().await;
        let mut all = join_all(self.folders().into_values().map(|folder| self.load(folder, false))).await;
        // The user's own skill has the first claim on a name.
        all.sort_by_key(|loaded| loaded.listing.origin != SkillOrigin::Own);
        let mut taken = Names::default();
        all.iter_mut().for_each(|loaded| loaded.claim(&mut taken));

        let mut current = Current { all, tools: Vec::new() };
        let scripts =
            current.all.iter().filter(|loaded| loaded.listing.enabled).flat_map(|loaded| &loaded.scripts);
        let guides: Vec<_> = current.guides().cloned().collect();
        current.tools =
            reading::tool(guides).into_iter().chain(scripts.map(|(_, tool)| tool.clone())).collect();
        *self.current.lock() = Arc::new(current);
        self.events.touch_status();
    }

    fn folders(&self) -> BTreeMap<String, Folder> {
        let shipped = shipped::unpacked(&self.config).map(|path| folder::all_in(&path, SkillOrigin::Shipped));
        let shipped = shipped
            .inspect_err(|fault| tracing::warn!(code = ?fault.code, "the shipped skills cannot be unpacked"));
        let mut folders: BTreeMap<_, _> =
            shipped.into_iter().flatten().map(|one| (one.id.clone(), one)).collect();
        for mut own in folder::all_in(&self.config.skills_folder(), SkillOrigin::Own) {
            if folders.contains_key(&own.id) {
                own.origin = SkillOrigin::Edited;
            }
            folders.insert(own.id.clone(), own);
        }
        folders
    }

    fn folder(&self, id: &str) -> Result<Folder> {
        self.folders().remove(id).ok_or_else(|| Fault::not_found(id))
    }
}

impl Current {
    /// Those that can be started.
    pub fn guides(&self) -> impl Iterator<Item = &Arc<Guide>> + Clone {
        self.all.iter().filter(|loaded| loaded.listing.enabled).filter_map(|loaded| loaded.guide.as_ref())
    }

    /// What a model that plans for itself may choose from. Each line is read in every chat, so a shipped
    /// skill is there only when it is `likely`.
    pub fn for_model(&self, likely: &[Arc<Guide>]) -> Vec<Arc<Guide>> {
        let is_listed = |loaded: &&Loaded| {
            let Skill { enabled, origin, name, .. } = &loaded.listing;
            *enabled && (*origin == SkillOrigin::Own || likely.iter().any(|guide| guide.name == *name))
        };
        self.all
            .iter()
            .filter(is_listed)
            .filter_map(|loaded| loaded.guide.clone())
            .filter(|guide| guide.is_for_model)
            .collect()
    }

    /// The skill that a slash names, or why it cannot be used. Nothing if there is no such skill.
    pub fn named(&self, name: &str) -> Option<Result<Arc<Guide>>> {
        let is_meant = |one: &String| one.to_lowercase() == name.to_lowercase();
        let Loaded { listing, guide, .. } = self
            .all
            .iter()
            .find(|loaded| [&loaded.listing.name, &loaded.listing.id].into_iter().any(is_meant))?;
        Some(match (guide, listing.errors.first()) {
            (Some(guide), _) if listing.enabled => Ok(guide.clone()),
            (None, Some(fault)) => Err(fault.clone()),
            _ => Err(Fault::skill_off(&listing.name)),
        })
    }
}

/// The names that are in use.
struct Names {
    skills: HashSet<String>,
    tools: HashSet<String>,
}

impl Default for Names {
    fn default() -> Self {
        let tools = built_in().iter().map(|tool| tool.name.clone()).chain([TOOL.into()]).collect();
        Self { skills: HashSet::new(), tools }
    }
}
