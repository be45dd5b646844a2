//! The `extract_requirements` tool. The model only labels numbered sentences, every one of them. Code
//! quotes those that are requirements, so nothing can be misquoted, and little has to be written.

use std::collections::HashSet;
use std::sync::LazyLock;

use deskhand_documents::read::Part;
use deskhand_documents::sentences::{self, Sentence};
use deskhand_protocol::{Fault, Source, text};
use futures_util::FutureExt;
use regex::Regex;
use serde_json::{Value, json};

use super::listing::{Listing, format_schema};
use super::mechanism::{Question, Task, Worker, chunks};
use super::{scans, schema};
use crate::documents::wording::{self, counted};
use crate::mentions::{self, pattern, words};
use crate::tools::built_in::{BuiltIn, Does, argument, path};
use crate::tools::{Output, Scope};
use crate::{Result, tokens};

/// A small model loses its place among more.
const SENTENCES_A_CHUNK: usize = 8;
const CHUNK_TOKENS: usize = 1000;
/// A CPU needs some hours for this.
const MOST_TOKENS: usize = 300_000;
const SOURCES: usize = 12;

static BINDS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u:\b)(?:shall|must)(?-u:\b)|系统[应需]|应[当能该]|须|不得"));

const INSTRUCTIONS: &str = "Label each numbered sentence of a specification.\n\
    feature: a requirement on what the new system does or lets people do\n\
    quality: a requirement on its speed, security, capacity, availability or ease of use\n\
    background: anything else, such as history, today's practice or remarks";
const EXAMPLES: &[(&str, &str)] = &[(
    "1. The canteen opened in 2009.\n\
    2. Staff shall be able to order lunch online.\n\
    3. Today orders are written on a board, which must be wiped daily.\n\
    4. The menu loads in under a second.\n\
    5. Cooks need a list of the day's orders.\n\
    6. The chef said that queues were long.\n\
    7. 订单数据须加密保存。\n\
    8. 本章介绍订餐流程。\n\
    9. 支持按部门统计餐费。",
    r#""1 background 2 feature 3 background 4 quality 5 feature 6 background 7 quality 8 background 9 feature""#,
)];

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
    // A short item of a list may mean something else under another lead-in, so only whole sentences are repeats.
    let (mut sentences, mut seen) = (sentences::of(parts), HashSet::new());
    sentences.retain(|one| !one.text.ends_with(['.', '。']) || seen.insert(words::of(&one.text)));
    let language = mentions::language(
        &sentences.iter().take(40).map(|one| one.text.as_str()).collect::<Vec<_>>().join(" "),
    );
    let sizes = sentences.iter().map(|one| tokens::estimate(&one.text));
    let chunks = chunks(sizes, SENTENCES_A_CHUNK, CHUNK_TOKENS.min(worker.model.context / 4));
    let mut done = worker.work(&Labelling, &sentences, chunks).await;
    let doubtful: Vec<Sentence> =
        done.items.iter().map(|(one, _)| one.clone()).filter(|one| !BINDS.is_match(&one.text)).collect();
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
    let item = |((one, kind), number): (&(Sentence, &str), usize)| json!({"id": format!("R{number}"), "kind": kind, "quote": one.text, "position": position(parts, one).get(language)});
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
fn position(parts: &[Part], sentence: &Sentence) -> deskhand_protocol::Text {
    let Part { position, text } = &parts[sentence.part];
    match text.find(&sentence.text).filter(|_| parts.len() == 1 && position.marker().is_none()) {
        Some(offset) => {
            let line = crate::disk::line_at(text, offset);
            text!("line {line}", "第 {line} 行")
        }
        None => wording::span(position, position),
    }
}

struct Labelling;

impl Task for Labelling {
    type Unit = Sentence;
    type Item = (Sentence, &'static str);

    fn question(&self, units: &[Sentence]) -> Question {
        let lines: Vec<String> =
            units.iter().zip(1..).map(|(one, number)| format!("{number}. {}", one.text)).collect();
        let labels: Vec<String> =
            (1..=units.len()).map(|number| format!("{number} (background|feature|quality)")).collect();
        Question {
            instructions: INSTRUCTIONS.into(),
            examples: EXAMPLES,
            text: lines.join("\n"),
            schema: json!({"type": "string", "pattern": format!("^({})$", labels.join(" "))}),
            reply_tokens: 10 + 8 * units.len(),
        }
    }

    fn read(&self, units: &[Sentence], reply: &Value) -> std::result::Result<Vec<Self::Item>, String> {
        let said: Vec<&str> =
            reply.as_str().unwrap_or_default().split([' ', ',']).filter(|word| !word.is_empty()).collect();
        let wrong = || format!("Give each of the {} sentences its number and one label.", units.len());
        if said.len() != 2 * units.len() {
            return Err(wrong());
        }
        let labelled =
            units.iter().zip(said.chunks(2)).zip(1..).filter_map(|((one, pair), number)| match pair[1] {
                _ if pair[0].parse() != Ok(number) => Some(Err(wrong())),
                "feature" => Some(Ok((one.clone(), "functional"))),
                "quality" => Some(Ok((one.clone(), "non_functional"))),
                "background" => None,
                _ => Some(Err(wrong())),
            });
        labelled.collect()
    }
}

/// Among its neighbours, a sentence on today's practice often passes for a requirement. So each one that
/// has no binding word is asked about alone. The items are those that are none.
struct SecondLook;

impl Task for SecondLook {
    type Unit = Sentence;
    type Item = Sentence;

    fn question(&self, units: &[Sentence]) -> Question {
        Question {
            instructions: "Does the sentence say what the software has to do or be like, or is it a story about people and their work?".into(),
            examples: &[
                ("The menu loads in under a second.", r#""software""#),
                ("The cook counts the trays at noon and rings the baker.", r#""story""#),
                ("Diners can cancel an order until ten.", r#""software""#),
                ("A survey last year found long queues.", r#""story""#),
                ("去年食堂一直靠手工登记。", r#""story""#),
                ("支持按部门统计餐费。", r#""software""#),
            ],
            text: units[0].text.clone(),
            schema: json!({"type": "string", "enum": ["software", "story"]}),
            reply_tokens: 10,
        }
    }

    fn read(&self, units: &[Sentence], reply: &Value) -> std::result::Result<Vec<Sentence>, String> {
        match reply.as_str() {
            Some("software") => Ok(Vec::new()),
            Some("story") => Ok(units.into()),
            _ => Err("Answer software or story.".into()),
        }
    }
}
