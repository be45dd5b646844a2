//! How much help a model gets. Its name plays no part.

use crate::Result;
use crate::engine::Core;
use crate::model::ChatModel;
use crate::settings::Help;
use crate::tools::Toolbox;

/// A model is guided once this many of its latest calls could not be run as it wrote them.
const SLIPS: (u32, u32) = (4, 10);
/// The guide reads files through these, so it must not work around one that is switched off.
const NEEDED: [&str; 3] = ["query_table", "read_file", "search_files"];
/// The opening and one task must fit.
const LEAST_CONTEXT: usize = 4096;

/// `wanted` takes the place of the setting.
pub async fn is_guided(
    core: &Core,
    model: &ChatModel,
    toolbox: &Toolbox,
    wanted: Option<bool>,
) -> Result<bool> {
    if NEEDED.iter().any(|name| toolbox.disabled.contains(*name)) || model.context < LEAST_CONTEXT {
        return Ok(false);
    }
    let settings = core.settings.get();
    Ok(match (wanted, settings.help) {
        (Some(wanted), _) => wanted,
        (None, Help::Guided) => true,
        (None, Help::Free) => false,
        (None, Help::Auto) => {
            let test = core.store.model_test(settings.server.as_deref(), model.short_name()).await?;
            test.map_or(model.is_modest(), |test| test.guided)
                || core.store.slips(&model.name, SLIPS.1).await? >= SLIPS.0
        }
    })
}
