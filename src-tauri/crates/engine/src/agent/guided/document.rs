//! Answers from documents. The model reads as little as will do, and more only when that was not
//! enough. A figure in its answer must be in what it read.

use std::sync::LazyLock;

use deskhand_protocol::{Language, text};
use regex::Regex;
use serde_json::json;

use super::asking::result;
use super::catalog::{Catalog, Item};
use super::follow_up::Request;
use super::sections::SECTION_TOKENS;
use super::{End, Finding, Guide, Step};
use crate::mentions::{self, figures, pattern, periods, words};
use crate::search::Outline;

/// Up to this, a document is read whole at once.
const SHORT_TOKENS: usize = 500;
const PASSAGE_TOKENS: usize = 400;
/// Up to this, it is read whole when searching it fails. A CPU needs half a minute.
const WHOLE_TOKENS: usize = 1800;
const KEYWORD_TOKENS: usize = 70;
const ANSWER_TOKENS: usize = 400;

/// The model's own words for NONE.
static SILENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:not|n't) (?:say|mention|specif|state|provide the|contain)|no (?:mention|information)|(?:没有|未).{0,6}(?:提[到及供]|说明)",
    )
});

static TOTAL: LazyLock<Regex> = LazyLock::new(|| pattern("total|together|[一总]共|总[数额计]|合计"));

impl Guide<'_> {
    pub(super) async fn consult(&mut self, item: &Item, request: &Request) -> Step<Option<Finding>> {
        let path = &item.file.shown;
        let (size, language, headings) = match &item.outline {
            Outline::Document { tokens, opening, headings } => {
                (*tokens, mentions::language(opening), &headings[..])
            }
            Outline::Tables(_) | Outline::Unreadable => (0, self.language, &[][..]),
        };
        if size > SHORT_TOKENS {
            let is_foreign = language != self.language;
            let has_short_sections = size <= headings.len() * SECTION_TOKENS && headings.len() >= 4;
            // Headings can be chosen from in any language, and sooner than the request is translated.
            if !(is_foreign && has_short_sections) {
                let query =
                    if is_foreign { self.keywords(request, language).await? } else { request.rest.clone() };
                let passages = self.search(&query, Some(path), PASSAGE_TOKENS).await?;
                if (is_foreign || bears_on(&query, path, &passages))
                    && let Some(finding) = self.read_off(request, &passages).await?
                {
                    return Ok(Some(finding));
                }
            }
            if has_short_sections {
                let sections = self.sections(item, &headings[1..], request).await?;
                return self.read_off(request, &sections).await;
            }
            if size > WHOLE_TOKENS.min(self.model.context / 3) {
                let keywords = self.keywords(request, language).await?;
                let passages = self.search(&keywords, Some(path), 2 * PASSAGE_TOKENS).await?;
                return self.read_off(request, &passages).await;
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
        let longest = untried.iter().filter_map(|item| item.opening()).max_by_key(|opening| opening.len());
        let query = match longest.map(mentions::language) {
            None => return Ok(None),
            Some(language) if language != self.language => self.keywords(request, language).await?,
            Some(_) => request.rest.clone(),
        };
        let call = self.call("search_files", json!({"query": query}), 2 * PASSAGE_TOKENS).await?;
        let best = call
            .sources
            .iter()
            .filter(|source| bears_on(&query, "", source.quote.as_deref().unwrap_or_default()))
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
        Ok(Finding { whole: None, essentials: marks(&text), text, figure: None })
    }

    /// Gives no text when nothing was found.
    async fn search(&mut self, query: &str, path: Option<&str>, room: usize) -> Step<String> {
        let call = self.call("search_files", json!({"query": query.trim(), "path": path}), room).await?;
        Ok(call.sources.into_iter().filter_map(|source| source.quote).collect::<Vec<_>>().join("\n\n"))
    }

    /// Other words for the request, to search with.
    async fn keywords(&self, request: &Request, language: Language) -> Step<String> {
        let task = match language {
            _ if language == self.language => "Give five other words for the subject of this",
            Language::En => "Translate this into English",
            Language::Zh => "把这句话翻译成中文",
        };
        match self.prose(format!("{task}: {}", request.rest.trim()), KEYWORD_TOKENS).await {
            Err(End::Free(_)) => Ok(request.rest.clone()),
            outcome => outcome,
        }
    }

    pub(super) async fn read_off(&mut self, request: &Request, text: &str) -> Step<Option<Finding>> {
        if text.is_empty() {
            return Ok(None);
        }
        let text = figures::without_commas(text.trim());
        // Asked in words, the model would only spend long on a sum in its head.
        if figures::of(&periods::without(&request.rest)).len() >= 2
            && TOTAL.is_match(&request.rest)
            && let Some(finding) = self.calculate(&request.text, &text).await?
        {
            return Ok(Some(finding));
        }
        let how = self.worded(text!(
            "Answer in one short sentence, from the text alone. If the text does not say, write NONE.",
            "只根据上文，用一句简短的中文回答。如果上文没有提到，就写 NONE。"
        ));
        let task = format!(
            "Text:\n{text}\n\n{}Question: {}\n{how}",
            request.pointed_at.lines().map(|line| format!("Last answer: {line}\n")).collect::<String>(),
            request.text
        );
        let answer = self.prose(task, ANSWER_TOKENS).await?;
        if answer.is_empty()
            || answer.contains("NONE")
            || words::of(&answer) == ["none"]
            || (SILENT.is_match(&answer)
                && !SILENT.is_match(&text)
                && figures::unsourced(&answer, &request.text).is_empty())
        {
            return Ok(None);
        }
        let sources = format!("{text}\n{}", request.text);
        let is_a_sum = !figures::of(&request.rest).is_empty()
            && answer.contains(['*', '×'])
            && figures::of(&answer).len() > 1;
        match figures::are_all_given(&answer, &sources) && !is_a_sum {
            true => Ok(Some(Finding {
                whole: None,
                essentials: figures::of(&answer),
                text: figures::faithful(&answer, &sources),
                figure: None,
            })),
            // It has done a sum in its head, or left one undone.
            false if !figures::of(&request.rest).is_empty() => self.calculate(&request.text, &text).await,
            false => Ok(None),
        }
    }
}

/// Shown passages that only share a word or two with the request, a small model makes them fit.
fn bears_on(query: &str, path: &str, passages: &str) -> bool {
    let all = words::telling(query);
    let terms: Vec<String> =
        all.iter().filter(|term| !words::found_in(&all, path).contains(term)).cloned().collect();
    let share = if terms.iter().any(|term| words::is_spaceless(term)) { 5 } else { 2 };
    let found = words::found_in(&terms, passages).len();
    found > 0 && found * share >= terms.len()
}

/// What tells whether a text has passed a summary on: its first figures, or else its longest word.
fn marks(summary: &str) -> Vec<String> {
    let figures: Vec<String> =
        figures::of(summary).into_iter().filter(|figure| figure.len() > 1).take(3).collect();
    let longest = words::telling(summary).into_iter().max_by_key(String::len);
    if figures.is_empty() { Vec::from_iter(longest) } else { figures }
}
