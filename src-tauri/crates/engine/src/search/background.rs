//! Keeps the index current while the window is open, giving way whenever the model is at work.

use std::sync::Arc;
use std::time::Duration;

use deskhand_protocol::IndexStatus;
use notify::{Event, RecursiveMode, Watcher};
use tokio::sync::Notify;
use tokio::time::{Instant, sleep};

use super::indexer::origins;
use super::meaning::Embedder;
use crate::Result;
use crate::documents::Reader;
use crate::engine::Core;
use crate::reach::Reach;

/// A network share may never tell of its changes.
const RESCAN: Duration = Duration::from_secs(600);
/// Lets the window open, and a program finish saving.
const SETTLE: Duration = Duration::from_secs(1);

/// Runs until it is dropped.
pub async fn keep_current(core: &Core) {
    let (changed, mut watched, mut _watcher) = (Arc::new(Notify::new()), Vec::new(), None);
    loop {
        sleep(SETTLE).await;
        if let Ok(reach) = core.reach(None).await {
            if watched != origins(&reach) {
                (watched, _watcher) = (origins(&reach), watch(core, &reach, changed.clone()));
            }
            if let Err(fault) = pass(core, &reach).await {
                tracing::warn!(code = ?fault.code, "indexing stopped");
            }
        }
        tokio::select! {
            () = changed.notified() => {}
            () = core.index.folders_changed.notified() => {}
            () = sleep(RESCAN) => {}
        }
    }
}

fn watch(core: &Core, reach: &Reach, changed: Arc<Notify>) -> Option<impl Watcher + use<>> {
    // The data folder may lie in a watched one, and indexing writes to it.
    let home = core.config.home.canonicalize().ok()?;
    let home = Some(home)
        .filter(|home| !reach.origins()[0].real.starts_with(home))
        .unwrap_or_else(|| core.config.cache_folder());
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        if event.is_ok_and(|event| {
            !event.kind.is_access()
                && (event.need_rescan() || event.paths.iter().any(|path| !path.starts_with(&home)))
        }) {
            changed.notify_one();
        }
    })
    .ok()?;
    for origin in reach.origins() {
        if let Err(error) = watcher.watch(&origin.real, RecursiveMode::Recursive) {
            tracing::warn!(kind = ?error.kind, "a folder cannot be watched");
        }
    }
    Some(watcher)
}

async fn pass(core: &Core, reach: &Reach) -> Result<()> {
    let (index, origins) = (&core.index, origins(reach));
    let report = async |model: Option<String>| {
        let (files, unreadable) = index.store(core).await?.counts(&origins).await?;
        let status = IndexStatus { files, waiting: index.waiting() as u32, unreadable, model };
        if std::mem::replace(&mut *index.status.lock(), status.clone()) != status {
            core.events.touch_status();
        }
        Result::Ok(())
    };
    let give_way = async || {
        while !core.running.is_empty() {
            sleep(SETTLE).await;
        }
    };
    give_way().await;
    index.scan(core, reach).await?;
    let (mut reader, mut reported) = (Reader::new(&core.config), Instant::now());
    while index.add_next(core, &mut reader).await? {
        if reported.elapsed() > SETTLE * 2 {
            reported = Instant::now();
            report(None).await?;
        }
        give_way().await;
    }
    drop(reader);

    let embedder = Embedder::find(core).await.unwrap_or_default();
    report(embedder.as_ref().map(|embedder| embedder.model.clone())).await?;
    let Some(embedder) = embedder else { return Ok(()) };
    while embedder.add_next(core, &origins).await? {
        give_way().await;
    }
    Ok(())
}
