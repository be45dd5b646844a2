//! Reads pictures with the vision model, whole or in tiles.

use std::sync::LazyLock;

use deskhand_documents::picture::{Form, Tile};
use deskhand_documents::query::shown;
use deskhand_protocol::{Fault, Source, text};
use futures_util::FutureExt;
use regex::Regex;
use serde_json::{Value, json};

use super::schema;
use crate::agent::Context;
use crate::documents::Reader;
use crate::documents::wording::counted;
use crate::mentions::{figures, pattern};
use crate::model::{ChatModel, Entry, Prompt};
use crate::reach::Place;
use crate::tools::built_in::{BuiltIn, Does, argument, given, path};
use crate::tools::{Output, Scope, fingerprint};
use crate::{Result, disk, tokens};

const TRANSCRIBE: &str = "Transcribe all the text in this image, line by line.";
const LIST: &str = "List each line of text in this image.";
const DESCRIBE: &str = "Describe this image.";
const REPLY_TOKENS: usize = 1200;
const CUT_OFF: &str = "\n[The reading of this part was cut off.]";
/// A picture with less text than this is described too.
const LEAST_TOKENS: usize = 4;
const MOST_COLUMNS: usize = 16;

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
        let mut reading = match question {
            Some(question) => ask(scope, model, tile, question, None).await?,
            None => {
                let (question, layout) = layout(tile, lines.last());
                as_lines(&ask(scope, model, tile, question, Some(layout)).await?)
            }
        };
        if question.is_none()
            && tiles.len() == 1
            && tokens::estimate(reading.trim_end_matches(CUT_OFF)) < LEAST_TOKENS
        {
            reading = format!("{reading}\n{}", ask(scope, model, tile, DESCRIBE, None).await?);
        }
        if !reading.contains(char::is_alphanumeric) && tiles.len() > 1 && question.is_none() {
            reading = format!("[Nothing was read in part {} of {}.]", done + 1, tiles.len());
        }
        join(&mut lines, &reading, tile.overlaps);
    }
    if lines.is_empty() { Err(Fault::empty_reply()) } else { Ok(lines.join("\n")) }
}

/// Left to itself, a small model describes the picture, or reads only the first column of a table. The row
/// that a tile shares with the `last` one is written for it, which sets it reading row by row.
fn layout(tile: &Tile, last: Option<&String>) -> (&'static str, Value) {
    let (cells, known) = (&tile.cells, last.filter(|_| tile.overlaps));
    if cells.is_empty() {
        return (TRANSCRIBE, json!({"type": "array", "items": {"type": "string"}, "minItems": 1}));
    }
    let wide = cells.iter().filter(|count| **count > 1).count();
    let is_table = wide >= 2 && wide * 2 >= cells.len() && cells.iter().all(|count| *count <= MOST_COLUMNS);
    let row = |count: &usize| match is_table {
        true => json!({"type": "array", "items": {"type": "string"}, "minItems": count, "maxItems": count}),
        false => json!({"type": "string"}),
    };
    let mut rows: Vec<Value> = cells.iter().map(row).collect();
    match known.map(|line| (line, line.split(" | ").collect::<Vec<_>>())) {
        Some((line, _)) if !is_table && !line.starts_with('[') => rows[0] = json!({"const": line}),
        Some((_, texts)) if is_table && texts.len() == cells[0] => rows[0] = json!({"const": texts}),
        _ => {}
    }
    (if is_table { TRANSCRIBE } else { LIST }, json!({"type": "array", "prefixItems": rows}))
}

/// A list that was cut off keeps its whole texts, and says so. A server may also have ignored the layout.
fn as_lines(reply: &str) -> String {
    static TEXT: LazyLock<Regex> = LazyLock::new(|| pattern(r#""(?:[^"\\]|\\.)*""#));
    let line = |row: &Value| {
        row.as_array()
            .map_or_else(|| shown(row), |cells| cells.iter().map(shown).collect::<Vec<_>>().join(" | "))
    };
    match serde_json::from_str::<Vec<Value>>(reply) {
        Ok(rows) => rows.iter().map(line).collect::<Vec<_>>().join("\n"),
        Err(_) if reply.ends_with(CUT_OFF) && reply.trim_start().starts_with('[') => {
            let mut texts: Vec<String> =
                TEXT.find_iter(reply).filter_map(|text| serde_json::from_str(text.as_str()).ok()).collect();
            texts.dedup();
            texts.join("\n") + CUT_OFF
        }
        Err(_) => reply.into(),
    }
}

/// Readings are kept in the cache, since a scanned page is mostly asked about again.
async fn ask(
    scope: &Scope,
    model: &ChatModel,
    tile: &Tile,
    question: &str,
    format: Option<Value>,
) -> Result<String> {
    let folder = scope.core.config.replies_folder();
    let file =
        folder.join(&fingerprint([&model.name, question, &json!(format).to_string(), &tile.png])[..32]);
    if let Ok(Some(kept)) = disk::read_text(&file) {
        return Ok(kept);
    }
    let (entries, pictures) = (vec![Entry::User(question.into())], vec![tile.png.clone()]);
    let prompt = Prompt { entries, pictures, format, is_brief: true, ..Prompt::default() };
    let (written, outcome) =
        scope.asking().reply(&mut Context::aside(model.clone(), prompt, REPLY_TOKENS)).await;
    outcome?;
    let reading = written.content + if written.at_limit { CUT_OFF } else { "" };
    if !written.at_limit && reading.contains(char::is_alphanumeric) {
        disk::create_folder(&folder)
            .and_then(|()| disk::write(&file, reading.as_bytes(), disk::Mode::Replace))
            .ok();
    }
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
