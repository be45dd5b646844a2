//! Opens a document for a tool. A picture, and the scanned pages of a PDF, are read by the vision model.

use std::ops::Range;
use std::sync::Arc;

use deskhand_documents::Opened;
use deskhand_documents::kind::{Detected, Kind};
use deskhand_documents::picture::{Form, is_picture_name};
use deskhand_documents::read::{Document, Part, Position};
use deskhand_protocol::{Code, Fault};

use super::vision;
use crate::Result;
use crate::documents::Reader;
use crate::reach::Place;
use crate::tools::Scope;

/// Of the `wanted` parts, at most `most` scanned ones are read. The others stay marked as unread.
pub async fn open(
    scope: &Scope,
    file: &Place,
    wanted: impl FnOnce(&[Part]) -> Result<Range<usize>>,
    most: usize,
) -> Result<Arc<Opened>> {
    let core = &scope.core;
    let mut reader = Reader::new(&core.config);
    let blank = |kind, parts, unread_pages| Opened {
        detected: Detected { kind, misnamed: false },
        document: Document { parts, unread_pages },
        is_recognised: true,
    };
    if is_picture_name(&file.shown) {
        let tiles = reader.picture(file, None, Form::Tiles).await?;
        let text = vision::read(scope, &core.servers.vision_model().await?, tiles, None).await?;
        return Ok(blank(Kind::Text, vec![Part { position: Position::Whole, text }], Vec::new()).into());
    }
    let mut opened = match core.recent.open(file, &core.config).await {
        Ok(opened) if opened.document.unread_pages.is_empty() => return Ok(opened),
        Ok(opened) => Opened::clone(&opened),
        Err(fault) if fault.code == Code::Scanned => {
            let pages = 1..=reader.count_pages(file).await?;
            let parts =
                pages.clone().map(|page| Part { position: Position::Page(page), text: String::new() });
            blank(Kind::Pdf, parts.collect(), pages.collect())
        }
        Err(fault) => return Err(fault),
    };

    let Document { parts, unread_pages } = &mut opened.document;
    let is_all_scanned = unread_pages.len() == parts.len();
    let model = match core.servers.vision_model().await {
        Err(fault) if is_all_scanned => {
            return Err(if fault.code == Code::NoVisionModel {
                fault
            } else {
                Fault::scanned(&file.shown).because(fault)
            });
        }
        Err(_) => return Ok(opened.into()),
        Ok(model) => model,
    };
    let wanted = wanted(parts)?;
    let pages = unread_pages.iter().copied().filter(|page| wanted.contains(&(*page as usize - 1)));
    for page in pages.take(most).collect::<Vec<_>>() {
        // A page that is drawn, or is in a rare format, has no picture to take.
        if let Ok(tiles) = reader.picture(file, Some(page), Form::Tiles).await {
            parts[page as usize - 1].text = vision::read(scope, &model, tiles, None).await?;
            unread_pages.retain(|unread| *unread != page);
            opened.is_recognised = true;
        }
    }
    if unread_pages.len() == parts.len() { Err(Fault::scanned(&file.shown)) } else { Ok(opened.into()) }
}
