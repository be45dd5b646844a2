//! The `extract_fields` tool: the same few facts from each of many documents, in a sheet. A cell holds
//! only what its document says in those words, and has its source beside it.

use std::collections::HashSet;

use deskhand_documents::kind::is_document_name;
use deskhand_documents::picture::is_picture_name;
use deskhand_documents::query::shown;
use deskhand_documents::write;
use deskhand_protocol::{Fault, Source, text};
use futures_util::FutureExt;
use serde_json::{Value, json};

use super::mechanism::{Worker, chunks};
use super::picking::{Found, Picking};
use super::{scans, schema};
use crate::documents::wording::{self, counted};
use crate::mentions;
use crate::reach::Place;
use crate::skills::routine::template::table;
use crate::tools::built_in::{BuiltIn, Does, given};
use crate::tools::{Output, Scope, Step, new_file};
use crate::{Result, disk, tokens};

const MOST_FILES: usize = 1000;
/// Most facts are near the start, and the rest of a document is then not read.
const CHUNK_TOKENS: usize = 700;
const ROWS_SHOWN: usize = 20;

pub fn tool() -> BuiltIn {
    let paths = json!({"type": "array", "items": {"type": "string"}, "minItems": 1, "description": "Folders or files"});
    let fields =
        json!({"type": "array", "items": {"type": "string", "minLength": 1}, "minItems": 1, "maxItems": 20});
    BuiltIn {
        name: "extract_fields",
        title: text!("Collect facts into a sheet", "汇总信息到表格"),
        description: "Save the same fields from every document in a folder as a new sheet, with sources.",
        schema: schema(json!({"paths": paths, "fields": fields, "save_as": ""}), &["paths", "fields"]),
        label: |arguments| {
            let fields = crate::tools::excerpt(&texts(arguments, "fields").join(", "));
            text!("Collecting {fields} from each document", "从每份文档中汇总 {fields}")
        },
        does: Does::Change(|arguments, scope| Step::run(None, run(arguments, scope).boxed()).ready()),
    }
}

async fn run(arguments: Value, scope: &Scope) -> Result<Output> {
    let (mut fields, files) =
        (texts(&arguments, "fields"), documents(scope, texts(&arguments, "paths")).await?);
    let mut seen = HashSet::new();
    fields.retain(|field| seen.insert(field.to_lowercase()));
    let language = mentions::language(&fields.join(" "));
    let word = |text: deskhand_protocol::Text| text.get(language).to_owned();
    let mut worker = Worker::hire(scope).await?;
    let (mut rows, mut sources, mut notices, mut failed) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (done, file) in files.iter().enumerate() {
        scope.progress(done, files.len());
        let (mut values, mut origins) =
            (vec![String::new(); fields.len()], vec![word(text!("Not found", "未找到")); fields.len()]);
        let mut trouble;
        match scans::open(scope, file, |parts| Ok(0..parts.len()), usize::MAX).await {
            Err(fault) => trouble = Some(fault.message.get(language).to_owned()),
            Ok(opened) => {
                notices.extend(wording::notices(&file.shown, &opened));
                let parts = &opened.document.parts;
                let sentences = opened.sentences();
                let unread = wording::numbers(&opened.document.unread_pages, 20);
                trouble =
                    (!unread.is_empty()).then(|| word(*Fault::pages_unread(&file.shown, unread).message));
                let sizes = sentences.iter().map(|one| tokens::estimate(&one.text));
                for chunk in chunks(sizes, usize::MAX, CHUNK_TOKENS.min(worker.model.context / 4)) {
                    let open: Vec<(usize, &String)> =
                        fields.iter().enumerate().filter(|(place, _)| values[*place].is_empty()).collect();
                    if open.is_empty() {
                        break;
                    }
                    let done = worker.chunk(&Picking(open), &sentences, chunk).await;
                    trouble = trouble.or(done.failed.into_iter().next().map(|(_, cause)| cause));
                    for Found { field, value, sentence } in done.items {
                        if values[field].is_empty() {
                            let place =
                                wording::span(&parts[sentence.part].position, &parts[sentence.part].position);
                            (values[field], origins[field]) =
                                (value, format!("{}: {}", place.get(language), sentence.whole()));
                            sources.push(Source {
                                quote: Some(sentence.text),
                                ..wording::source(file, place, sentence.part)
                            });
                        }
                    }
                }
            }
        }
        if let Some(cause) = trouble.filter(|_| values.iter().any(String::is_empty)) {
            origins
                .iter_mut()
                .zip(&values)
                .filter(|(_, value)| value.is_empty())
                .for_each(|(origin, _)| origin.clone_from(&cause));
            failed.push((file.shown.clone(), cause));
        }
        rows.push([vec![file.shown.clone()], values, origins].concat());
    }
    notices.extend(worker.finish()?);
    let names = failed.iter().map(|(file, _)| file.as_str()).collect::<Vec<_>>().join(", ");
    let gap = failed.first().map(|(_, cause)| Fault::parts_failed(names).because(cause));

    let of_source = fields.iter().map(|field| word(text!("Source of {field}", "{field}的出处")));
    let header: Vec<String> =
        [word(text!("File", "文件"))].into_iter().chain(fields.iter().cloned()).chain(of_source).collect();
    let brief = |row: &Vec<String>| row[..=fields.len()].iter().map(|cell| json!(cell)).collect();
    let mut text =
        table(&header[..=fields.len()], &rows.iter().take(ROWS_SHOWN).map(brief).collect::<Vec<_>>());
    let name = given(&arguments, "save_as")
        .unwrap_or(format!("reports/{}", crate::tools::file_stem(&fields.join(" "))));
    let bytes = write::xlsx(&[vec![header], rows].concat()).map_err(|error| wording::fault(&name, error))?;
    let saved = new_file(scope, &name, "xlsx", bytes).await?;
    let (count, path) =
        (files.len(), saved.saved.as_ref().map(|saved| saved.file.clone()).unwrap_or_default());
    text += "\n\n";
    text += &word(text!(
        "Saved {count} row(s) in {path}, with the source of each cell.",
        "已将 {count} 行保存到 {path}，每个单元格都附有出处。"
    ));
    text.extend(gap.iter().flat_map(|gap| ["\n", gap.message.get(language)]));
    notices.extend(gap);
    sources.dedup_by(|one, other| (&one.file, one.part) == (&other.file, other.part));
    sources.truncate(ROWS_SHOWN);
    Ok(Output {
        saved: saved.saved,
        sources,
        notices,
        ..Output::new(text, counted(count, "document", "份文档"))
    })
}

fn texts(arguments: &Value, name: &str) -> Vec<String> {
    arguments[name].as_array().into_iter().flatten().map(|one| shown(one).trim().into()).collect()
}

/// In a folder, tables are passed over: an earlier result may be among them.
async fn documents(scope: &Scope, paths: Vec<String>) -> Result<Vec<Place>> {
    let reach = scope.reach().await?;
    disk::blocking(move || {
        let mut files = Vec::new();
        for path in &paths {
            match reach.resolve(path)? {
                folder if folder.real.is_dir() => {
                    let all = reach
                        .walk(&folder, usize::MAX)
                        .filter(|(_, entry)| !entry.file_type().is_dir())
                        .map(|(file, _)| file);
                    let is_wanted = |file: &Place| {
                        !file.is_table() && (is_document_name(&file.shown) || is_picture_name(&file.shown))
                    };
                    files.extend(all.filter(is_wanted).take(MOST_FILES + 1));
                }
                _ => files.push(reach.find(path)?),
            }
        }
        let mut seen = HashSet::new();
        files.retain(|file: &Place| seen.insert(file.real.clone()));
        match files.len() {
            1..=MOST_FILES => Ok(files),
            _ => Err(Fault::unfit(paths.join(", "))
                .because(format!("Name a folder that has from 1 to {MOST_FILES} documents."))),
        }
    })
    .await
}
