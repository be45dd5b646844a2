//! Changes skills for the Skills page. Nothing is deleted: what is removed or replaced goes to
//! `skills/.removed`.

use std::path::Path;

use deskhand_protocol::{Fault, Skill, SkillDraft, SkillFile, SkillOrigin};
use tempfile::TempDir;

use super::folder::Folder;
use super::{Names, Skills};
use crate::tools::Toolbox;
use crate::{Result, archive, disk};

const EDITABLE: [&str; 12] =
    ["md", "yaml", "yml", "py", "sql", "txt", "json", "js", "sh", "ps1", "bat", "csv"];
const EDITABLE_BYTES: u64 = 256 << 10;
const FILES_OPENED: usize = 40;

impl Skills {
    pub fn open(&self, id: &str) -> Result<SkillDraft> {
        let folder = self.folder(id)?;
        let is_editable = |path: &String| {
            Path::new(path)
                .extension()
                .is_some_and(|kind| EDITABLE.iter().any(|known| kind.eq_ignore_ascii_case(known)))
                && folder.path.join(path).metadata().is_ok_and(|file| file.len() <= EDITABLE_BYTES)
        };
        let mut paths: Vec<String> = folder.files().into_iter().filter(is_editable).collect();
        paths.sort_by_key(|path| {
            (path != super::instructions::FILE, path.contains('/'), !path.ends_with("ml"))
        });
        let read =
            |path: String| Ok(SkillFile { text: super::source::read(&folder.path.join(&path))?, path });
        let files = paths.into_iter().take(FILES_OPENED).map(read).collect::<Result<_>>()?;
        Ok(SkillDraft { id: id.into(), is_new: false, files })
    }

    /// `toolbox` is the tools that are there now.
    pub async fn check(&self, draft: SkillDraft, toolbox: &Toolbox) -> Result<Skill> {
        let (_scratch, folder) = self.stage(draft).await?;
        Ok(self.try_out(folder, toolbox).await)
    }

    /// Loads a skill that is not in use, beside those that are.
    pub(super) async fn try_out(&self, folder: Folder, toolbox: &Toolbox) -> Skill {
        let (mut taken, current) = (Names::default(), self.current().await);
        for other in current.all.iter().filter(|other| other.listing.id != folder.id && other.listing.enabled)
        {
            taken.skills.insert(other.listing.name.clone());
            taken.tools.extend(other.scripts.iter().map(|(_, tool)| tool.name.clone()));
        }
        let (is_skill, id) = (folder.is_skill(), folder.id.clone());
        let mut loaded = self.load(folder, true).await;
        loaded.claim(&mut taken);
        loaded.listing.errors.extend((!is_skill).then(|| Fault::no_skill_there(id)));
        loaded.listed(toolbox)
    }

    pub async fn save(&self, draft: SkillDraft) -> Result<()> {
        match self.original(&draft)?.filter(|folder| folder.origin != SkillOrigin::Shipped) {
            Some(own) => disk::blocking(move || write(&draft.files, &own.path)).await?,
            None => {
                let (_scratch, staged) = self.stage(draft).await?;
                if !staged.is_skill() {
                    return Err(Fault::no_skill_there(staged.id));
                }
                self.put_in_place(&staged)?;
            }
        }
        self.reload().await;
        Ok(())
    }

    pub async fn remove(&self, id: String) -> Result<()> {
        let folder = self.folder(&id)?;
        self.put_away(&id)?;
        if folder.origin == SkillOrigin::Own {
            self.forget_options(id).await?;
        }
        self.reload().await;
        Ok(())
    }

    pub(super) fn put_in_place(&self, staged: &Folder) -> Result<()> {
        self.put_away(&staged.id)?;
        disk::rename(&staged.path, &self.config.skills_folder().join(&staged.id))
    }

    fn put_away(&self, id: &str) -> Result<()> {
        let skills = self.config.skills_folder();
        let time = jiff::ZonedDateTime::now().strftime("%Y-%m-%d %H-%M-%S%.3f").to_string();
        let away = skills.join(".removed").join(format!("{id} {time}").trim());
        match id {
            "" => archive::files(&skills, 1)
                .iter()
                .try_for_each(|file| disk::rename(&skills.join(file), &away.join(file))),
            _ if skills.join(id).exists() => disk::rename(&skills.join(id), &away),
            _ => Ok(()),
        }
    }

    /// The whole skill as it would be, in a folder of its own name.
    async fn stage(&self, mut draft: SkillDraft) -> Result<(TempDir, Folder)> {
        // The user may have renamed a new skill, whose name must be its folder's.
        for file in
            draft.files.iter_mut().filter(|file| draft.is_new && file.path == super::instructions::FILE)
        {
            let old = file.text.lines().find(|line| line.starts_with("name:")).unwrap_or("name:");
            file.text = file.text.replacen(old, &format!("name: {}", serde_json::json!(draft.id)), 1);
        }
        let (original, scratch) = (self.original(&draft)?, disk::scratch(&self.config.cache_folder())?);
        let origin = original.as_ref().map_or(SkillOrigin::Own, |folder| folder.origin);
        let folder = Folder { path: scratch.path().join(&draft.id), id: draft.id, origin };
        disk::blocking(move || {
            original.map(|from| archive::copy(&from.path, &from.files(), &folder.path)).transpose()?;
            write(&draft.files, &folder.path).map(|()| (scratch, folder))
        })
        .await
    }

    fn original(&self, draft: &SkillDraft) -> Result<Option<Folder>> {
        if !draft.is_new {
            return self.folder(&draft.id).map(Some);
        }
        disk::check_name(&draft.id)?;
        if self.is_taken(&draft.id) { Err(Fault::name_taken(&draft.id)) } else { Ok(None) }
    }

    /// Windows ignores the case of a folder's name.
    pub(super) fn is_taken(&self, id: &str) -> bool {
        self.folders().keys().any(|known| known.to_lowercase() == id.to_lowercase())
    }
}

/// A file whose text is unchanged keeps its bytes, and so its encoding and its script's approval.
fn write(files: &[SkillFile], folder: &Path) -> Result<()> {
    for SkillFile { path, text } in files {
        let path = archive::within(folder, path)?;
        if disk::read_text(&path)?.is_none_or(|old| old.lines().ne(text.lines())) {
            path.parent().map(disk::create_folder).transpose()?;
            disk::write(&path, text.as_bytes(), disk::Mode::Replace)?;
        }
    }
    Ok(())
}
