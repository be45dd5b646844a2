//! Finds passages in the user's documents: by their words, and by meaning too where the model
//! server has an embedding model.
//!
//! The index is a cache. Every search first compares it with the folders, so a result is never
//! stale, whatever the watcher missed.

mod background;
mod indexer;
mod meaning;
mod outline;
mod words;

use std::time::Duration;

pub use background::keep_current;
pub use indexer::Index;
pub use meaning::nearness;
pub use outline::{Outline, outline};
use tokio::time::{Instant, timeout_at};

use crate::Result;
use crate::documents::Reader;
use crate::engine::Core;
use crate::reach::{Place, Reach};
use crate::store::Hit;

/// How long a search spends on files that are not indexed yet, and then on their meaning.
const CATCH_UP: Duration = Duration::from_secs(40);
const CATCH_UP_MEANING: Duration = Duration::from_secs(10);
const HITS: usize = 6;

pub struct Found {
    pub hits: Vec<Hit>,
    /// Files that there was no time to index.
    pub waiting: usize,
    pub unreadable: u32,
}

/// Searches one file, or all.
pub async fn search(
    core: &Core,
    reach: &Reach,
    only: Option<&Place>,
    query: &str,
    progress: impl Fn(usize, usize),
) -> Result<Found> {
    let waiting = catch_up(core, reach, CATCH_UP, progress).await?;
    let (origins, only) = (indexer::origins(reach), only.map(|file| file.real.display().to_string()));
    let (store, only) = (core.index.store(core).await?, only.as_deref());
    let by_words = match words::query(query) {
        Some(terms) => store.by_words(&origins, only, &terms, HITS * 3).await?,
        None => Vec::new(),
    };
    // Meaning only helps, so a server that is slow or failing costs no more than that help.
    let by_meaning = timeout_at(
        Instant::now() + CATCH_UP_MEANING * 3,
        meaning::nearest(core, &origins, only, query, HITS * 2),
    )
    .await;
    let ranked = fuse([by_words, by_meaning.ok().and_then(Result::ok).unwrap_or_default()]);
    Ok(Found {
        hits: store.hits(&ranked[..ranked.len().min(HITS)]).await?,
        waiting,
        unreadable: store.counts(&origins).await?.1,
    })
}

/// Indexes what is new or changed for at most `patience`, and counts the files that are left.
pub async fn catch_up(
    core: &Core,
    reach: &Reach,
    patience: Duration,
    progress: impl Fn(usize, usize),
) -> Result<usize> {
    let index = &core.index;
    let total = index.scan(core, reach).await?;
    let work = async {
        let mut reader = Reader::new(&core.config);
        while index.add_next(core, &mut reader).await? {
            if index.waiting().is_multiple_of(25) && index.waiting() > 0 {
                progress(total.saturating_sub(index.waiting()), total);
            }
        }
        Ok(0)
    };
    timeout_at(Instant::now() + patience, work).await.unwrap_or_else(|_| Ok(index.waiting().max(1)))
}

/// The real paths of up to `count` indexed files that have the word.
pub async fn files_with(core: &Core, reach: &Reach, word: &str, count: usize) -> Result<Vec<String>> {
    let Some(terms) = words::query(word) else { return Ok(Vec::new()) };
    core.index.store(core).await?.paths_with(&indexer::origins(reach), &terms, count).await
}

/// Reciprocal rank fusion: a passage that both lists hold beats one that leads only one.
fn fuse(lists: [Vec<i64>; 2]) -> Vec<i64> {
    let mut scores: Vec<(i64, f64)> = Vec::new();
    for (rank, id) in lists.into_iter().flat_map(|list| list.into_iter().enumerate()) {
        let score = 1.0 / (rank as f64 + 5.0);
        match scores.iter_mut().find(|(other, _)| *other == id) {
            Some((_, sum)) => *sum += score,
            None => scores.push((id, score)),
        }
    }
    scores.sort_by(|one, other| other.1.total_cmp(&one.1));
    scores.into_iter().map(|(id, _)| id).collect()
}
