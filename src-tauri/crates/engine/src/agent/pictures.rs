//! A message's pictures. A chat model that sees is shown them; for any other, the vision model reads them.

use deskhand_documents::picture::{Form, is_picture_name};
use deskhand_protocol::{Message, ToolCall};
use serde_json::json;

use super::turn::Run;
use crate::Result;
use crate::documents::Reader;
use crate::model::{Call, ChatModel};
use crate::tools::Toolbox;

const READER: &str = "analyze_image_detailed";

pub fn is_reading(call: &ToolCall) -> bool {
    call.name == READER && call.error.is_none() && call.arguments.get("prompt").is_none()
}

impl Run {
    /// Gives nothing if the message has no picture, and otherwise those that the model is to be shown.
    pub(super) async fn look(
        &mut self,
        toolbox: &Toolbox,
        model: &ChatModel,
        request: &Message,
    ) -> Result<Option<Vec<String>>> {
        let paths: Vec<&String> = request.attachments.iter().filter(|path| is_picture_name(path)).collect();
        if paths.is_empty() {
            return Ok(None);
        }
        let core = self.core.clone();
        let reach = core.reach(Some(&request.session_id)).await?;
        let files = paths.into_iter().map(|path| reach.resolve(path)).collect::<Result<Vec<_>>>()?;
        let mut shown = Vec::new();
        if model.sees {
            let mut reader = Reader::new(&core.config);
            for file in &files {
                let tiles = self.asking().unless_stopped(reader.picture(file, None, Form::Whole)).await?;
                shown.extend(tiles.into_iter().map(|tile| tile.png));
            }
        } else {
            self.asking().unless_stopped(core.servers.vision_model()).await?;
            let calls =
                files.iter().map(|file| Call { name: READER.into(), arguments: json!({"path": file.shown}) });
            let (message, room) = (self.add_message("", "").await?, model.context / 2 / files.len());
            // Without the reading, the model could only make an answer up.
            for call in self.call(toolbox, &message, calls.collect(), room, None).await? {
                call.error.map_or(Ok(()), Err)?;
            }
        }
        Ok(Some(shown))
    }
}
