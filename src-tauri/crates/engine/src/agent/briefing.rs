//! Tells the model what the attached files are, so that its first call can be the right one.

use deskhand_documents::picture::is_picture_name;
use deskhand_documents::read::Position;
use deskhand_protocol::{Code, Fault, Message};

use crate::documents::{Reader, wording, working};
use crate::engine::Core;
use crate::reach::Place;
use crate::{Result, tokens};

const TOKENS_A_FILE: usize = 500;

/// Stores a line about each attachment with its message, and gives what the user should know of them.
pub async fn brief(core: &Core, message: &Message) -> Result<Vec<Fault>> {
    if message.attachments.is_empty() {
        return Ok(Vec::new());
    }
    let reach = core.reach(Some(&message.session_id)).await?;
    let (mut briefing, mut notices) = (message.briefing.clone(), Vec::new());
    for path in &message.attachments {
        let file = reach.resolve(path)?;
        let about = describe(core, &file, &mut notices).await.unwrap_or_else(|fault| {
            notices.push(fault.clone());
            fault.message.en
        });
        briefing += &format!(
            "[Attached file: \"{}\" ({})]\n",
            file.shown,
            tokens::shorten(&about, TOKENS_A_FILE).unwrap_or(about)
        );
    }
    core.store.save_briefing(message.id, &briefing).await.map(|()| notices)
}

async fn describe(core: &Core, file: &Place, notices: &mut Vec<Fault>) -> Result<String> {
    if is_picture_name(&file.shown) {
        return Ok("a picture".into());
    }
    if let Some(tables) = Reader::new(&core.config).tables(file).await? {
        return Ok(tables.iter().map(working::outline).collect::<Vec<_>>().join("\n"));
    }
    // Whether scanned pages can be read shows when a tool tries to.
    let opened = match core.recent.open(file, &core.config).await {
        Err(fault) if fault.code == Code::Scanned => return Ok("scanned pages".into()),
        opened => opened?,
    };
    notices.extend(
        wording::notices(&file.shown, &opened).into_iter().filter(|notice| notice.code != Code::PagesUnread),
    );
    Ok(match opened.document.parts.last().map(|part| &part.position) {
        Some(Position::Page(count)) => format!("{count} pages"),
        Some(Position::Slide(count)) => format!("{count} slides"),
        _ => "a document".into(),
    })
}
