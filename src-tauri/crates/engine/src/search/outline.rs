//! What a file is about, in few enough words to show a model many files at once.

use deskhand_documents::table::Shape;
use serde::{Deserialize, Serialize};

use crate::documents::Reader;
use crate::engine::Core;
use crate::reach::Place;
use crate::{Result, tokens};

const OPENING_TOKENS: usize = 400;
const HEADINGS: usize = 80;

#[derive(Clone, Serialize, Deserialize)]
pub enum Outline {
    Tables(Vec<Shape>),
    Document {
        opening: String,
        headings: Vec<String>,
        tokens: usize,
    },
    /// Whichever tool is used on it will say why.
    Unreadable,
}

/// The index must have been compared with the folders first.
pub async fn outline(core: &Core, reader: &mut Reader<'_>, file: &Place) -> Result<Outline> {
    let (store, path) = (core.index.store(core).await?, file.real.display().to_string());
    if let Some(known) = store.outline(&path).await?.and_then(|json| serde_json::from_str(&json).ok()) {
        return Ok(known);
    }
    let Ok(outline) = read(reader, file).await else { return Ok(Outline::Unreadable) };
    store.set_outline(&path, &serde_json::json!(outline).to_string()).await?;
    Ok(outline)
}

async fn read(reader: &mut Reader<'_>, file: &Place) -> Result<Outline> {
    if let Some(shapes) = reader.tables(file).await? {
        return Ok(Outline::Tables(shapes));
    }
    let parts = reader.open(file).await?.document.parts;
    let text: String = parts.iter().flat_map(|part| [&part.text, "\n"]).collect();
    let headings = text.lines().filter(|line| line.starts_with('#')).take(HEADINGS);
    Ok(Outline::Document {
        opening: tokens::prefix(text.trim_start(), OPENING_TOKENS).into(),
        headings: headings.map(|line| line.trim_matches(['#', ' ']).into()).collect(),
        tokens: tokens::estimate(&text),
    })
}
