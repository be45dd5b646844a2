//! Reads pictures with the vision model, whole or in tiles.

use deskhand_documents::picture::{Form, Tile};
use deskhand_protocol::{Fault, Source, text};
use futures_util::FutureExt;
use serde_json::{Value, json};

use super::schema;
use crate::agent::Context;
use crate::documents::Reader;
use crate::documents::wording::counted;
use crate::mentions::figures;
use crate::model::{ChatModel, Entry, Prompt};
use crate::reach::Place;
use crate::tools::built_in::{BuiltIn, Does, argument, given, path};
use crate::tools::{Output, Scope, fingerprint};
use crate::{Result, disk};

const TRANSCRIBE: &str = "Transcribe all the text in this image, line by line.";
const DESCRIBE: &str = "Describe this image.";
const REPLY_TOKENS: usize = 1200;
/// A model that writes more than this for each line has begun to repeat itself.
const TOKENS_A_LINE: usize = 90;

pub fn whole() -> BuiltIn {
    BuiltIn {
        name: "analyze_image",
        title: text!("Read a picture", "识别图片"),
        description: "Read a picture, or answer a question about it.",
        schema: schema(json!({"path": "", "prompt": ""}), &["path"]),
        label,
        does: Does::Read(|arguments, scope| run(arguments, scope, Form::Whole).boxed()),
    }
}

pub fn detailed() -> BuiltIn {
    BuiltIn {
        name: "analyze_image_detailed",
        title: text!("Read a picture closely", "仔细识别图片"),
        description: "Read a large or dense picture, in parts.",
        does: Does::Read(|arguments, scope| run(arguments, scope, Form::Tiles).boxed()),
        ..whole()
    }
}

fn label(arguments: &Value) -> deskhand_protocol::Text {
    let path = path(arguments);
    text!("Looking at {path}", "识别 {path}")
}

async fn run(arguments: Value, scope: &Scope, form: Form) -> Result<Output> {
    let file = scope.find(argument(&arguments, "path")).await?;
    analyse(scope, &file, form, given(&arguments, "prompt")).await
}

pub async fn analyse(scope: &Scope, file: &Place, form: Form, question: Option<String>) -> Result<Output> {
    let tiles = Reader::new(&scope.core.config).picture(file, None, form).await?;
    let (model, parts) = (scope.core.servers.vision_model().await?, counted(tiles.len(), "part", "个部分"));
    let text = read(scope, &model, tiles, question.as_deref()).await?;
    let name = &model.name;
    let source = Source {
        file: Some(file.shown.clone()),
        ..Source::working(text!("read by {name}", "由 {name} 识别"))
    };
    Ok(Output {
        sources: vec![source],
        notices: vec![Fault::read_from_picture(&file.shown)],
        ..Output::new(text, parts)
    })
}

/// Without a question, the text is transcribed, and a picture that has none is described.
pub async fn read(
    scope: &Scope,
    model: &ChatModel,
    tiles: Vec<Tile>,
    question: Option<&str>,
) -> Result<String> {
    scope.core.warmth.stop();
    let mut lines: Vec<String> = Vec::new();
    for (done, tile) in tiles.iter().enumerate() {
        scope.progress(done, tiles.len());
        let room = if question.is_some() || tiles.len() == 1 {
            REPLY_TOKENS
        } else {
            REPLY_TOKENS.min((tile.lines + 2) * TOKENS_A_LINE)
        };
        let mut reading = ask(scope, model, tile, question.unwrap_or(TRANSCRIBE), room).await?;
        if !reading.contains(char::is_alphanumeric) && tiles.len() == 1 {
            reading = ask(scope, model, tile, DESCRIBE, room).await?;
        }
        join(&mut lines, &reading, tile.overlaps);
    }
    if lines.is_empty() { Err(Fault::empty_reply()) } else { Ok(lines.join("\n")) }
}

/// Readings are kept in the cache, since a scanned page is mostly asked about again.
async fn ask(scope: &Scope, model: &ChatModel, tile: &Tile, question: &str, room: usize) -> Result<String> {
    let folder = scope.core.config.replies_folder();
    let file = folder.join(&fingerprint([&model.name, question, &tile.png])[..32]);
    if let Ok(Some(kept)) = disk::read_text(&file) {
        return Ok(kept);
    }
    let (entries, pictures) = (vec![Entry::User(question.into())], vec![tile.png.clone()]);
    let prompt = Prompt { entries, pictures, is_brief: true, ..Prompt::default() };
    let (written, outcome) = scope.asking().reply(&mut Context::aside(model.clone(), prompt, room)).await;
    outcome?;
    let mut lines: Vec<&str> = written.content.lines().filter(|line| !line.starts_with("```")).collect();
    if written.at_limit {
        lines.dedup();
        lines.push("[The reading of this part was cut off.]");
    }
    let reading = lines.join("\n");
    disk::create_folder(&folder)
        .and_then(|()| disk::write(&file, reading.as_bytes(), disk::Mode::Replace))
        .ok();
    Ok(reading)
}

/// A line that two tiles share is kept once. Lines with different figures are never the same line.
fn join(lines: &mut Vec<String>, reading: &str, overlaps: bool) {
    let bare = |line: &str| line.to_lowercase().replace(|sign: char| !sign.is_alphanumeric(), "");
    let is_same = |one: &str, other: &str| {
        figures::of(one) == figures::of(other)
            && strsim::normalized_levenshtein(&bare(one), &bare(other)) > 0.8
    };
    let mut new = reading.lines().map(str::trim).filter(|line| !line.is_empty()).peekable();
    new.next_if(|first| overlaps && lines.last().is_some_and(|last| is_same(last, first)));
    lines.extend(new.map(String::from));
}
