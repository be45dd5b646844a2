//! Asks what kind of work a request is, and on which files. What code already knows narrows the choice.

use std::sync::LazyLock;

use deskhand_protocol::{Language, Provider, text};
use regex::Regex;

use super::asking::any_of;
use super::catalog::{self, Catalog, Item, LIKELY};
use super::follow_up::Request;
use super::{End, Guide, Step, rank};
use crate::mentions::{self, figures, pattern, words};
use crate::reach::Place;
use crate::tokens;

const WRITABLE: [&str; 8] = ["txt", "md", "csv", "tsv", "json", "eml", "docx", "xlsx"];

/// These spare the model a question that it often gets wrong. It is still asked about any other wording.
static WRITES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?-u:\b)(?:save|write|put|create|make|export|store|call it|stick)(?-u:\b)|[存写建放]|生成|导出")
});
static READS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u:\b)(?:of|from|about|read|open|using) $|[从读据] ?$"));

pub struct Route<'a> {
    pub want: Want,
    pub items: Vec<&'a Item>,
    /// Where to look next if they give nothing, the likeliest first.
    pub others: Vec<&'a Item>,
    pub then: Then,
}

pub enum Want {
    Talk,
    Arithmetic,
    Facts,
    /// The model saw no need for a file, but the request's words are in one.
    FactsOrTalk,
    Summary,
    /// Which files have these words.
    Files(String),
    Tool(String),
}

pub enum Then {
    Answer,
    /// Under this name, or one that is yet to be made up.
    Save(Option<String>),
    Email,
    Edit(Place),
}

impl Guide<'_> {
    pub(super) async fn route<'a>(&self, catalog: &'a Catalog, request: &mut Request) -> Step<Route<'a>> {
        if let Some(item) = catalog.choices().find(|item| request.continues.as_ref() == Some(&item.id)) {
            return Ok(Route {
                others: Vec::new(),
                want: Want::Facts,
                items: vec![item],
                then: Then::Answer,
            });
        }
        if !request.namesakes.is_empty() {
            let paths =
                request.namesakes.iter().map(|file| file.shown.as_str()).collect::<Vec<_>>().join(", ");
            return Err(self
                .say(text!("Which file do you mean? There are: {paths}", "你指的是哪个文件？有：{paths}")));
        }
        let target = self.target(request).await?;
        let named: Vec<&Item> = request.named.iter().flat_map(|file| catalog.of(file)).collect();
        let choices = if named.is_empty() { catalog.choices().collect() } else { named.clone() };

        let more_tools = self.more_tools(catalog, request);

        let mut task = catalog::lines(&catalog.items[catalog.standing..]);
        task.extend(more_tools.iter().map(|(name, about)| format!("\nuse({name}): {about}")));
        if !named.is_empty() {
            task += &format!(
                "\nFiles: {}",
                named.iter().map(|item| item.id.as_str()).collect::<Vec<_>>().join(", ")
            );
        }
        let task = format!("{task}\nSort: {}", abridged(&request.text));
        let tools: Vec<&str> =
            catalog.tools.iter().chain(&more_tools).map(|(name, _)| name.as_str()).collect();
        let (reply, odds) = self
            .weighing(task.trim_start().into(), &grammar(request, &choices, &tools, target.is_some()))
            .await?;

        let mut route = read(&reply, &choices).ok_or(End::Free(None))?;
        if rank::is_forced(&reply, &odds) && named.is_empty() {
            route = Route { want: Want::Talk, items: Vec::new(), others: Vec::new(), then: Then::Answer };
        }
        if let Some(path) = target {
            route.then = Then::Save(Some(path));
        }
        // Of a request in several parts, the model tends to plan only the first.
        if route.items.iter().all(|item| !item.is_table())
            && (matches!(route.want, Want::Summary) || !route.items.is_empty() && !named.is_empty())
        {
            let is_pointed_to =
                |item: &&&Item| item.is_table() && item.weight(&request.weights) >= 3.0 * LIKELY;
            route.items.extend(choices.iter().find(is_pointed_to));
        }
        if named.is_empty() {
            if matches!(route.want, Want::Facts) {
                self.weigh_translation(catalog, request).await?;
            }
            rank::weigh(&mut route, &choices, request, &odds);
        }
        Ok(route)
    }

    /// Where most files are in the other language, the request's own words point to none of them.
    async fn weigh_translation(&self, catalog: &Catalog, request: &mut Request) -> Step<()> {
        let languages = catalog.choices().map(|item| mentions::language(&item.line()));
        let foreign: Vec<Language> = languages.filter(|language| *language != self.language).collect();
        if foreign.len() * 2 <= catalog.choices().count()
            || request.weights.values().any(|weight| *weight >= 2.0 * LIKELY)
        {
            return Ok(());
        }
        let (core, translated) = (&self.run.core, self.keywords(request, foreign[0]).await?);
        let reach = core.reach(Some(&self.run.turn.session_id)).await?;
        for (path, weight) in catalog.weigh(core, &reach, &translated.to_lowercase()).await? {
            *request.weights.entry(path).or_default() += weight;
        }
        request.translated = Some(translated);
        Ok(())
    }

    /// A name that no file has is one to create, or else a mistake.
    async fn target(&self, request: &Request) -> Step<Option<String>> {
        let mut target = None;
        for name in &request.missing {
            let is_writable = WRITABLE.iter().any(|kind| name.to_lowercase().ends_with(&format!(".{kind}")));
            let task = format!(
                "Request: {}\nDoes it ask to read {name}, or to write {name}?",
                abridged(&request.text)
            );
            let before = request.text.split(name.as_str()).next().unwrap_or_default();
            let is_to_write = WRITES.is_match(before) && !READS.is_match(before);
            if !is_writable || !is_to_write && self.choose(task, &["read", "write"]).await? == 0 {
                return Err(self.say(text!(
                    "I could not find {name}. Check the name, or attach the file.",
                    "没有找到 {name}。请检查文件名，或添加该文件。"
                )));
            }
            // Several files to create take a plan of the model's own.
            if target.replace(name.clone()).is_some() {
                return Err(End::Free(None));
            }
        }
        Ok(target)
    }

    /// Of the tools that are too many to list, those that share most words with the request.
    fn more_tools(&self, catalog: &Catalog, request: &Request) -> Vec<(String, String)> {
        let unlisted = self.toolbox.specs().into_iter().filter(|spec| {
            let is_added =
                self.toolbox.find(&spec.name).is_some_and(|tool| tool.provider != Provider::BuiltIn);
            is_added && catalog.tools.iter().all(|(name, _)| *name != spec.name)
        });
        let terms = words::telling(&request.text);
        let mut tools: Vec<_> = unlisted
            .map(|spec| (words::found_in(&terms, &format!("{} {}", spec.name, spec.description)).len(), spec))
            .filter(|(shared, _)| *shared > 0)
            .collect();
        tools.sort_by_key(|(shared, _)| std::cmp::Reverse(*shared));
        tools.into_iter().take(5).map(|(_, spec)| (spec.name, catalog::briefly(&spec.description))).collect()
    }
}

fn grammar(request: &Request, choices: &[&Item], tools: &[&str], has_target: bool) -> String {
    let file = any_of(choices.iter().map(|item| &item.id));
    let mut sources: Vec<String> = Vec::new();
    sources.extend(
        (!choices.is_empty()).then(|| format!(r"(ask|summarise)\({file}\)( and (ask|summarise)\({file}\))?")),
    );
    sources.extend((request.named.is_empty() && has_figures(&request.rest)).then(|| "math".into()));
    let mut endings = vec!["email".to_owned(), "save".into()];
    endings.extend((!choices.is_empty() && !has_target).then(|| format!(r"edit\({file}\)")));
    let (sources, endings) = (sources.join("|"), endings.join("|"));

    let mut ways = Vec::new();
    ways.extend((!sources.is_empty()).then(|| match has_target {
        true => format!("({sources})"),
        false => format!("({sources})(, then ({endings}))?"),
    }));
    ways.extend((!has_target || request.named.is_empty()).then_some(endings));
    ways.extend(request.named.is_empty().then(|| "reply".into()));
    ways.extend((request.named.is_empty() && !has_target).then(|| r"find\([^\x22\\()\x0A]{1,60}\)".into()));
    ways.extend((!has_target && !tools.is_empty()).then(|| format!(r"use\({}\)", any_of(tools))));
    ways.join("|")
}

fn has_figures(text: &str) -> bool {
    !figures::of(text).is_empty() || text.contains(['十', '百', '千', '万'])
}

fn read<'a>(reply: &str, choices: &[&'a Item]) -> Option<Route<'a>> {
    let reply = &*reply.replace('(', " ").replace(')', "");
    let item = |id: &str| choices.iter().copied().find(|item| item.id == id);
    let ending = |words: &str| match words.split_once(' ') {
        None if words == "email" => Some(Then::Email),
        None if words == "save" => Some(Then::Save(None)),
        Some(("edit", id)) => Some(Then::Edit(item(id)?.file.clone())),
        _ => None,
    };
    if let Some(then) = ending(reply) {
        return Some(Route { others: Vec::new(), want: Want::Talk, items: Vec::new(), then });
    }
    let (start, then) = match reply.split_once(", then ") {
        Some((start, end)) => (start, ending(end)?),
        None => (reply, Then::Answer),
    };
    let want = match start.split_once(' ').unwrap_or((start, "")) {
        ("reply", "") => Want::Talk,
        ("math", "") => Want::Arithmetic,
        ("find", words) if !words.is_empty() && item(words).is_none() => Want::Files(words.into()),
        ("use", name) if !name.is_empty() => Want::Tool(name.into()),
        _ => {
            let mut items: Vec<&Item> =
                start.split(" and ").map(|step| item(step.split_once(' ')?.1)).collect::<Option<_>>()?;
            items.dedup_by_key(|item| item.id.clone());
            let want = if start.contains("summarise ") { Want::Summary } else { Want::Facts };
            return Some(Route { others: Vec::new(), want, items, then });
        }
    };
    Some(Route { others: Vec::new(), want, items: Vec::new(), then })
}

/// What to do with a long text is said at its start or at its end.
fn abridged(text: &str) -> String {
    let start = tokens::prefix(text, 120);
    let end = &text[text.ceil_char_boundary(text.len().saturating_sub(240)).max(start.len())..];
    if start.len() + end.len() == text.len() { text.into() } else { format!("{start} … {end}") }
}
