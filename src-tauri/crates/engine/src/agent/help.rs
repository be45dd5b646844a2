//! How much help a model gets. Its name plays no part.

use crate::Result;
use crate::engine::Core;
use crate::model::ChatModel;
use crate::settings::Help;
use crate::tools::Toolbox;

/// Below this size, models left to themselves finish few requests.
const SMALL: u64 = 7_000_000_000;
/// A model is guided once this many of its latest calls could not be run as it wrote them.
const SLIPS: (u32, u32) = (4, 10);
/// The guide reads files through these, so it must not work around one that is switched off.
const NEEDED: [&str; 3] = ["query_table", "read_file", "search_files"];
/// The opening and one task must fit.
const LEAST_CONTEXT: usize = 4096;

pub async fn is_guided(core: &Core, model: &ChatModel, toolbox: &Toolbox) -> Result<bool> {
    if NEEDED.iter().any(|name| toolbox.disabled.contains(*name)) || model.context < LEAST_CONTEXT {
        return Ok(false);
    }
    Ok(match core.settings.get().help {
        Help::Guided => true,
        Help::Free => false,
        Help::Auto if model.parameters.is_some_and(|count| count < SMALL) => true,
        Help::Auto => core.store.slips(&model.name, SLIPS.1).await? >= SLIPS.0,
    })
}
