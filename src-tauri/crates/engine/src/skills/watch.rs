//! Reloads the skills when their files change.

use std::sync::Arc;
use std::time::Duration;

use notify::{Event, RecursiveMode, Watcher};
use tokio::sync::Notify;

use super::Skills;

/// Long enough for an editor to finish saving, and short enough to feel immediate.
const SETTLE: Duration = Duration::from_millis(120);

/// Runs until it is dropped.
pub async fn watch(skills: &Skills) {
    let home = dunce::canonicalize(&skills.config.home).unwrap_or_else(|_| skills.config.home.clone());
    let folder = home.join("skills");
    let changed = Arc::new(Notify::new());
    let on_event = {
        let (changed, home, folder) = (changed.clone(), home.clone(), folder.clone());
        move |event: notify::Result<Event>| {
            let is_ours = |path: &std::path::PathBuf| {
                *path == folder || path.parent().is_some_and(|parent| parent != home)
            };
            // Loading reads the files, which must not count as a change.
            if event.is_ok_and(|event| {
                event.need_rescan() || (!event.kind.is_access() && event.paths.iter().any(is_ours))
            }) {
                changed.notify_one();
            }
        }
    };
    std::fs::create_dir_all(&folder).ok();
    let mut watcher = notify::recommended_watcher(on_event);
    // The data folder is watched too, in case the skills folder itself is replaced.
    let mut add = |path, mode| match watcher.as_mut().map(|watcher| watcher.watch(path, mode)) {
        Ok(Ok(())) => {}
        failure => tracing::warn!(?failure, "skills cannot be watched"),
    };
    add(&home, RecursiveMode::NonRecursive);
    add(&folder, RecursiveMode::Recursive);
    skills.tools().await;
    loop {
        changed.notified().await;
        tokio::time::sleep(SETTLE).await;
        if folder.is_dir() {
            add(&folder, RecursiveMode::Recursive);
        }
        skills.reload().await;
    }
}
