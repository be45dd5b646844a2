//! Brings skills in from a folder or a zip file, and out to one.

use std::path::{Path, PathBuf};

use deskhand_documents::file_name;
use deskhand_protocol::{Fault, SkillOrigin, SkillPreview};
use tempfile::TempDir;

use super::Skills;
use super::folder::Folder;
use crate::tools::Toolbox;
use crate::{Result, archive, disk};

/// A collection keeps its skills in `NAME/skills/`.
const DEPTH: usize = 3;

impl Skills {
    /// Nothing of the skills is run.
    pub async fn preview(&self, path: PathBuf, toolbox: &Toolbox) -> Result<Vec<SkillPreview>> {
        let ((_scratch, folders), mut previews) = (self.fetch(path).await?, Vec::new());
        for folder in folders {
            let replaces = self.is_taken(&folder.id);
            previews.push(SkillPreview { skill: self.try_out(folder, toolbox).await, replaces });
        }
        Ok(previews)
    }

    pub async fn import(&self, path: PathBuf, enabled: bool) -> Result<()> {
        let (_scratch, folders) = self.fetch(path).await?;
        for folder in &folders {
            // First, so that it is never on for a moment against the user's wish.
            self.settings.switch_skill(&folder.id, enabled)?;
            self.put_in_place(folder)?;
        }
        self.reload().await;
        Ok(())
    }

    pub async fn export(&self, id: &str, path: PathBuf) -> Result<String> {
        let folder = self.folder(id)?;
        disk::blocking(move || {
            let name = if folder.id.is_empty() { "skills" } else { &folder.id };
            if path.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("zip")) {
                disk::write(&path, &archive::zip(&folder.path, &folder.files(), name)?, disk::Mode::Replace)?;
                return Ok(path.display().to_string());
            }
            let target = path.join(name);
            if target.exists() {
                return Err(Fault::file_appeared(target.display()));
            }
            archive::copy(&folder.path, &folder.files(), &target).map(|()| target.display().to_string())
        })
        .await
    }

    /// Copies of the skills at `path`, each in a folder of its name.
    async fn fetch(&self, path: PathBuf) -> Result<(TempDir, Vec<Folder>)> {
        let scratch = disk::scratch(&self.config.cache_folder())?;
        disk::blocking(move || {
            let mut source = path.clone();
            if !path.is_dir() {
                source = scratch.path().join(".zip").join(path.file_stem().unwrap_or_default());
                archive::unzip(&path, &source)?;
            }
            let mut copies: Vec<Folder> = Vec::new();
            for found in within(&source, DEPTH) {
                let id =
                    Some(disk::plain_name(&found.id)).filter(|id| !id.is_empty()).unwrap_or("skill".into());
                let copy = Folder { path: scratch.path().join(&id), id, origin: SkillOrigin::Own };
                if copy.path.exists() {
                    return Err(Fault::name_taken(copy.id)
                        .because(format!("{} has two skills of that name.", path.display())));
                }
                archive::copy(&found.path, &found.files(), &copy.path)?;
                copies.push(copy);
            }
            if copies.is_empty() { Err(Fault::no_skill_there(path.display())) } else { Ok((scratch, copies)) }
        })
        .await
    }
}

fn within(path: &Path, depth: usize) -> Vec<Folder> {
    let folder = Folder { id: file_name(path), path: path.into(), origin: SkillOrigin::Own };
    if folder.is_skill() {
        return vec![folder];
    }
    let entries = path.read_dir().into_iter().flatten().flatten();
    let inner = entries.filter(|entry| depth > 0 && entry.file_type().is_ok_and(|kind| kind.is_dir()));
    let mut found: Vec<Folder> = inner.flat_map(|entry| within(&entry.path(), depth - 1)).collect();
    found.sort_by(|one, other| one.id.cmp(&other.id));
    found
}
