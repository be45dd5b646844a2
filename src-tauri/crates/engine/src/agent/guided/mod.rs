//! Guides a small model through a request. Code finds the files, values and dates, runs the tools and
//! words the figures; the model makes a few short choices, each under a schema and each checked.
//!
//! What this cannot do goes on to the free steps of the same turn, with the calls made so far.

mod arithmetic;
mod asking;
mod catalog;
mod document;
mod editing;
mod follow_up;
mod kind;
mod opening;
mod plan;
mod rank;
mod route;
mod sections;
mod table;
mod talk;
mod versions;
mod workers;
mod writing;

use std::sync::Arc;

use deskhand_protocol::{Chat, Fault, Language, Message, Text, text};
pub use opening::{opening, put, put_in_words};

use self::catalog::{Catalog, Item};
use self::follow_up::Request;
use self::route::{Route, Then, Want};
use super::reply::Written;
use super::turn::Run;
use crate::mentions::{self, figures, periods};
use crate::model::{ChatModel, Entry, Prompt};
use crate::skills;
use crate::tools::Toolbox;

pub struct Guide<'a> {
    run: &'a mut Run,
    toolbox: &'a Toolbox,
    /// Those that the model may choose.
    skills: &'a [Arc<skills::Guide>],
    model: ChatModel,
    /// What every prompt starts with, so that the server reads it only once.
    opening: Prompt,
    language: Language,
    /// It is shown with the first call.
    plan: Option<String>,
}

/// How the guided part of a turn ends.
pub enum End {
    Answer(String),
    /// The model's own words, which the user has watched being written.
    Reply(Box<Written>),
    /// The model is to go on by itself, perhaps with this tool or skill.
    Free(Option<String>),
    Failed(Fault),
}

/// The error side ends the guiding early, which need not be a failure.
type Step<T> = Result<T, End>;

/// What one source gave.
struct Finding {
    text: String,
    /// What to save, where that is more than to say.
    whole: Option<String>,
    /// Set when it is a single amount.
    figure: Option<f64>,
    /// What a text that passes it on must not leave out.
    essentials: Vec<String>,
}

impl From<Fault> for End {
    fn from(fault: Fault) -> Self {
        Self::Failed(fault)
    }
}

pub async fn guide(
    run: &mut Run,
    toolbox: &Toolbox,
    skills: &[Arc<skills::Guide>],
    model: ChatModel,
    message: &Message,
    chat: &Chat,
) -> End {
    let work = async {
        let core = run.core.clone();
        let (mut opening, catalog) = run.asking().unless_stopped(opening(&core, toolbox, &model)).await?;
        // The stored briefing tells of attachments too. This one has only the caller's instructions.
        if !message.briefing.is_empty() {
            opening = put(&opening, vec![Entry::User(message.briefing.trim().into())]);
        }
        let mut guide = Guide {
            run,
            toolbox,
            skills,
            model,
            opening,
            language: mentions::language(&message.content),
            plan: None,
        };
        guide.answer(catalog, message, chat).await
    };
    work.await.map_or_else(|end| end, End::Answer)
}

impl Guide<'_> {
    async fn answer(&mut self, mut catalog: Catalog, message: &Message, chat: &Chat) -> Step<String> {
        let mut request = self.understand(&mut catalog, message, chat).await?;
        if let Some(answer) = self.hand_over(&catalog, &request, message).await? {
            return Ok(answer);
        }
        let route = self.route(&catalog, &mut request).await?;
        self.plan = plan::shown(&route, &catalog, &request).map(|plan| self.worded(plan));
        let Route { want, summaries, items, others, then } = route;
        let (mut summed_up, mut findings) = (Vec::new(), Vec::new());
        for item in &summaries {
            summed_up.push(self.sum_up(&catalog, &request, item).await?);
        }
        match &want {
            Want::Talk if matches!(then, Then::Answer) => {
                // A model that cites a file which it has not read has made up what is in it.
                let end = self.talk(chat).await;
                let End::Reply(written) = &end else { return Err(end) };
                let is_cited = |item: &&Item| {
                    written.content.contains(&format!("\"{}\" file", item.id))
                        || (item.id.contains('_') && written.content.contains(&item.id))
                };
                let cited = catalog.choices().find(is_cited).ok_or(end)?;
                findings.extend(self.gather(&catalog, &request, &[cited]).await?);
                if findings.is_empty() {
                    return Ok(self.not_found(&[cited]));
                }
            }
            Want::Talk => {}
            Want::Tool(name) => return Err(End::Free(Some(name.clone()))),
            Want::Files(words) => findings.push(self.files_with(words).await?),
            Want::Arithmetic => findings.extend(self.calculate(&request.text, "").await?),
            Want::Facts | Want::FactsOrTalk => {
                findings.extend(self.gather(&catalog, &request, &items).await?)
            }
        }
        let is_summed_up = |item: &&Item| summaries.iter().any(|summary| summary.id == item.id);
        if findings.is_empty() && matches!(want, Want::Facts) && !items.iter().all(is_summed_up) {
            findings.extend(self.look_further(&catalog, &request, &items, &others, &then).await?);
            // A draft without the part that is missing would look complete.
            if findings.is_empty() && !summed_up.is_empty() {
                let said: String = summed_up.iter().flat_map(|summary| [&summary.text, "\n\n"]).collect();
                return Ok(said + &self.not_found(&items));
            }
        }
        findings.splice(..0, summed_up);
        let is_unanswered =
            findings.is_empty() && matches!((&want, &then), (Want::Facts | Want::FactsOrTalk, Then::Answer));
        if let Some(tool) = self.tool_for(&request).filter(|_| is_unanswered && request.named.is_empty()) {
            return Err(End::Free(Some(tool)));
        }
        match (&findings[..], &want) {
            ([], Want::FactsOrTalk) if matches!(then, Then::Answer) => return Err(self.talk(chat).await),
            ([], Want::Facts) if matches!(then, Then::Answer) || !request.has_quotation() => {
                return Ok(self.not_found(&items));
            }
            ([Finding { figure: Some(one), .. }, Finding { figure: Some(other), .. }], _) => {
                findings.push(self.difference(*one, *other).await?);
            }
            _ => {}
        }
        let receipt = match then {
            Then::Answer => None,
            Then::Save(path) => Some(self.save(&request, &findings, path).await?),
            Then::Email => Some(self.email(&request, &findings).await?),
            Then::Edit(file) => Some(self.edit(&request, &findings, &file).await?),
        };
        Ok(findings.into_iter().map(|finding| finding.text).chain(receipt).collect::<Vec<_>>().join("\n\n"))
    }

    /// To "sum up" a table is mostly to ask for a figure.
    async fn sum_up(&mut self, catalog: &Catalog, request: &Request, item: &Item) -> Step<Finding> {
        if item.is_table()
            && let Some(finding) = self.query(catalog, request, &[item]).await?.pop()
        {
            return Ok(finding);
        }
        self.summarise(catalog.in_force(item, &request.text)).await
    }

    async fn gather(&mut self, catalog: &Catalog, request: &Request, items: &[&Item]) -> Step<Vec<Finding>> {
        let (tables, documents): (Vec<&Item>, Vec<&Item>) = items.iter().partition(|item| item.is_table());
        let mut findings = Vec::new();
        for item in documents {
            findings.extend(self.consult(catalog.in_force(item, &request.text), request).await?);
        }
        findings.extend(self.query(catalog, request, &tables).await?);
        Ok(findings)
    }

    /// After the files that the model chose gave nothing.
    async fn look_further(
        &mut self,
        catalog: &Catalog,
        request: &Request,
        tried: &[&Item],
        others: &[&Item],
        then: &Then,
    ) -> Step<Option<Finding>> {
        // A request to write from a document need not ask it any question.
        if let ([only], [_]) = (tried, &request.named[..])
            && !only.is_table()
            && !matches!(then, Then::Answer)
        {
            return Ok(Some(Finding { essentials: Vec::new(), ..self.summarise(only).await? }));
        }
        let has_figures = request.named.is_empty()
            && tried.iter().all(|item| item.is_table())
            && figures::of(&periods::without(&request.rest)).len() >= 2;
        if has_figures && others.iter().all(|item| item.is_table()) {
            return self.calculate(&request.text, "").await;
        }
        let mut tried: Vec<&Item> = tried.iter().map(|item| catalog.in_force(item, &request.text)).collect();
        for item in others.iter().map(|item| catalog.in_force(item, &request.text)) {
            if tried.iter().all(|old| old.id != item.id) {
                if let Some(finding) = self.gather(catalog, request, &[item]).await?.pop() {
                    return Ok(Some(finding));
                }
                tried.push(item);
            }
        }
        if request.named.is_empty() {
            self.search_everywhere(catalog, request, &tried).await
        } else {
            Ok(None)
        }
    }

    fn not_found(&self, tried: &[&Item]) -> String {
        let files = tried.iter().map(|item| item.file.shown.as_str()).collect::<Vec<_>>().join(", ");
        self.worded(text!(
            "I could not find this in {files}. If it is in another file, name or attach that one.",
            "我在 {files} 中没有找到相关内容。如果它在别的文件里，请告诉我文件名或添加该文件。"
        ))
    }

    fn say(&self, answer: Text) -> End {
        End::Answer(self.worded(answer))
    }

    fn worded(&self, text: Text) -> String {
        text.get(self.language).into()
    }
}
