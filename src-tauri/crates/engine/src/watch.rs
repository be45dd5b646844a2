//! Applies the skills and `mcp.json` again when their files change.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use notify::{Event, RecursiveMode, Watcher};
use tokio::sync::Notify;
use tokio::time::sleep;

use crate::engine::Core;

/// Long enough for an editor to finish saving, and short enough to feel immediate.
const SETTLE: Duration = Duration::from_millis(120);

/// Runs until it is dropped.
pub async fn watch(core: &Core) {
    let home = dunce::canonicalize(&core.config.home).unwrap_or_else(|_| core.config.home.clone());
    let folder = home.join("skills");
    let (skills_changed, servers_changed) = (Arc::new(Notify::new()), Arc::new(Notify::new()));
    let on_event = {
        let (skills, servers, home, folder) =
            (skills_changed.clone(), servers_changed.clone(), home.clone(), folder.clone());
        move |event: notify::Result<Event>| {
            // Loading reads the files, which must not count as a change.
            let Some(event) = event.ok().filter(|event| !event.kind.is_access()) else { return };
            let touches = |is_meant: &dyn Fn(&Path) -> bool| {
                event.need_rescan() || event.paths.iter().any(|path| is_meant(path))
            };
            if touches(&|path| path == folder || path.parent().is_some_and(|parent| parent != home)) {
                skills.notify_one();
            }
            if touches(&|path| path == home.join("mcp.json")) {
                servers.notify_one();
            }
        }
    };
    std::fs::create_dir_all(&folder).ok();
    let mut watcher = notify::recommended_watcher(on_event);
    let mut add = |path, mode| match watcher.as_mut().map(|watcher| watcher.watch(path, mode)) {
        Ok(Ok(())) => {}
        failure => tracing::warn!(?failure, "the data folder cannot be watched"),
    };
    add(&home, RecursiveMode::NonRecursive);
    add(&folder, RecursiveMode::Recursive);
    let skills = async {
        core.skills.current().await;
        loop {
            skills_changed.notified().await;
            sleep(SETTLE).await;
            // The skills folder itself may have been replaced.
            if folder.is_dir() {
                add(&folder, RecursiveMode::Recursive);
            }
            core.skills.reload().await;
        }
    };
    let servers = async {
        core.mcp.start().await;
        loop {
            servers_changed.notified().await;
            sleep(SETTLE).await;
            core.mcp.reload().await.ok();
        }
    };
    tokio::select! { () = skills => {}, () = servers => {} }
}
