//! The `search_files` tool: the passages that best fit the query, each with its file and page.

use deskhand_protocol::{Fault, Source, text};
use futures_util::FutureExt;
use serde_json::{Value, json};

use super::built_in::{BuiltIn, Does, argument, given, schema};
use super::{Output, Scope, excerpt};
use crate::documents::wording::{self, counted};
use crate::{Result, search, tokens};

/// More passages cost seconds each, and lead a small model astray.
const RESULT_TOKENS: usize = 900;

pub fn tool() -> BuiltIn {
    BuiltIn {
        name: "search_files",
        title: text!("Search files", "搜索文件"),
        description: "Find passages in the user's documents.",
        schema: schema(json!({"query": "", "path": ""}), &["query"]),
        label: |arguments| {
            let query = excerpt(argument(arguments, "query"));
            text!("Searching for “{query}”", "搜索“{query}”")
        },
        does: Does::Read(|arguments, scope| run(arguments, scope).boxed()),
    }
}

async fn run(arguments: Value, scope: &Scope) -> Result<Output> {
    let reach = scope.reach().await?;
    // A model that has no file in mind makes a path up, or gives a folder.
    let only = match given(&arguments, "path") {
        Some(path) => scope.find(&path).await.ok(),
        None => None,
    };
    let found =
        search::search(&scope.core, &reach, only.as_ref(), argument(&arguments, "query"), |done, total| {
            scope.progress(done, total)
        })
        .await?;
    let mut output = Output::default();
    for hit in found.hits {
        let (file, place) = (reach.place(hit.path.into()), wording::span(&hit.position, &hit.position));
        let entry =
            format!("[{}, {}]\n{}\n", file.shown, place.en, hit.text.trim()).replacen(", text]", "]", 1);
        if !output.sources.is_empty()
            && tokens::estimate(&output.text) + tokens::estimate(&entry) > scope.room.min(RESULT_TOKENS)
        {
            break;
        }
        output.text += &entry;
        output.sources.push(Source {
            quote: Some(hit.text.trim().into()),
            ..wording::source(&file, place, hit.part as usize)
        });
    }
    output.summary = Some(counted(output.sources.len(), "passage", "处"));
    if output.sources.is_empty() {
        output.text = "Nothing was found. Try other words.\n".into();
    }
    if found.unreadable > 0 {
        output.text += &format!("[{} file(s) could not be read, or only in part.]", found.unreadable);
    }
    if found.waiting > 0 {
        output.text += &format!("[{} file(s) have not been searched yet.]", found.waiting);
        output.notices.push(Fault::partly_searched(found.waiting));
    }
    Ok(output)
}
