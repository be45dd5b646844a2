//! Ranks passages by meaning, through an embedding model. It never starts a server for that.

use tokio::time::{Instant, timeout};

use super::CATCH_UP_MEANING;
use crate::Result;
use crate::engine::Core;
use crate::model::Server;

/// Few enough that a chat which starts meanwhile hardly waits.
const BATCH: usize = 8;
/// Below this, passages have nothing to do with the query in any common model.
const LEAST_SIMILARITY: f32 = 0.25;

pub struct Embedder {
    server: Server,
    pub model: String,
}

impl Embedder {
    pub async fn find(core: &Core) -> Result<Option<Self>> {
        let Some(server) = core.servers.running().await else { return Ok(None) };
        let (installed, chosen) = (server.embedding_models().await?, core.settings.get().embedding_model);
        let chosen = chosen.filter(|chosen| installed.contains(chosen));
        let Some(model) = chosen.or(installed.into_iter().next()) else { return Ok(None) };
        core.index.store(core).await?.use_model(&model).await?;
        Ok(Some(Self { server, model }))
    }

    /// Tells whether there were passages left to embed.
    pub async fn add_next(&self, core: &Core, origins: &[String]) -> Result<bool> {
        let store = core.index.store(core).await?;
        let (ids, texts): (Vec<i64>, Vec<String>) =
            store.without_vectors(origins, BATCH).await?.into_iter().unzip();
        if ids.is_empty() {
            return Ok(false);
        }
        for (id, vector) in ids.into_iter().zip(self.server.embed(&self.model, &texts).await?) {
            store.set_vector(id, &pack(&vector)).await?;
        }
        Ok(true)
    }
}

pub async fn nearest(
    core: &Core,
    origins: &[String],
    only: Option<&str>,
    query: &str,
    count: usize,
) -> Result<Vec<i64>> {
    let Some(embedder) = Embedder::find(core).await? else { return Ok(Vec::new()) };
    let deadline = Instant::now() + CATCH_UP_MEANING;
    while Instant::now() < deadline && embedder.add_next(core, origins).await? {}

    let wanted = pack(&embedder.server.embed(&embedder.model, &[query.into()]).await?.concat());
    let vectors = core.index.store(core).await?.vectors(origins, only).await?.into_iter();
    let mut near: Vec<(i64, f32)> = vectors
        .map(|(id, vector)| (id, similarity(&wanted, &vector)))
        .filter(|(_, near)| *near >= LEAST_SIMILARITY)
        .collect();
    near.sort_by(|one, other| other.1.total_cmp(&one.1));
    Ok(near.into_iter().take(count).map(|(id, _)| id).collect())
}

/// How near each text is to the query, if there is an embedding model and it answers in time.
pub async fn nearness(core: &Core, query: &str, texts: &[String]) -> Option<Vec<f32>> {
    let Embedder { server, model } = Embedder::find(core).await.ok()??;
    let all = [&[query.to_owned()], texts].concat();
    let vectors = timeout(CATCH_UP_MEANING * 3, server.embed(&model, &all)).await.ok()?.ok()?;
    let wanted = pack(&vectors[0]);
    Some(vectors[1..].iter().map(|vector| similarity(&wanted, &pack(vector))).collect())
}

/// A byte for each dimension ranks as well as four.
fn pack(vector: &[f32]) -> Vec<u8> {
    let largest = vector.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
    vector.iter().map(|value| (value / largest * 127.0).round() as i8 as u8).collect()
}

fn similarity(one: &[u8], other: &[u8]) -> f32 {
    let dot = |one: &[u8], other: &[u8]| {
        one.iter().zip(other).map(|(a, b)| i32::from(*a as i8) * i32::from(*b as i8)).sum::<i32>() as f32
    };
    dot(one, other) / (dot(one, one) * dot(other, other)).sqrt().max(1.0)
}
