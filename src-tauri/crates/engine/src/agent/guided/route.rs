//! Asks what kind of work a request is, and then on which files. What code already knows narrows
//! each choice.

use deskhand_protocol::{Provider, text};

use super::catalog::{self, Catalog, Item, LIKELY};
use super::follow_up::Request;
use super::kind::{self, Ending, Kind, Source};
use super::rank::Ranking;
use super::{End, Guide, Step};
use crate::mentions::{self, asks_for_prose, files, words};
use crate::reach::Place;
use crate::tools::Tool;
use crate::{calls, tokens};

const SURE_OF_SKILL: f64 = 0.7;
const WRITABLE: [&str; 8] = ["txt", "md", "csv", "tsv", "json", "eml", "docx", "xlsx"];

pub struct Route<'a> {
    pub want: Want,
    /// Documents or tables to sum up.
    pub summaries: Vec<&'a Item>,
    /// Those to get the answer from.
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

impl Route<'_> {
    fn of(want: Want) -> Self {
        Self { want, summaries: Vec::new(), items: Vec::new(), others: Vec::new(), then: Then::Answer }
    }
}

impl Guide<'_> {
    pub(super) async fn route<'a>(&self, catalog: &'a Catalog, request: &mut Request) -> Step<Route<'a>> {
        if let Some(item) = catalog.choices().find(|item| request.continues.as_ref() == Some(&item.id)) {
            return Ok(Route { items: vec![item], ..Route::of(Want::Facts) });
        }
        if !request.namesakes.is_empty() {
            let paths =
                request.namesakes.iter().map(|file| file.shown.as_str()).collect::<Vec<_>>().join(", ");
            return Err(self
                .say(text!("Which file do you mean? There are: {paths}", "你指的是哪个文件？有：{paths}")));
        }
        let target = self.target(request).await?;
        let named: Vec<&Item> = request.named.iter().flat_map(|file| catalog.of(file)).collect();
        let choices = if named.is_empty() { catalog.choices().collect() } else { named };
        let more_tools = self.more_tools(catalog, request);

        // Every question starts with this, so that the server reads the request once.
        let mut heard = catalog::lines(&catalog.items[catalog.standing..]);
        heard.extend(more_tools.iter().map(|(name, about)| format!("\nuse {name}: {about}")));
        let heard = format!("{heard}\nRequest: {}\n", abridged(&request.text)).trim_start().to_owned();

        if let Some(skill) = self.skill_meant(&heard).await? {
            return Ok(Route::of(Want::Tool(skill)));
        }
        let tools: Vec<&str> =
            catalog.tools.iter().chain(&more_tools).map(|(name, _)| name.as_str()).collect();
        let grammar = kind::grammar(request, !choices.is_empty(), &tools, target.is_some());
        let Kind { source, ending } = match kind::plain(request) {
            Some(kind) => kind,
            None => {
                let (reply, odds) = self.weighing(format!("{heard}Sort:"), &grammar).await?;
                kind::read(&reply, &odds, request).ok_or(End::Free(None))?
            }
        };

        let is_to_mail =
            !mentions::addresses(&request.latest).is_empty() && kind::asks_for_email(&request.latest);
        let ending = ending.or(is_to_mail.then_some(Ending::Email));
        // The model sorts any question as one for the files, even when only a tool can answer it.
        let is_a_question = matches!(source, Source::Nothing | Source::Files { summaries: 0, .. })
            && ending.is_none()
            && target.is_none();
        let is_likely = |item: &&Item| source != Source::Nothing && item.weight(&request.weights) >= LIKELY;
        let has_a_file = !request.named.is_empty() || choices.iter().any(is_likely);
        if let Some(tool) = self.tool_for(request).filter(|_| is_a_question && !has_a_file) {
            return Ok(Route::of(Want::Tool(tool)));
        }

        let mut route = match source {
            Source::Files { summaries, questions } => {
                self.choose_files(&heard, &choices, summaries, questions, request).await?
            }
            Source::OwnText => Route::of(Want::Talk),
            Source::Arithmetic => Route::of(Want::Arithmetic),
            Source::Search => Route::of(Want::Files(kind::sought(&request.rest))),
            Source::Tool(name) => Route::of(Want::Tool(name)),
            Source::Nothing => {
                let is_saved = target.is_some() || ending == Some(Ending::Save);
                let may_need = |item: &&Item| match is_saved {
                    true => item.is_table() && !asks_for_prose(&request.rest),
                    false => ending.is_none(),
                };
                match Ranking::new(&choices, &[], request).pointed_to().filter(may_need) {
                    Some(item) => Route { items: vec![item], ..Route::of(Want::FactsOrTalk) },
                    None => Route::of(Want::Talk),
                }
            }
        };
        route.then = match (target, ending) {
            (Some(path), _) => Then::Save(Some(path)),
            (None, None) => Then::Answer,
            (None, Some(Ending::Save)) => Then::Save(None),
            (None, Some(Ending::Email)) => Then::Email,
            (None, Some(Ending::Edit)) => {
                let editable: Vec<&Item> =
                    choices.iter().copied().filter(|item| item.file.extension() != "pdf").collect();
                let ranking = self.rank(&heard, "Which file is to be changed?", &editable, request).await?;
                Then::Edit(ranking.best().ok_or(End::Free(None))?.file.clone())
            }
        };
        Ok(route)
    }

    /// Among the kinds of work, the model would overlook a skill, so this is asked apart. Offered only
    /// the skills and "none", it takes one for any request on their subject.
    async fn skill_meant(&self, heard: &str) -> Step<Option<String>> {
        if self.skills.is_empty() {
            return Ok(None);
        }
        let jobs = self.skills.iter().map(|skill| tokens::prefix(&skill.description.en, 50));
        let wishes = ["the answer to a question, or a calculation"]
            .into_iter()
            .chain(jobs)
            .chain(["something else written or done"]);
        let (letters, lines): (Vec<String>, String) = ('A'..)
            .zip(wishes)
            .map(|(letter, wish)| (letter.to_string(), format!("\n{letter}: {wish}")))
            .unzip();
        let letters: Vec<&str> = letters.iter().map(String::as_str).collect();
        let chances = self.chances(format!("{heard}What does the user want?{lines}"), &letters).await?;
        let mut weighed = self.skills.iter().zip(&chances[1..]);
        Ok(weighed.find(|(_, chance)| **chance > SURE_OF_SKILL).map(|(skill, _)| skill.name.clone()))
    }

    /// The counts are those of the model's plan.
    async fn choose_files<'a>(
        &self,
        heard: &str,
        choices: &[&'a Item],
        summaries: usize,
        questions: usize,
        request: &mut Request,
    ) -> Step<Route<'a>> {
        const ANSWERS: &str = "Which file has the answer?";
        let (mut route, mut left) = (Route::of(Want::Facts), choices.to_vec());
        if summaries > 0 {
            let documents: Vec<&Item> = choices.iter().copied().filter(|item| !item.is_table()).collect();
            let is_meant = |document: &&Item| {
                questions > 0 || !request.named.is_empty() || document.weight(&request.weights) >= LIKELY
            };
            let among = if documents.iter().any(is_meant) { &documents } else { choices };
            let ranking = self.rank(heard, "Which file is to be summarised?", among, request).await?;
            route.summaries = ranking
                .items()
                .take(if request.named.is_empty() || questions > 0 { summaries } else { 2 })
                .collect();
            left.retain(|item| route.summaries.iter().all(|chosen| chosen.file.real != item.file.real));
        }
        if questions > 0 {
            let among = if left.is_empty() { choices } else { &left };
            let ranking = self.rank(heard, ANSWERS, among, request).await?;
            route.items.extend(ranking.best().into_iter().chain(ranking.second(questions > 1, request)));
            // Beside a summary, the model plans a question whether or not there is one.
            route.items.retain(|item| {
                summaries == 0 || !request.named.is_empty() || item.weight(&request.weights) >= LIKELY
            });
            route.others = ranking.worth_a_try(&route.items);
            request.favourite = ranking.favourite().map(|item| item.id.clone());
        }
        // Of a request in several parts, the model tends to plan only the first.
        let has_table = route.summaries.iter().chain(&route.items).any(|item| item.is_table());
        if !has_table && (summaries > 0 || !request.named.is_empty()) {
            route.items.extend(Ranking::new(&left, &[], request).table_named());
        }
        Ok(route)
    }

    async fn rank<'a>(
        &self,
        heard: &str,
        question: &str,
        items: &[&'a Item],
        request: &Request,
    ) -> Step<Ranking<'a>> {
        let ids: Vec<&str> = items.iter().map(|item| item.id.as_str()).collect();
        Ok(Ranking::new(items, &self.chances(format!("{heard}{question}"), &ids).await?, request))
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
            // This spares the model a question that it often gets wrong.
            let is_to_write = files::is_to_write(&request.text, name);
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

    /// The company's tool that the request names, or whose name and first words have most of the request's, and at least a third.
    pub(super) fn tool_for(&self, request: &Request) -> Option<String> {
        let terms = words::telling(&request.rest);
        let added = self
            .toolbox
            .enabled()
            .filter(|tool| matches!(tool.provider, Provider::Skill { .. } | Provider::Mcp { .. }));
        let shared = |tool: &Tool| {
            words::found_in(&terms, &format!("{} {}", tool.name, catalog::briefly(&tool.description))).len()
        };
        let added: Vec<_> = added.collect();
        let is_named = |name: &str| calls::names(&request.text, name.rsplit("__").next().unwrap_or(name));
        if let Some(named) = added.iter().find(|tool| is_named(&tool.name)) {
            return Some(named.name.clone());
        }
        let best = added.into_iter().max_by_key(|tool| shared(tool))?;
        (shared(best) * 3 >= terms.len().max(1)).then(|| best.name.clone())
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

/// What to do with a long text is said at its start or at its end.
fn abridged(text: &str) -> String {
    let start = tokens::prefix(text, 120);
    let end = &text[text.ceil_char_boundary(text.len().saturating_sub(240)).max(start.len())..];
    if start.len() + end.len() == text.len() { text.into() } else { format!("{start} … {end}") }
}
