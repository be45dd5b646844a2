//! Makes a request that stands by itself out of the user's message and the chat before it, and finds
//! what it mentions.

use std::sync::LazyLock;

use deskhand_protocol::{Chat, Message, Role};
use regex::Regex;

use super::catalog::{Catalog, Item, LIKELY, PATIENCE, Weights};
use super::table::carried;
use super::{Guide, Step};
use crate::mentions::{figures, files, pattern, words};
use crate::reach::{Place, Reach};
use crate::{search, tokens};

/// A longer message brings its own text to work on, and does not lean on the chat.
const SHORT_TOKENS: usize = 100;
const EXCHANGES: usize = 3;
/// Files beyond the standing ones that a request may bring in.
const MORE_FILES: usize = 4;

pub struct Request {
    pub text: String,
    /// Without the names of files.
    pub rest: String,
    /// The user's own last words, without the names of files. They outrank the earlier ones.
    pub latest: String,
    /// The last answer, when the request has a word such as "them" for something in it.
    pub pointed_at: String,
    /// The files that it names or attaches.
    pub named: Vec<Place>,
    /// Names that fit several files.
    pub namesakes: Vec<Place>,
    pub missing: Vec<String>,
    pub weights: Weights,
    /// The file that the model was sure of, whatever the words point to.
    pub favourite: Option<String>,
    /// The table, when this only changes a value or a period in the query before it.
    pub continues: Option<String>,
    /// The answers that went before, the oldest first.
    pub earlier: Vec<String>,
}

impl Request {
    /// Then it may bring its own text to be written.
    pub fn has_quotation(&self) -> bool {
        self.text.contains(['"', '“', '「']) || self.text.contains(" '")
    }
}

impl Guide<'_> {
    pub(super) async fn understand(
        &mut self,
        catalog: &mut Catalog,
        message: &Message,
        chat: &Chat,
    ) -> Step<Request> {
        let core = self.run.core.clone();
        let reach = core.reach(Some(&message.session_id)).await?;
        let attached = |message: &Message| -> Vec<Place> {
            message.attachments.iter().filter_map(|path| reach.resolve(path).ok()).collect()
        };
        let in_chat: Vec<Place> =
            chat.messages.iter().rev().flat_map(attached).take(2 * MORE_FILES).collect();
        let new: Vec<Place> = in_chat
            .iter()
            .filter(|file| catalog.files.iter().all(|known| known.real != file.real))
            .cloned()
            .collect();
        catalog.files.extend(new);
        if !in_chat.is_empty() {
            self.run.asking().unless_stopped(search::catch_up(&core, &reach, PATIENCE, |_, _| {})).await?;
        }

        let before = exchanges(chat, message);
        let own = files::of(&message.content, &catalog.files);
        let carried = self.carry(catalog, &reach, message, chat).await?;
        let (asked, answered) = before.last().cloned().unwrap_or_default();
        let lean = if message.attachments.is_empty() {
            lean(&message.content, &asked, &answered)
        } else {
            Lean::Not
        };
        let mut text = figures::without_commas(&match (&carried, &lean) {
            (Some((_, text)), _) => text.clone(),
            (None, Lean::Question) => format!("{} {}", tokens::prefix(&asked, SHORT_TOKENS), message.content),
            (None, Lean::Answer | Lean::Not) => message.content.clone(),
        });
        let restated = files::of(&text, &catalog.files);
        let mut pointed_at = String::new();
        if carried.is_none() && matches!(lean, Lean::Answer) {
            pointed_at = tokens::prefix(&answered, SHORT_TOKENS).replace('\n', " ");
            text += &format!(" (after: {})", tokens::prefix(&asked, SHORT_TOKENS / 2));
        }
        let existing = if own.existing.is_empty() { restated.existing } else { own.existing };
        let (sure, namesakes): (Vec<_>, Vec<_>) = existing.into_iter().partition(|files| files.len() == 1);
        let mut named = sure.concat();
        if named.is_empty() {
            named = attached(message);
        }

        let mut weights = catalog.weigh(&core, &reach, &restated.rest).await?;
        let last_used =
            chat.calls.iter().rev().find_map(|call| reach.find(call.arguments["path"].as_str()?).ok());
        let is_follow_up = matches!(lean, Lean::Question);
        for file in in_chat.iter().chain(last_used.iter().filter(|_| is_follow_up)) {
            *weights.entry(file.real.display().to_string()).or_default() += LIKELY;
        }
        let mut pointed: Vec<(&String, f64)> = weights
            .iter()
            .map(|(path, weight)| (path, *weight))
            .filter(|(_, weight)| *weight >= LIKELY / 2.0)
            .collect();
        pointed.sort_by(|one, other| other.1.total_cmp(&one.1).then(one.0.cmp(other.0)));
        let pointed = pointed.into_iter().take(MORE_FILES).map(|(path, _)| reach.place(path.into()));
        let more: Vec<Place> = named.iter().chain(&in_chat).cloned().chain(pointed).collect();
        self.run.asking().unless_stopped(catalog.include(&core, &more)).await?;
        Ok(Request {
            text,
            rest: restated.rest,
            latest: own.rest,
            pointed_at,
            named,
            namesakes: namesakes.concat(),
            missing: own.missing,
            weights,
            favourite: None,
            continues: carried.map(|(id, _)| id),
            earlier: before.into_iter().map(|(_, answer)| answer).collect(),
        })
    }

    /// The table's id and the whole request.
    async fn carry(
        &self,
        catalog: &mut Catalog,
        reach: &Reach,
        message: &Message,
        chat: &Chat,
    ) -> Step<Option<(String, String)>> {
        let asked: Vec<&Message> =
            chat.messages.iter().filter(|message| message.role == Role::User).collect();
        let last_turn = asked.iter().rev().nth(1).map(|last| last.turn_id);
        let query =
            chat.calls.iter().rev().find(|call| call.turn_id == last_turn && call.name == "query_table");
        let argument = |name: &str| query.and_then(|call| call.arguments[name].as_str()).unwrap_or_default();
        let is_short = tokens::estimate(&message.content) <= SHORT_TOKENS / 3;
        let Some(file) = query.filter(|_| is_short).and_then(|_| reach.find(argument("path")).ok()) else {
            return Ok(None);
        };
        catalog.include(&self.run.core, std::slice::from_ref(&file)).await?;
        let has_sheet =
            |item: &&Item| item.shapes().iter().any(|shape| argument("sheet").contains(&shape.name));
        let Some(item) = catalog.of(&file).find(has_sheet) else { return Ok(None) };
        let asked: Vec<&str> = asked.iter().map(|message| message.content.as_str()).collect();
        let text = carried(&self.run.core, catalog, item, &asked[asked.len().saturating_sub(8)..]).await?;
        Ok(text.map(|text| (item.id.clone(), text)))
    }
}

/// What a message needs of the exchange before it.
enum Lean {
    Not,
    /// It only amends the question, or answers one that was asked back.
    Question,
    Answer,
}

/// A small model that is asked to restate a follow-up more often spoils it, so this goes by form.
fn lean(message: &str, asked: &str, answered: &str) -> Lean {
    static AMENDS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^(?:and|but|(?:what|how) about|sorry|no,|i mean|only|just|same|without|excluding)(?-u:\b)|^(?:那|只|不对|不是|还有)|呢[？?]?$",
        )
    });
    let words = words::of(message);
    let length =
        if words.iter().any(|word| words::is_spaceless(word)) { words.len() / 2 } else { words.len() };
    let points = words.iter().any(|word| {
        "that those them they their it its he him his she her there 他 她 它 那 这 该 其"
            .split(' ')
            .any(|one| one == word)
    });
    let was_asked_back =
        answered.lines().next().is_some_and(|line| line.contains(['?', '？'])) && length <= 4;
    match () {
        () if asked.is_empty() || tokens::estimate(message) > SHORT_TOKENS => Lean::Not,
        () if was_asked_back && !words::found_in(&words::telling(message), answered).is_empty() => {
            Lean::Question
        }
        () if AMENDS.is_match(message.trim())
            && length <= 7
            && !(points && length > 3 && message.is_ascii()) =>
        {
            Lean::Question
        }
        () if points => Lean::Answer,
        () => Lean::Not,
    }
}

/// The last few requests, each with its answer.
fn exchanges(chat: &Chat, current: &Message) -> Vec<(String, String)> {
    let mut exchanges: Vec<(String, String)> = Vec::new();
    for message in chat.messages.iter().filter(|message| message.turn_id != current.turn_id) {
        match (message.role, exchanges.last_mut()) {
            (Role::User, _) => exchanges.push((message.content.clone(), String::new())),
            (Role::Assistant, Some((_, answer))) if !message.content.is_empty() => {
                answer.clone_from(&message.content)
            }
            (Role::Assistant, _) => {}
        }
    }
    exchanges.split_off(exchanges.len().saturating_sub(EXCHANGES))
}
