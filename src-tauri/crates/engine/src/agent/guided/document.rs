//! Answers from documents. The model reads as little as will do, and more only when that was not
//! enough. A figure in its answer must be in what it read.

use deskhand_protocol::{Language, text};
use serde_json::json;

use super::asking::result;
use super::catalog::{Catalog, Item};
use super::follow_up::Request;
use super::{Finding, Guide, Step};
use crate::mentions::{self, figures, words};
use crate::search::Outline;

/// Up to this, a document is read whole at once.
const SHORT_TOKENS: usize = 500;
const PASSAGE_TOKENS: usize = 400;
/// Up to this, it is read whole when searching it fails. A CPU needs half a minute.
const WHOLE_TOKENS: usize = 1800;
const ANSWER_TOKENS: usize = 400;

impl Guide<'_> {
    pub(super) async fn consult(&mut self, item: &Item, request: &Request) -> Step<Option<Finding>> {
        let path = &item.file.shown;
        let (size, language) = match &item.outline {
            Outline::Document { tokens, opening, .. } => (*tokens, mentions::language(opening)),
            Outline::Tables(_) | Outline::Unreadable => (0, self.language),
        };
        let fits = size <= WHOLE_TOKENS.min(self.model.context / 3);
        if size > SHORT_TOKENS {
            if language == self.language {
                let passages = self.search(&request.rest, Some(path), PASSAGE_TOKENS).await?;
                if bears_on(request, path, &passages)
                    && let Some(finding) = self.read_off(request, &passages).await?
                {
                    return Ok(Some(finding));
                }
            }
            if language != self.language || !fits {
                let keywords = self.keywords(request, language).await?;
                let passages =
                    self.search(&keywords, Some(path), PASSAGE_TOKENS * if fits { 1 } else { 2 }).await?;
                let finding = self.read_off(request, &passages).await?;
                if finding.is_some() || !fits {
                    return Ok(finding);
                }
            }
        }
        let whole = result(self.call("read_file", json!({"path": path}), 2 * WHOLE_TOKENS).await?);
        self.read_off(request, &whole).await
    }

    /// Tries the document with the passage that best fits the request.
    pub(super) async fn search_everywhere(
        &mut self,
        catalog: &Catalog,
        request: &Request,
        tried: &[&Item],
    ) -> Step<Option<Finding>> {
        let is_tried = |item: &Item| {
            tried.iter().any(|old| {
                catalog.in_force(old, &request.text).id == catalog.in_force(item, &request.text).id
            })
        };
        let untried: Vec<&Item> =
            catalog.choices().filter(|item| !item.is_table() && !is_tried(item)).collect();
        let call = self.call("search_files", json!({"query": request.rest}), 2 * PASSAGE_TOKENS).await?;
        let best = call
            .sources
            .iter()
            .filter(|source| bears_on(request, "", source.quote.as_deref().unwrap_or_default()))
            .find_map(|source| untried.iter().find(|item| source.file.as_ref() == Some(&item.file.shown)));
        match best {
            Some(item) => self.consult(catalog.in_force(item, &request.text), request).await,
            None => Ok(None),
        }
    }

    pub(super) async fn files_with(&mut self, words: &str) -> Step<Finding> {
        let call = self.call("search_files", json!({"query": words}), usize::MAX).await?;
        let mut files: Vec<String> = Vec::new();
        for file in call.sources.into_iter().filter_map(|source| source.file) {
            files.extend((!files.contains(&file)).then_some(file));
        }
        let list: String = files.iter().flat_map(|file| ["\n- ", file]).collect();
        let text = match files.is_empty() {
            true => text!("I could not find “{words}” in your files.", "在你的文件中没有找到“{words}”。"),
            false => text!("The best matches for “{words}” are in:{list}", "与“{words}”最相符的文件：{list}"),
        };
        Ok(Finding { whole: None, text: self.worded(text), figure: None, essentials: files })
    }

    pub(super) async fn summarise(&mut self, item: &Item) -> Step<Finding> {
        let language = self.worded(text!("English", "Chinese"));
        let arguments = json!({"path": item.file.shown, "language": language});
        let text = result(self.call("summarise_file", arguments, WHOLE_TOKENS).await?).trim().to_owned();
        Ok(Finding {
            whole: None,
            essentials: figures::of(&text).into_iter().filter(|figure| figure.len() > 2).take(3).collect(),
            text,
            figure: None,
        })
    }

    /// Gives no text when nothing was found.
    async fn search(&mut self, query: &str, path: Option<&str>, room: usize) -> Step<String> {
        let call = self.call("search_files", json!({"query": query.trim(), "path": path}), room).await?;
        Ok(call.sources.into_iter().filter_map(|source| source.quote).collect::<Vec<_>>().join("\n\n"))
    }

    async fn keywords(&self, request: &Request, language: Language) -> Step<String> {
        let (name, letters) = match language {
            Language::En => ("English", "[A-Za-z][A-Za-z ,]{2,70}"),
            Language::Zh => ("Chinese", "[一-龥][一-龥 ，,]{1,24}"),
        };
        self.matching(
            format!("Request: {}\nWhich {name} words would a document use for this?", request.text),
            letters,
        )
        .await
    }

    async fn read_off(&mut self, request: &Request, text: &str) -> Step<Option<Finding>> {
        if text.is_empty() {
            return Ok(None);
        }
        let text = figures::without_commas(text.trim());
        let answer = self.prose(format!("Text:\n{text}\n\nQuestion: {}\n{}", request.text, self.worded(text!("Answer in one short sentence, from the text alone. If the text does not say, write NONE.", "只根据上文，用一句简短的中文回答。如果上文没有提到，就写 NONE。"))), ANSWER_TOKENS).await?;
        if answer.is_empty() || answer.contains("NONE") {
            return Ok(None);
        }
        match figures::unsourced(&answer, &format!("{text}\n{}", request.text)).is_empty() {
            true => Ok(Some(Finding {
                whole: None,
                essentials: figures::of(&answer),
                text: answer,
                figure: None,
            })),
            // It has done a sum in its head.
            false if !figures::of(&request.rest).is_empty() => {
                self.calculate(&request.text, &text).await.map(Some)
            }
            false => Ok(None),
        }
    }
}

/// Shown passages that only share a word or two with the request, a small model makes them fit.
fn bears_on(request: &Request, path: &str, passages: &str) -> bool {
    let all = words::telling(&request.rest);
    let terms: Vec<String> =
        all.iter().filter(|term| !words::found_in(&all, path).contains(term)).cloned().collect();
    let share = if terms.iter().any(|term| words::is_spaceless(term)) { 5 } else { 2 };
    let found = words::found_in(&terms, passages).len();
    found > 0 && found * share >= terms.len()
}
