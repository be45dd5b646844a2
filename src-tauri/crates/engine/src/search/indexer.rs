//! Brings the index in line with the folders, a file at a time.

use std::collections::{BTreeMap, HashMap};
use std::time::UNIX_EPOCH;

use deskhand_documents::kind::is_document_name;
use deskhand_documents::read::Position;
use deskhand_documents::{Opened, passage};
use deskhand_protocol::{Code, IndexStatus};
use parking_lot::Mutex;
use tokio::sync::{Notify, OnceCell};

use super::words;
use crate::documents::Reader;
use crate::engine::Core;
use crate::reach::{Place, Reach};
use crate::store::{IndexStore, IndexedFile, NewPassage};
use crate::{Result, disk};

/// About 130 tokens of English, or 250 of Chinese.
const PASSAGE_BYTES: usize = 600;
/// A thousand pages. What is longer is a table, and is better queried.
const FILE_BYTES: usize = 4 << 20;

#[derive(Default)]
pub struct Index {
    store: OnceCell<IndexStore>,
    /// By size, so that one huge file does not hold up a thousand small ones.
    waiting: Mutex<BTreeMap<(u64, String), (IndexedFile, Place)>>,
    adding: tokio::sync::Mutex<()>,
    pub status: Mutex<IndexStatus>,
    /// Told when the set of folders changes.
    pub folders_changed: Notify,
}

pub fn origins(reach: &Reach) -> Vec<String> {
    reach.origins().iter().map(|origin| origin.real.display().to_string()).collect()
}

impl Index {
    pub async fn store(&self, core: &Core) -> Result<&IndexStore> {
        self.store.get_or_try_init(|| IndexStore::open(core.config.cache_folder())).await
    }

    pub async fn close(&self) {
        if let Some(store) = self.store.get() {
            store.close().await;
        }
    }

    pub fn waiting(&self) -> usize {
        self.waiting.lock().len()
    }

    /// Forgets the files that are gone, queues those that are new or changed, and counts the queue.
    pub async fn scan(&self, core: &Core, reach: &Reach) -> Result<usize> {
        let (store, to_walk) = (self.store(core).await?, reach.clone());
        let found = disk::blocking(move || Ok(list(&to_walk))).await?;
        let _no_file_is_half_added = self.adding.lock().await;
        let mut known: HashMap<String, String> = store.stamps(&origins(reach)).await?;
        let changed: Vec<_> = found
            .into_iter()
            .filter(|(_, file, _)| known.remove(&file.path).as_ref() != Some(&file.stamp))
            .collect();
        // Until a changed file has been read again, its old text must not be found.
        let stale = known.into_keys().chain(changed.iter().map(|(_, file, _)| file.path.clone()));
        store.forget(&stale.collect::<Vec<_>>()).await?;
        self.waiting.lock().extend(
            changed.into_iter().map(|(size, file, place)| ((size, file.path.clone()), (file, place))),
        );
        Ok(self.waiting())
    }

    /// Tells whether there was a file to add.
    pub async fn add_next(&self, core: &Core, reader: &mut Reader<'_>) -> Result<bool> {
        let _adding = self.adding.lock().await;
        let Some((key, (mut file, place))) =
            self.waiting.lock().first_key_value().map(|(key, next)| (key.clone(), next.clone()))
        else {
            return Ok(false);
        };
        let passages = match reader.open(&place).await {
            Ok(opened) => passages(&opened, &mut file.is_unreadable),
            // It is still found by its name. One that is only locked just now is tried again.
            Err(fault) => {
                file.is_unreadable = true;
                file.stamp.retain(|_| fault.code != Code::FileUnusable);
                vec![NewPassage {
                    part: 0,
                    position: Position::Whole,
                    text: format!("({})", fault.message.en),
                    words: String::new(),
                }]
            }
        };
        let name = words::of_passage(&place.shown);
        let passages = passages.into_iter().enumerate().map(|(index, passage)| match index {
            0 => NewPassage { words: format!("{name}{}", passage.words), ..passage },
            _ => passage,
        });
        self.store(core).await?.add(&file, &passages.collect::<Vec<_>>()).await?;
        self.waiting.lock().remove(&key);
        Ok(true)
    }
}

fn list(reach: &Reach) -> Vec<(u64, IndexedFile, Place)> {
    let mut files = Vec::new();
    for origin in reach.origins() {
        for (place, entry) in
            reach.walk(&origin, usize::MAX).filter(|(place, _)| is_document_name(&place.shown))
        {
            let Some(metadata) = entry.metadata().ok().filter(|metadata| metadata.is_file()) else {
                continue;
            };
            let modified = metadata
                .modified()
                .ok()
                .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
                .unwrap_or_default();
            let (path, origin) = (place.real.display().to_string(), origin.real.display().to_string());
            let stamp = format!("{} {}", metadata.len(), modified.as_nanos());
            files.push((metadata.len(), IndexedFile { path, origin, stamp, is_unreadable: false }, place));
        }
    }
    files
}

fn passages(opened: &Opened, is_partly_unread: &mut bool) -> Vec<NewPassage> {
    let (mut passages, mut room) = (Vec::new(), FILE_BYTES);
    for (part, index) in opened.document.parts.iter().zip(0..) {
        let text = &part.text[..part.text.floor_char_boundary(room)];
        (room, *is_partly_unread) = (room - text.len(), *is_partly_unread || text.len() < part.text.len());
        let heading =
            if let Position::Section(name) | Position::Sheet(name) = &part.position { name } else { "" };
        let characters = PASSAGE_BYTES * text.chars().count() / text.len().max(1);
        for text in passage::split(text, characters).into_iter().filter(|text| !text.trim().is_empty()) {
            let words = words::of_passage(heading) + &words::of_passage(text);
            passages.push(NewPassage {
                part: index,
                position: part.position.clone(),
                text: text.into(),
                words,
            });
        }
    }
    *is_partly_unread |= !opened.document.unread_pages.is_empty();
    passages
}
