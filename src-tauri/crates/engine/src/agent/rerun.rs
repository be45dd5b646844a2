//! Starts a turn again, after the chat as it then stood, with another model, request or set of tools.

use std::sync::Arc;

use deskhand_protocol::{Fault, RerunSetup, Turn};

use super::{Caller, new_session_id, start};
use crate::Result;
use crate::engine::Core;
use crate::store::{Detail, Records};
use crate::tools::{COMMAND_TOOL, Recording, Toolbox};
use crate::workers::review;

pub struct Rerun {
    pub setup: RerunSetup,
    pub instructions: String,
    /// Not set when the tools really run.
    pub recording: Option<Recording>,
}

/// A rerun of a rerun is one more of their original.
pub async fn rerun(core: &Arc<Core>, turn_id: i64, setup: RerunSetup) -> Result<Turn> {
    let store = &core.store;
    let mut turn = store.turn(turn_id).await?;
    if let Some((original, _)) = store.original(&turn.session_id).await? {
        turn = store.turn(original).await?;
    }
    if turn.finished_at.is_none() {
        return Err(Fault::chat_busy());
    }
    if store.tools_of(turn.id).await?.1 {
        return Err(Fault::cannot_rerun());
    }
    let Records { turn, messages, tool_calls, .. } = store.records(turn, Detail::Whole).await?;
    let asked = messages.into_iter().next().ok_or_else(Fault::internal)?;
    // Without attachments, a briefing holds the instructions of the program that asked.
    let earlier = asked.attachments.is_empty().then_some(asked.briefing);
    let rerun = Rerun {
        instructions: setup.instructions.clone().or(earlier).unwrap_or_default(),
        recording: (!setup.live).then(|| Recording::new(tool_calls)),
        setup,
    };
    let (session_id, request) = (new_session_id(), rerun.setup.request.clone().unwrap_or(asked.content));
    store.add_rerun(&session_id, turn.id, &rerun.setup).await?;
    start(core, Some(session_id), &request, asked.attachments, None, Some(Caller::Rerun(rerun.into()))).await
}

impl Core {
    /// Gives a turn its tools, and notes which they are. A rerun cannot switch commands on.
    pub(super) async fn equip(&self, turn: &Turn, mut toolbox: Toolbox) -> Result<Toolbox> {
        if let Some(wanted) = self.running.rerun(turn).and_then(|rerun| rerun.setup.tools.clone()) {
            toolbox.disabled.retain(|name| name == COMMAND_TOOL);
            let names = toolbox.tools.iter().map(|tool| tool.name.clone());
            toolbox.disabled.extend(names.filter(|name| !wanted.contains(name) && name != review::NAME));
        }
        self.store.save_tools(turn, &toolbox.names(), false).await.map(|()| toolbox)
    }
}
