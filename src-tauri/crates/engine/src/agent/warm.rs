//! Lets our own Ollama load the model and read the instructions while the user is still typing.

use deskhand_protocol::Tier;
use parking_lot::Mutex;

use super::context::Context;
use super::{guided, help};
use crate::Result;
use crate::engine::Core;
use crate::model::{ChatModel, Piece, Prompt};
use crate::tools::fingerprint;

/// Remembers how the last prompt began, which is what the server has in its cache.
#[derive(Default)]
pub struct Warmth {
    start: Mutex<String>,
    warming: tokio::sync::Mutex<()>,
    unwanted: tokio::sync::Notify,
}

impl Warmth {
    /// Ends a warming that is under way, for a request that would only wait behind it.
    pub fn stop(&self) {
        self.unwanted.notify_waiters();
    }

    /// Tells whether this prompt begins differently.
    pub(super) fn note(&self, model: &ChatModel, prompt: &Prompt) -> bool {
        let tools =
            prompt.tools.iter().map(|tool| format!("{}{}{}", tool.name, tool.description, tool.parameters));
        let start = fingerprint([model.name.clone(), prompt.system.clone()].into_iter().chain(tools));
        std::mem::replace(&mut *self.start.lock(), start.clone()) != start
    }
}

/// Does nothing to a server that others share, or when it would push a chat out of the cache.
pub async fn warm(core: &Core) -> Result<()> {
    let Some(_warming) = core
        .warmth
        .warming
        .try_lock()
        .ok()
        .filter(|_| core.servers.is_own() && core.settings.get().tier() != Tier::L3)
    else {
        return Ok(());
    };
    let (server, model) = core.servers.chat_model().await?;
    let toolbox = core.toolbox().await.0;
    let mut context = match help::is_guided(core, &model, &toolbox, None).await? {
        true => Context::aside(model.clone(), guided::opening(core, &toolbox, &model).await?.0, 1),
        false => {
            let mut specs = toolbox.specs();
            crate::skills::offer(&mut specs, &core.skills.current().await.for_model(&[]));
            Context::new(model, specs, &core.store.notes().await?, None)
        }
    };
    let prompt = context.prompt()?;
    let must_load = server.must_load(&context.model).await;
    if core.servers.seat().is_some() && (core.warmth.note(&context.model, &prompt) || must_load) {
        let read = async {
            let mut reply = server.chat(&server.body(&context.model, &prompt, 1, false)).await?;
            while !matches!(reply.next().await?, Piece::End { .. }) {}
            Result::Ok(())
        };
        tokio::select! { outcome = read => outcome?, () = core.warmth.unwanted.notified() => {} }
    }
    Ok(())
}
