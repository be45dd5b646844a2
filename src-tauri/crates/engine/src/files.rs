//! What the window asks about the user's files: attaching them, naming them, and showing a source.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use deskhand_documents::file_name;
use deskhand_documents::picture::Form;
use deskhand_protocol::{Fault, Passage};

use crate::documents::{Reader, wording};
use crate::engine::Core;
use crate::reach::{Place, Reach};
use crate::tools::free_path;
use crate::workers::screen;
use crate::{Result, disk};

const NAMES_OFFERED: usize = 8;
const PASSAGE_BYTES: usize = 400_000;

impl Core {
    /// What the tools of a chat may touch or, without one, those of any.
    pub async fn reach(&self, session_id: Option<&str>) -> Result<Reach> {
        let attachments = match session_id {
            Some(session_id) => self.store.attachments(session_id).await?,
            None => Vec::new(),
        };
        let (config, workspace, folders) =
            (self.config.clone(), self.settings.workspace(), self.settings.get().folders);
        disk::blocking(move || Reach::open(&config, &workspace, &folders, &attachments)).await
    }

    /// The real paths of files that may be attached.
    pub async fn admit_attachments(&self, paths: Vec<String>) -> Result<Vec<String>> {
        if paths.is_empty() {
            return Ok(paths);
        }
        let reach = self.reach(None).await?;
        let admit = move |path: &String| match reach.admit(path)? {
            real if real.is_file() => Ok(real.display().to_string()),
            _ => Err(Fault::not_a_file(path)),
        };
        disk::blocking(move || paths.iter().map(admit).collect()).await
    }

    pub async fn keep_pasted(&self, name: String, base64: String) -> Result<String> {
        self.keep_file(name, disk::blocking(move || decode(&base64)).await?).await
    }

    pub async fn keep_clipboard(&self, name: String) -> Result<Option<String>> {
        let Some(png) = disk::blocking(screen::clipboard).await? else { return Ok(None) };
        self.keep_file(format!("{name}.png"), png).await.map(Some)
    }

    /// Gives a file that has no place on the disk one, in the work folder.
    pub async fn keep_file(&self, name: String, bytes: Vec<u8>) -> Result<String> {
        let folder = self.reach(None).await?.resolve("Attachments")?.real;
        disk::blocking(move || {
            let name = Path::new(&name);
            let extension: String = name
                .extension()
                .unwrap_or("txt".as_ref())
                .to_string_lossy()
                .chars()
                .filter(char::is_ascii_alphanumeric)
                .collect();
            disk::create_folder(&folder)?;
            let path =
                free_path(&folder, &name.file_stem().unwrap_or_default().to_string_lossy(), &extension);
            disk::write(&path, &bytes, disk::Mode::Create)?;
            Ok(dunce::simplified(&path).display().to_string())
        })
        .await
    }

    /// Names that start with the text come first, then the shorter paths.
    pub async fn find_files(&self, text: String) -> Result<Vec<String>> {
        let (reach, text) = (self.reach(None).await?, text.to_lowercase());
        disk::blocking(move || {
            let mut files: Vec<_> =
                reach.files().take(20_000).filter(|file| file.shown.to_lowercase().contains(&text)).collect();
            files.sort_by_cached_key(|file| {
                (!file_name(&file.real).to_lowercase().starts_with(&text), file.shown.len())
            });
            Ok(files.iter().take(NAMES_OFFERED).map(|file| file.whole()).collect())
        })
        .await
    }

    /// A file that is about to be attached is not within reach yet, so any that could be is shown.
    pub async fn thumbnail(&self, session_id: Option<&str>, path: &str) -> Result<String> {
        let file = Place { real: self.reach(session_id).await?.admit(path)?, shown: path.into() };
        let tiles = Reader::new(&self.config).picture(&file, None, Form::Thumbnail).await?;
        Ok(tiles.iter().map(|tile| format!("data:image/png;base64,{}", tile.png)).collect())
    }

    pub async fn passage(&self, session_id: Option<&str>, path: &str, part: u32) -> Result<Passage> {
        let file = self.reach(session_id).await?.resolve(path)?;
        let opened = self.recent.open(&file, &self.config).await?;
        let parts = &opened.document.parts;
        let found = parts.get(part as usize).ok_or_else(|| Fault::file_changed(&file.shown))?;
        let text = &found.text[..found.text.floor_char_boundary(PASSAGE_BYTES)];
        let position = wording::span(&found.position, &found.position);
        Ok(Passage {
            position,
            text: text.into(),
            abridged: text.len() < found.text.len(),
            part,
            parts: parts.len() as u32,
        })
    }
}

pub async fn save_picture(path: PathBuf, base64: String) -> Result<()> {
    disk::blocking(move || disk::write(&path, &decode(&base64)?, disk::Mode::Replace)).await
}

pub fn decode(base64: &str) -> Result<Vec<u8>> {
    BASE64_STANDARD.decode(base64).map_err(|error| Fault::internal().because(error))
}
