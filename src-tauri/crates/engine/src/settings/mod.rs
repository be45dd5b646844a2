//! `settings.toml`, with the environment's overrides on top.
//!
//! A change edits the file as it is on disk, so comments and other copies' changes survive.

pub mod key;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use deskhand_protocol::{
    Fault, Language, Overridden, Roles, SettingChange, Stronger, Theme, Tier, Whereabouts,
};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use toml_edit::DocumentMut;

use crate::net::whereabouts;
use crate::reach::Reach;
use crate::tools::COMMAND_TOOL;
use crate::{Config, Result, disk, model};

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Values {
    pub model: Option<String>,
    pub server: Option<String>,
    pub has_key: bool,
    pub document_model: Option<String>,
    pub vision_model: Option<String>,
    pub embedding_model: Option<String>,
    pub stronger_model: Option<String>,
    /// Not set: the chat model's server.
    pub stronger_server: Option<String>,
    pub tier: Tier,
    pub workspace: Option<PathBuf>,
    pub folders: Vec<PathBuf>,
    pub run_commands: bool,
    pub language: Option<Language>,
    pub theme: Option<Theme>,
    /// The context size in tokens, in place of the one that Deskhand would choose.
    pub context: Option<std::num::NonZeroUsize>,
    pub gateway: bool,
    pub gateway_port: Option<u16>,
    pub disabled_tools: BTreeSet<String>,
    pub disabled_skills: BTreeSet<String>,
    pub skill_settings: BTreeMap<String, Map<String, Value>>,
    pub help: Help,
}

impl Values {
    /// The tier in force.
    pub fn tier(&self) -> Tier {
        if self.stronger_model.is_some() { self.tier } else { Tier::L1 }
    }

    pub fn roles(&self) -> Roles {
        let address = self.stronger_server.as_ref().or(self.server.as_ref());
        let place = address.map(|address| whereabouts(&model::normalise(address).unwrap_or_default()));
        Roles {
            document: self.document_model.clone(),
            vision: self.vision_model.clone(),
            embedding: self.embedding_model.clone(),
            stronger: self
                .stronger_model
                .clone()
                .map(|model| Stronger { server: self.stronger_server.clone(), model }),
            tier: self.tier(),
            stronger_place: self.stronger_model.as_ref().map(|_| place.unwrap_or(Whereabouts::ThisPc)),
        }
    }
}

/// Whether code guides the model through a request, or the model plans for itself.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Help {
    #[default]
    Auto,
    Guided,
    Free,
}

pub struct Settings {
    config: Arc<Config>,
    saved: Mutex<Values>,
}

impl Settings {
    pub fn open(config: Arc<Config>) -> Result<Self> {
        let (_, saved) = load(&file(&config))?;
        Ok(Self { config, saved: Mutex::new(saved) })
    }

    /// The values in force.
    pub fn get(&self) -> Values {
        let saved = self.saved.lock().clone();
        Values {
            model: self.config.model.clone().or(saved.model),
            server: self.config.server.clone().or(saved.server),
            workspace: self.config.workspace.clone().or(saved.workspace),
            folders: self.config.folders.clone().unwrap_or(saved.folders),
            ..saved
        }
    }

    pub fn workspace(&self) -> PathBuf {
        self.get().workspace.unwrap_or_else(|| self.config.default_workspace.clone())
    }

    pub fn language(&self) -> Language {
        self.saved.lock().language.unwrap_or(self.config.system_language)
    }

    pub fn overridden(&self) -> Vec<Overridden> {
        let Config { model, server, workspace, .. } = &*self.config;
        [("model", model.is_some()), ("server", server.is_some()), ("workspace", workspace.is_some())]
            .into_iter()
            .filter(|(_, set)| *set)
            .map(|(name, _)| Overridden {
                setting: name.into(),
                variable: format!("DESKHAND_{}", name.to_uppercase()),
            })
            .collect()
    }

    pub fn check_changeable(&self, setting: &str) -> Result<()> {
        let fixed = self.overridden().into_iter().find(|overridden| overridden.setting == setting);
        fixed.map_or(Ok(()), |overridden| Err(Fault::setting_overridden(overridden.variable)))
    }

    pub fn change(&self, change: SettingChange) -> Result<()> {
        match change {
            SettingChange::Model(model) => {
                self.check_changeable("model")?;
                self.edit(|file, _| put(file, "model", model))
            }
            SettingChange::DocumentModel(model) => self.edit(|file, _| put(file, "document_model", model)),
            SettingChange::VisionModel(model) => self.edit(|file, _| put(file, "vision_model", model)),
            SettingChange::EmbeddingModel(model) => self.edit(|file, _| put(file, "embedding_model", model)),
            SettingChange::Tier(tier) => self.edit(|file, _| put(file, "tier", Some(tier))),
            SettingChange::Workspace(folder) => {
                self.check_changeable("workspace")?;
                let folder = self.usable_folder(&folder)?;
                self.edit(|file, _| put(file, "workspace", Some(folder)))
            }
            SettingChange::Folders(folders) => {
                // One that was added before may be a share that is away just now.
                let known = self.get().folders;
                let usable = |folder: &String| {
                    if known.contains(&folder.into()) {
                        Ok(folder.into())
                    } else {
                        self.usable_folder(folder)
                    }
                };
                let folders = folders.iter().map(usable).collect::<Result<BTreeSet<_>>>()?;
                self.edit(|file, _| put(file, "folders", Some(folders).filter(|folders| !folders.is_empty())))
            }
            SettingChange::Gateway(on) => self.edit(|file, _| put(file, "gateway", on.then_some(true))),
            SettingChange::Language(language) => self.edit(|file, _| put(file, "language", language)),
            SettingChange::Theme(theme) => self.edit(|file, _| put(file, "theme", theme)),
        }
    }

    fn usable_folder(&self, folder: &str) -> Result<PathBuf> {
        let real = dunce::canonicalize(folder).map_err(|error| disk::fault(folder, error))?;
        Reach::open(&self.config, &real, &[], &[]).map(|_| real)
    }

    /// Commands are the one tool that is off until switched on.
    pub fn disabled_tools(&self) -> BTreeSet<String> {
        let values = self.get();
        values.disabled_tools.into_iter().chain((!values.run_commands).then(|| COMMAND_TOOL.into())).collect()
    }

    /// The chosen models are forgotten when the server changes, since they belonged to the old one.
    pub fn change_server(&self, address: Option<&str>, has_key: bool) -> Result<()> {
        self.edit(|file, old| {
            if old.server.as_deref() != address {
                let stronger =
                    old.stronger_server.is_none().then_some(["stronger_model", "tier"]).into_iter().flatten();
                for name in
                    ["model", "document_model", "vision_model", "embedding_model"].into_iter().chain(stronger)
                {
                    file.remove(name);
                }
            }
            put(file, "server", address);
            put(file, "has_key", has_key.then_some(true));
        })
    }

    /// On another server the tier starts at L1, so that nothing goes there before the user says so.
    pub fn change_stronger(&self, stronger: Option<Stronger>) -> Result<()> {
        let (server, model) = stronger.map(|Stronger { server, model }| (server, model)).unzip();
        self.edit(|file, old| {
            if server != Some(old.stronger_server) || old.stronger_model.is_none() {
                file.remove("tier");
            }
            put(file, "stronger_server", server.flatten());
            put(file, "stronger_model", model);
        })
    }

    pub fn switch_tool(&self, name: &str, enabled: bool) -> Result<()> {
        self.edit(|file, old| {
            let mut disabled = old.disabled_tools;
            disabled.retain(|tool| tool != name);
            match name {
                COMMAND_TOOL => put(file, "run_commands", enabled.then_some(true)),
                _ => disabled.extend((!enabled).then(|| name.to_owned())),
            }
            put(file, "disabled_tools", Some(disabled).filter(|tools| !tools.is_empty()));
        })
    }

    pub fn switch_skill(&self, id: &str, enabled: bool) -> Result<()> {
        self.edit(|file, old| {
            let mut disabled = old.disabled_skills;
            if enabled {
                disabled.remove(id)
            } else {
                disabled.insert(id.into())
            };
            put(file, "disabled_skills", Some(disabled).filter(|skills| !skills.is_empty()));
        })
    }

    pub fn set_skill_settings(&self, id: &str, values: Map<String, Value>) -> Result<()> {
        self.edit(|file, old| {
            let mut all = old.skill_settings;
            if values.is_empty() {
                all.remove(id)
            } else {
                all.insert(id.into(), values)
            };
            put(file, "skill_settings", Some(all).filter(|all| !all.is_empty()));
        })
    }

    fn edit(&self, change: impl FnOnce(&mut DocumentMut, Values)) -> Result<()> {
        let mut saved = self.saved.lock();
        let path = file(&self.config);
        let (mut document, old) = load(&path)?;
        change(&mut document, old);
        disk::write(&path, document.to_string().as_bytes(), disk::Mode::Replace)?;
        *saved = load(&path)?.1;
        Ok(())
    }
}

/// The language for reporting that the engine could not open.
pub fn language_for(config: &Config) -> Language {
    load(&file(config)).ok().and_then(|(_, values)| values.language).unwrap_or(config.system_language)
}

fn file(config: &Config) -> PathBuf {
    config.home.join("settings.toml")
}

fn load(path: &Path) -> Result<(DocumentMut, Values)> {
    let text = disk::read_text(path)?.unwrap_or_default();
    let mistake = |span: Option<std::ops::Range<usize>>, cause: &str| {
        Fault::bad_settings(path.display(), disk::line_at(&text, span.map_or(0, |span| span.start)))
            .because(cause)
    };
    let document = text.parse::<DocumentMut>().map_err(|error| mistake(error.span(), error.message()))?;
    let values = toml_edit::de::from_str(&text).map_err(|error| mistake(error.span(), error.message()))?;
    Ok((document, values))
}

fn put(document: &mut DocumentMut, name: &str, value: Option<impl Serialize>) {
    match value.and_then(|value| value.serialize(toml_edit::ser::ValueSerializer::new()).ok()) {
        Some(value) => document[name] = value.into(),
        None => drop(document.remove(name)),
    }
}
