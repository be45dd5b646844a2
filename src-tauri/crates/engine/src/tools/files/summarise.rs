//! The `summarise_file` tool. The model reads the whole document a stretch at a time, and code,
//! not the model, says which pages each summary comes from.

use deskhand_documents::passage;
use deskhand_documents::read::{Part, Position};
use deskhand_protocol::{Fault, Language, text};
use futures_util::FutureExt;
use serde_json::{Value, json};

use crate::agent::aside;
use crate::documents::wording::{self, counted};
use crate::documents::{Reader, working};
use crate::mentions::{self, figures};
use crate::tools::built_in::{BuiltIn, Does, argument, given, path, schema};
use crate::tools::{Output, Scope};
use crate::workers::scans;
use crate::{Result, tokens};

const SUMMARY_TOKENS: usize = 160;
/// Up to this, the text itself is given: the model then reads it once, and keeps its cache of the chat.
const SHORT_TOKENS: usize = 1500;
/// A longer document is summarised in about this many stretches, or more if the context is small.
const STRETCHES: usize = 8;
/// Sections and slides can be too short to be worth a summary each.
const LEAST_STRETCH_TOKENS: usize = 300;
/// A CPU needs two hours for this.
const MOST_TOKENS: usize = 300_000;

pub fn tool() -> BuiltIn {
    BuiltIn {
        name: "summarise_file",
        title: text!("Summarise a file", "总结文件"),
        description: "Summarise a whole document.",
        schema: schema(json!({"path": "", "language": ""}), &["path"]),
        label: |arguments| {
            let path = path(arguments);
            text!("Summarising {path}", "总结 {path}")
        },
        does: Does::Read(|arguments, scope| run(arguments, scope).boxed()),
    }
}

/// Text, with the first and the last part that it comes from.
struct Stretch {
    first: usize,
    last: usize,
    text: String,
}

async fn run(arguments: Value, scope: &Scope) -> Result<Output> {
    let file = scope.find(argument(&arguments, "path")).await?;
    // A model that is shown rows makes up their totals, so a table is only described.
    if let Some(tables) = Reader::new(&scope.core.config).tables(&file).await? {
        let outlines: String =
            tables.iter().map(|shape| format!("{}\n{}\n", shape.title, working::outline(shape))).collect();
        let size = counted(tables.iter().map(|shape| shape.rows).sum::<u64>(), "row", "行");
        let text = format!("{}[The values in brackets are examples.]", outlines.trim_start());
        return Ok(Output {
            sources: vec![wording::source(&file, size.clone(), 0)],
            ..Output::new(text, size)
        });
    }
    let opened = scans::open(scope, &file, |parts| Ok(0..parts.len()), usize::MAX).await?;
    let parts = &opened.document.parts;
    let size: usize = parts.iter().map(|part| tokens::estimate(&part.text)).sum();
    if size > MOST_TOKENS {
        return Err(Fault::unfit(&file.shown)
            .because("It is too long to summarise whole. Search it, query it, or read some pages."));
    }
    // Only a model that plans for itself reads the result and words the answer.
    let is_for_model = scope.opening.is_none() && scope.room < usize::MAX;
    if is_for_model && size + super::read::NOTE_TOKENS + 10 * parts.len() <= scope.room.min(SHORT_TOKENS) {
        let mut output = super::read::extract(&file, &opened, 0..parts.len(), 1, scope.room)?;
        output.text.extend(parts.first().filter(|_| parts.len() > 1).map(|first| {
            let example = wording::span(&first.position, &first.position).en;
            format!("[That is all of it. Call no tool. Summarise it for the user in a few plain sentences. End each with where it is from, like ({example}).]")
        }));
        return Ok(output);
    }
    let model = scope.core.document_model(scope.turn.as_ref()).await?;
    let language = given(&arguments, "language").unwrap_or("the text's own language".into());
    let wanted_in = if language == "Chinese" { Language::Zh } else { Language::En };
    let instructions = format!(
        "Summarise the text in one or two sentences, in {language}. Keep its key figures, names and dates, and work out no new ones. Write only the summary."
    );
    let largest = (model.context / if scope.opening.is_some() { 4 } else { 2 }).min(3000);
    let has_pages = matches!(parts.first().map(|part| &part.position), Some(Position::Page(_)));
    let wanted = (size / STRETCHES).max(if has_pages { 0 } else { LEAST_STRETCH_TOKENS });
    let mut stretches = gather(pieces(parts, largest), wanted, largest);
    let (mut done, mut total) = (0, stretches.len());
    loop {
        for stretch in &mut stretches {
            scope.progress(done, total);
            let is_foreign =
                given(&arguments, "language").is_some() && mentions::language(&stretch.text) != wanted_in;
            if is_foreign || tokens::estimate(&stretch.text) > SUMMARY_TOKENS / 4 {
                let summary = aside(scope, &model, &instructions, &stretch.text, SUMMARY_TOKENS).await?;
                // With nothing left of the summary, the text's own start is at least true.
                stretch.text = match figures::faithful(summary.trim().trim_matches('"'), &stretch.text) {
                    summary if summary.is_empty() => opening(&stretch.text),
                    summary => summary,
                };
            } else {
                stretch.text = opening(&stretch.text);
            }
            done += 1;
        }
        let size: usize = stretches.iter().map(|stretch| tokens::estimate(&stretch.text) + 20).sum();
        let count = stretches.len();
        if count == 1 || size + super::read::NOTE_TOKENS <= scope.room.min(2000) {
            break;
        }
        // The summaries are themselves too long, so they are summarised in their turn.
        stretches = gather(stretches, (size / STRETCHES).max(3 * size / count), usize::MAX);
        total += stretches.len();
    }

    let span =
        |stretch: &Stretch| wording::span(&parts[stretch.first].position, &parts[stretch.last].position);
    let line = |stretch: &Stretch| {
        let text = stretch.text.split_whitespace().collect::<Vec<_>>().join(" ");
        if parts.len() == 1 {
            format!("- {text}\n")
        } else {
            format!("- ({}) {text}\n", span(stretch).get(wanted_in))
        }
    };
    let mut sources: Vec<_> =
        stretches.iter().map(|stretch| wording::source(&file, span(stretch), stretch.first)).collect();
    sources.dedup();
    let advice = if parts.len() == 1 || !is_for_model {
        ""
    } else {
        "Give the user this list, keeping the reference in brackets on each line."
    };
    let text = stretches.iter().map(line).collect::<String>() + advice;
    Ok(Output {
        sources,
        notices: wording::notices(&file.shown, &opened),
        ..Output::new(text, counted(done, "part", "个部分"))
    })
}

/// The start of a text, with its heading set off.
fn opening(text: &str) -> String {
    let start = tokens::prefix(text.trim(), SUMMARY_TOKENS / 2);
    let more = if start.len() < text.trim().len() { "…" } else { "" };
    match start.trim_start_matches(['#', ' ']).split_once('\n') {
        Some((heading, rest)) if heading.ends_with(char::is_alphanumeric) && heading.len() < 50 => {
            format!("{heading}: {rest}{more}")
        }
        _ => format!("{start}{more}"),
    }
}

/// The document in pieces of at most `largest` tokens.
fn pieces(parts: &[Part], largest: usize) -> Vec<Stretch> {
    let of_part = |(index, part): (usize, &Part)| {
        let characters = part.text.chars().count() * largest / tokens::estimate(&part.text).max(1);
        let pieces = passage::split(&part.text, characters * 9 / 10)
            .into_iter()
            .filter(|text| !text.trim().is_empty());
        pieces.map(|text| Stretch { first: index, last: index, text: text.into() }).collect::<Vec<_>>()
    };
    parts.iter().enumerate().flat_map(of_part).collect()
}

/// Joins neighbours until each has `wanted` tokens, but never beyond `largest`.
fn gather(pieces: Vec<Stretch>, wanted: usize, largest: usize) -> Vec<Stretch> {
    let (mut stretches, mut size) = (Vec::<Stretch>::new(), 0);
    for piece in pieces {
        let more = tokens::estimate(&piece.text);
        match stretches.last_mut().filter(|_| size < wanted && size + more <= largest) {
            Some(stretch) => {
                (stretch.last, size) = (piece.last, size + more);
                stretch.text.extend(["\n", &piece.text]);
            }
            None => {
                size = more;
                stretches.push(piece);
            }
        }
    }
    stretches
}
