//! A script skill's own settings. They are kept in `settings.toml`, apart from passwords, and reach the
//! script as variables.

use deskhand_documents::query::shown;
use serde_json::{Map, Value, json};

use super::Skills;
use super::manifest::Manifest;
use crate::engine::Core;
use crate::secrets::{self, Hidden};
use crate::tools::Schema;
use crate::{Result, disk};

/// Stands in the settings for a value that is in the key store.
const KEPT_APART: &str = "${secret}";

/// One form for all the scripts of a skill.
pub fn form(scripts: &[Manifest]) -> Option<Value> {
    let all = |key| scripts.iter().map(move |script| &script.settings.json[key]);
    let properties: Map<_, _> = all("properties").filter_map(Value::as_object).flat_map(Map::clone).collect();
    let mut required: Vec<_> = all("required").filter_map(Value::as_array).flatten().map(shown).collect();
    required.sort();
    required.dedup();
    (!properties.is_empty())
        .then(|| json!({"type": "object", "properties": properties, "required": required}))
}

pub fn are_missing(form: &Value, values: Option<&Map<String, Value>>) -> bool {
    let is_missing = |name: &Value| values.is_none_or(|values| !values.contains_key(&shown(name)));
    form["required"].as_array().into_iter().flatten().any(is_missing)
}

pub async fn variables(core: &Core, skill: &str, form: &Schema) -> Result<(Vec<(String, String)>, Hidden)> {
    let stored = core.settings.get().skill_settings.remove(skill).unwrap_or_default();
    let (config, skill, form) = (core.config.clone(), skill.to_owned(), form.json.clone());
    disk::blocking(move || {
        let (mut variables, mut hidden) = (Vec::new(), Hidden::default());
        for (name, property) in form["properties"].as_object().into_iter().flatten() {
            let mut value = shown(stored.get(name).unwrap_or(&property["default"]));
            if value == KEPT_APART {
                value = secrets::load(&config, &secret_name(&skill, name))?.unwrap_or_default();
                hidden.add(name, &value);
            }
            variables.push((format!("DESKHAND_SETTING_{}", name.to_uppercase()), value));
        }
        Ok((variables, hidden))
    })
    .await
}

impl Skills {
    pub fn options(&self, id: &str) -> Value {
        let mut values = self.settings.get().skill_settings.remove(id).unwrap_or_default();
        values.retain(|_, value| value != KEPT_APART);
        values.into()
    }

    pub async fn secrets(&self) -> Result<Hidden> {
        let (config, all) = (self.config.clone(), self.settings.get().skill_settings);
        disk::blocking(move || {
            let mut hidden = Hidden::default();
            for (skill, values) in &all {
                for (name, _) in values.iter().filter(|(_, value)| *value == KEPT_APART) {
                    hidden.add(name, &secrets::load(&config, &secret_name(skill, name))?.unwrap_or_default());
                }
            }
            Ok(hidden)
        })
        .await
    }

    pub async fn save_options(&self, id: String, entered: Value) -> Result<()> {
        let form = self.load(self.folder(&id)?, false).await.listing.settings.unwrap_or_default();
        let (config, settings) = (self.config.clone(), self.settings.clone());
        disk::blocking(move || {
            let mut values = settings.get().skill_settings.remove(&id).unwrap_or_default();
            values.retain(|_, value| value == KEPT_APART);
            values.extend(
                entered.as_object().cloned().unwrap_or_default().into_iter().filter(|(_, value)| value != ""),
            );
            let mut values = Schema::new(form.clone()).complete(&values.into())?;
            for (name, value) in values.as_object_mut().into_iter().flatten() {
                if form["properties"][name]["format"] == "password" && value != KEPT_APART {
                    secrets::save(&config, &secret_name(&id, name), &shown(value))?;
                    *value = KEPT_APART.into();
                }
            }
            settings.set_skill_settings(&id, values.as_object().cloned().unwrap_or_default())
        })
        .await?;
        self.reload().await;
        Ok(())
    }

    pub(super) async fn forget_options(&self, id: String) -> Result<()> {
        let (config, settings) = (self.config.clone(), self.settings.clone());
        disk::blocking(move || {
            let values = settings.get().skill_settings.remove(&id).unwrap_or_default();
            for (name, _) in values.iter().filter(|(_, value)| *value == KEPT_APART) {
                secrets::remove(&config, &secret_name(&id, name))?;
            }
            settings.set_skill_settings(&id, Map::new()).and(settings.switch_skill(&id, true))
        })
        .await
    }
}

fn secret_name(skill: &str, setting: &str) -> String {
    format!("skill {skill} {setting}")
}
