//! The `extract_requirements` tool. The model only labels numbered sentences, every one of them. Code
//! quotes those that are requirements, so nothing can be misquoted, and little has to be written.

use std::collections::HashMap;
use std::sync::LazyLock;

use deskhand_documents::read::{Part, Position};
use deskhand_documents::sentences::Sentence;
use deskhand_protocol::{Fault, Source, Text, text};
use futures_util::FutureExt;
use regex::Regex;
use serde_json::{Value, json};

use super::labelling::{Labelling, SecondLook};
use super::listing::{Listing, format_schema};
use super::mechanism::{Worker, chunks};
use super::{scans, schema};
use crate::documents::wording::{self, counted};
use crate::mentions::{self, pattern};
use crate::tools::built_in::{BuiltIn, Does, argument, path};
use crate::tools::{Output, Scope};
use crate::{Result, tokens};

/// A small model loses its place among more.
const SENTENCES_A_CHUNK: usize = 8;
const CHUNK_TOKENS: usize = 1000;
/// A CPU needs some hours for this.
const MOST_TOKENS: usize = 300_000;
const SOURCES: usize = 12;

static BINDS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?-u:\b)(?:shall|must|should|needs? to)(?-u:\b)|系统[应需]|应[当能该]|须|不得")
});

pub fn tool() -> BuiltIn {
    BuiltIn {
        name: "extract_requirements",
        title: text!("Extract requirements", "提取需求"),
        description: "List a document's functional and non-functional requirements, with quotations.",
        schema: schema(json!({"path": "", "output_format": format_schema()}), &["path"]),
        label: |arguments| {
            let path = path(arguments);
            text!("Finding the requirements in {path}", "提取 {path} 中的需求")
        },
        does: Does::Read(|arguments, scope| run(arguments, scope).boxed()),
    }
}

async fn run(arguments: Value, scope: &Scope) -> Result<Output> {
    let mut worker = Worker::hire(scope).await?;
    let (mut listing, sources) = extract(scope, &mut worker, argument(&arguments, "path")).await?;
    listing.notices.extend(worker.finish()?);
    let summary = counted(listing.items.len(), "requirement", "条需求");
    Ok(Output { sources, ..listing.output(argument(&arguments, "output_format"), summary) })
}

pub async fn extract(scope: &Scope, worker: &mut Worker<'_>, path: &str) -> Result<(Listing, Vec<Source>)> {
    let file = scope.find(path).await?;
    let opened = scans::open(scope, &file, |parts| Ok(0..parts.len()), usize::MAX).await?;
    let parts = &opened.document.parts;
    if parts.iter().map(|part| tokens::estimate(&part.text)).sum::<usize>() > MOST_TOKENS {
        return Err(
            Fault::unfit(&file.shown).because("It is too long to work through. Split it into smaller files.")
        );
    }
    // A repeated sentence is asked about once, and has all its positions.
    let (mut sentences, mut places) = (opened.sentences(), HashMap::<String, Vec<Text>>::new());
    sentences.retain(|one| {
        let is_wanted =
            one.text.contains(char::is_alphabetic) && (!one.is_frame || BINDS.is_match(&one.text));
        let (known, place) = (places.entry(one.whole()).or_default(), position(parts, one));
        let is_first = known.is_empty();
        known.extend((is_wanted && known.last() != Some(&place)).then_some(place));
        is_wanted && is_first
    });
    let language = mentions::language(
        &sentences.iter().take(40).map(|one| one.text.as_str()).collect::<Vec<_>>().join(" "),
    );
    let sizes = sentences.iter().map(|one| tokens::estimate(&one.whole()));
    let chunks = chunks(sizes, SENTENCES_A_CHUNK, CHUNK_TOKENS.min(worker.model.context / 4));
    let mut done = worker.work(&Labelling, &sentences, chunks).await;
    let doubtful: Vec<Sentence> =
        done.items.iter().map(|(one, _)| one.clone()).filter(|one| !BINDS.is_match(&one.whole())).collect();
    // One whose second look fails stays a requirement.
    let stories = worker
        .work(&SecondLook, &doubtful, (0..doubtful.len()).map(|place| place..place + 1).collect())
        .await
        .items;
    done.items.retain(|(one, _)| !stories.contains(one));

    let span = |first: usize, last: usize| wording::span(&parts[first].position, &parts[last].position);
    let source = |(one, _): &(Sentence, &str)| Source {
        quote: Some(one.text.clone()),
        ..wording::source(&file, span(one.part, one.part), one.part)
    };
    let mut sources: Vec<Source> = done.items.iter().map(source).collect();
    sources.dedup_by_key(|source| source.part);
    sources.truncate(SOURCES);
    let item = |((one, kind), number): (&(Sentence, &str), usize)| {
        let positions: Vec<&str> = places[&one.whole()].iter().map(|place| place.get(language)).collect();
        let mut item = json!({"id": format!("R{number}"), "kind": kind, "quote": one.text, "position": positions.join(", ")});
        if let Some(lead_in) = &one.lead_in {
            item["lead_in"] = lead_in.as_str().into();
        }
        item
    };
    let place = |range: &std::ops::Range<usize>| {
        span(sentences[range.start].part, sentences[range.end - 1].part).get(language).to_owned()
    };
    let mut failed: Vec<(String, String)> =
        done.failed.iter().map(|(range, cause)| (place(range), cause.clone())).collect();
    let unread = opened.document.unread_pages.iter().map(|page| *page as usize - 1);
    failed.extend(unread.map(|part| {
        (span(part, part).get(language).into(), "It is a picture that could not be read.".into())
    }));
    let listing = Listing {
        key: "requirements",
        columns: vec![
            ("id", text!("ID", "编号")),
            ("kind", text!("Kind", "类型")),
            ("quote", text!("Requirement", "需求原文")),
            ("position", text!("Position", "位置")),
        ],
        items: done.items.iter().zip(1..).map(item).collect(),
        failed,
        language,
        notices: wording::notices(&file.shown, &opened),
        file: file.shown,
    };
    Ok((listing, sources))
}

/// In a text without pages or headings, the line.
fn position(parts: &[Part], Sentence { part, line, .. }: &Sentence) -> Text {
    match &parts[*part].position {
        Position::Whole => text!("line {line}", "第 {line} 行"),
        position => wording::span(position, position),
    }
}
