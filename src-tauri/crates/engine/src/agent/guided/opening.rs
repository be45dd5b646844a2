//! What every guided prompt starts with: examples, and the user's files. It is the same from turn to
//! turn, so the server reads it once and then has it in its cache.
//!
//! The examples are text, and not earlier turns: a small model carries the manner of those into
//! every answer.

use super::catalog::Catalog;
use crate::Result;
use crate::engine::Core;
use crate::model::{ChatModel, Prompt};
use crate::tools::Toolbox;

pub async fn opening(core: &Core, toolbox: &Toolbox, model: &ChatModel) -> Result<(Prompt, Catalog)> {
    let catalog = Catalog::standing(core, toolbox, model.context).await?;
    let mut system = format!("{}\n{}", include_str!("opening.txt"), catalog.listing());
    let notes = core.store.notes().await?;
    system.extend(notes.iter().flat_map(|note| ["\nThe user asked you to remember: ", &note.text]));
    Ok((Prompt { system, is_brief: true, ..Prompt::default() }, catalog))
}
