//! Which models stay in this PC's memory. None is unloaded that another turn or call is using, that
//! only another program has asked, or that is on another PC.

use serde_json::Value;

use super::ollama::{self, same_name, short_name};
use super::stream::text;
use super::{ChatModel, Server, fits, memory_bytes};
use crate::Result;
use crate::engine::Core;

/// Before `model` is loaded, unloads others until it fits beside those that are left. The chat model
/// goes last, as it is about to be used again.
pub async fn make_room(
    core: &Core,
    server: &Server,
    model: &ChatModel,
    turn_id: Option<i64>,
    call_id: Option<i64>,
) -> Result<()> {
    let Some(http) = server.ollama().ok().filter(|http| http.is_loopback()) else { return Ok(()) };
    let mut loaded = ollama::all_loaded(http).await?;
    if loaded.is_empty() {
        return Ok(());
    }
    let listed = super::overview(server, core.settings.get()).await?;
    let bytes =
        listed.installed.iter().find(|one| same_name(&one.name, &model.name)).and_then(|one| one.bytes);
    let in_use = core.store.models_in_use(turn_id, call_id).await?;
    let name = |entry: &Value| short_name(&text(&entry["name"])).to_owned();
    let size = |entry: &Value| {
        entry["size"].as_u64().unwrap_or(0).saturating_sub(entry["size_vram"].as_u64().unwrap_or(0))
    };
    loaded.sort_by_key(|entry| Some(name(entry)) == listed.current);
    let mut taken: u64 = loaded.iter().map(size).sum();
    for entry in loaded.iter().filter(|entry| !in_use.iter().any(|used| same_name(used, &name(entry)))) {
        let is_ours = Some(name(entry)) == listed.current
            || server.is_own
            || core.store.has_asked(&name(entry)).await?;
        if is_ours && !fits(bytes.unwrap_or(0), memory_bytes().saturating_sub(taken)) {
            ollama::unload(http, &name(entry)).await?;
            taken -= size(entry);
        }
    }
    Ok(())
}

/// Unloads the models that a call has asked.
pub async fn release(core: &Core, call_id: i64) -> Result<()> {
    let Some(server) = core.servers.running().await else { return Ok(()) };
    let Some(http) = server.ollama().ok().filter(|http| http.is_loopback()) else { return Ok(()) };
    let in_use = core.store.models_in_use(None, Some(call_id)).await?;
    for (address, model) in core.store.models_of_call(call_id).await? {
        if address == http.address && !in_use.iter().any(|used| same_name(used, &model)) {
            ollama::unload(http, &model).await?;
        }
    }
    Ok(())
}

/// The names of the models in memory, where the server says.
pub async fn loaded(server: &Server) -> Option<Vec<String>> {
    let all = ollama::all_loaded(server.ollama().ok()?).await.ok()?;
    Some(all.iter().map(|entry| short_name(&text(&entry["name"])).into()).collect())
}
