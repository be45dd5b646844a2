//! A turn with a skill: telling which one the user wants, and taking it up.

use std::sync::Arc;

use deskhand_protocol::{Event, Fault, Language, Message, Offer, Role, SkillUse, text};

use super::turn::Run;
use crate::mentions::{self, files, words};
use crate::reach::Place;
use crate::skills::{Current, Guide, starting};
use crate::{Result, disk, tokens};

/// More than this is a text to work on, and no longer only says what to do.
const WISH_TOKENS: usize = 60;
const FILES_KNOWN: usize = 20_000;

/// A request for a skill.
#[derive(Clone)]
pub struct Wish {
    /// Without the slash and the name.
    pub text: String,
    /// The part that says what to do, and the text that it brings to work on.
    pub about: String,
    pub own: String,
    pub attachments: Vec<String>,
    pub language: Language,
    /// The skill was started by its slash, so the request need not say what to do.
    pub is_picked: bool,
}

pub enum Choice {
    Nothing,
    Start(Arc<Guide>, Wish),
    /// The answer, which asks.
    Unclear(String),
}

impl Wish {
    pub fn new(text: &str, attachments: Vec<String>, usual: Language) -> Self {
        let text = text.trim();
        let breaks = ["\n", "：", ": "].into_iter().filter_map(|mark| Some((text.find(mark)?, mark.len())));
        let (about, own) = match breaks.min() {
            Some((end, mark)) if is_short(&text[..end]) => (&text[..end], text[end + mark..].trim()),
            _ if is_short(text) => (text, ""),
            _ => ("", text),
        };
        // A file's name says nothing of the user's language.
        let said = files::of(text, &[]).rest;
        let language = if said.contains(char::is_alphabetic) { mentions::language(&said) } else { usual };
        Self {
            text: text.into(),
            about: about.into(),
            own: own.into(),
            attachments,
            language,
            is_picked: false,
        }
    }

    /// The same request with one more file named.
    pub fn with_file(&self, guide: &Guide, file: &str) -> String {
        let parts = [&format!("/{}", guide.name), &self.about, &format!("\"{file}\"")];
        let line = parts
            .map(String::as_str)
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(" ");
        format!("{line}\n{}", self.own).trim_end().into()
    }
}

fn is_short(text: &str) -> bool {
    tokens::estimate(text) <= WISH_TOKENS
}

impl Run {
    pub(super) async fn choose_skill(&mut self, skills: &Current, message: &Message) -> Result<Choice> {
        let usual = self.core.settings.language();
        let before = self.core.store.turn_before(&self.turn).await?;
        let (earlier_turn, open) =
            before.map(|turn| (turn.id, turn.skill.unwrap_or_default())).unwrap_or_default();
        let (mut text, mut attachments) = (message.content.as_str(), message.attachments.clone());
        let mut earlier_attachments = Vec::new();
        if open.waiting.is_some() {
            let chat = self.core.store.history(&self.turn.session_id).await?;
            let asked =
                chat.messages.into_iter().filter(|one| one.turn_id == earlier_turn && one.role == Role::User);
            earlier_attachments = asked.flat_map(|one| one.attachments).collect();
        }
        if let Some(offer) = picked(&open.offers, text) {
            text = &offer.request;
            attachments.splice(..0, std::mem::take(&mut earlier_attachments));
        }
        if let Some((guide, rest)) =
            starting::slash(text).and_then(|(name, rest)| Some((skills.named(name)?, rest)))
        {
            return Ok(Choice::Start(
                guide?,
                Wish { is_picked: true, ..Wish::new(rest, attachments, usual) },
            ));
        }

        let mut wish = Wish::new(text, attachments, usual);
        let mut started = self.started(skills, &wish.about).await?;
        // What to do with a pasted text may also be said after it.
        if let Some((own, last)) =
            text.trim().rsplit_once('\n').filter(|(_, last)| started.is_empty() && is_short(last))
        {
            started = self.started(skills, last).await?;
            if !started.is_empty() {
                (wish.about, wish.own) = (last.into(), own.into());
            }
        }
        match &started[..] {
            [] => {}
            [only] => return Ok(Choice::Start(only.clone(), wish)),
            several => return self.ask_which(several, &wish).await.map(Choice::Unclear),
        }

        let Some((Ok(guide), waiting)) = open.name.and_then(|name| skills.named(&name)).zip(open.waiting)
        else {
            return Ok(Choice::Nothing);
        };
        let names_a_file =
            !wish.attachments.is_empty() || (is_short(text) && !files::of(text, &[]).missing.is_empty());
        let takes_words = guide.routine.as_ref().is_none_or(|routine| routine.takes_text());
        if !names_a_file && (!takes_words || (is_short(text) && is_question(text))) {
            return Ok(Choice::Nothing);
        }
        earlier_attachments.extend(wish.attachments);
        let gap = if names_a_file { " " } else { "\n" };
        let mut wish = Wish::new(&format!("{waiting}{gap}{text}"), earlier_attachments, usual);
        if !names_a_file {
            (wish.about, wish.own) = (waiting, text.into());
        }
        Ok(Choice::Start(guide, wish))
    }

    /// A trigger in a file's name starts nothing.
    async fn started(&self, skills: &Current, about: &str) -> Result<Vec<Arc<Guide>>> {
        let known =
            if files::of(about, &[]).missing.is_empty() { Vec::new() } else { self.known_files().await? };
        Ok(starting::started(skills.guides(), &files::of(about, &known).outline))
    }

    pub(super) async fn known_files(&self) -> Result<Vec<Place>> {
        let reach = self.core.reach(Some(&self.turn.session_id)).await?;
        let is_document = |file: &Place| deskhand_documents::kind::is_document_name(&file.shown);
        disk::blocking(move || Ok(reach.files().filter(is_document).take(FILES_KNOWN).collect())).await
    }

    async fn ask_which(&mut self, guides: &[Arc<Guide>], wish: &Wish) -> Result<String> {
        let offer = |guide: &Arc<Guide>| Offer {
            label: guide.title.clone(),
            request: format!("/{} {}", guide.name, wish.text),
        };
        let offers: Vec<Offer> = guides.iter().map(offer).collect();
        let question =
            text!("Several skills fit. Which one do you mean?", "有几个技能都符合。你要用哪一个？");
        let answer = with_offers(question.get(wish.language), &offers, wish.language);
        self.note_skill(SkillUse { waiting: Some(wish.text.clone()), offers, ..SkillUse::default() }).await?;
        Ok(answer)
    }

    /// Shows the skill in the chat, and stops before anything is done if a tool that it needs is not there.
    pub(super) async fn take_up(&mut self, guide: &Guide, toolbox: &crate::tools::Toolbox) -> Result<()> {
        let (name, title) = (Some(guide.name.clone()), Some(guide.title.clone()));
        self.note_skill(SkillUse { name, title, is_routine: guide.routine.is_some(), ..SkillUse::default() })
            .await?;
        match toolbox.lacking(guide.tools.as_deref().unwrap_or_default()) {
            lacking if lacking.is_empty() => Ok(()),
            lacking => Err(Fault::skill_lacks_tools(&guide.name, lacking.join(", "))),
        }
    }

    /// The user's next message may then go on with the turn's skill.
    pub(super) fn wait_for_more(&mut self, request: &str, offers: Vec<Offer>) {
        if let Some(skill) = &mut self.turn.skill {
            (skill.waiting, skill.offers) = (Some(request.into()), offers);
        }
    }

    async fn note_skill(&mut self, skill: SkillUse) -> Result<()> {
        self.turn.skill = Some(skill);
        self.core.store.save_skill_use(&self.turn).await?;
        self.core.events.emit(Event::TurnChanged { turn: self.turn.clone() });
        Ok(())
    }
}

pub fn with_offers(question: &str, offers: &[Offer], language: Language) -> String {
    let list =
        offers.iter().zip(1..).map(|(offer, number)| format!("\n{number}. {}", offer.label.get(language)));
    format!("{question}\n{}", list.collect::<String>()).trim_end().into()
}

pub fn is_question(text: &str) -> bool {
    text.trim_end().lines().last().is_some_and(|line| line.contains(['?', '？']))
}

/// By its number, or by words that only its label has.
fn picked<'a>(offers: &'a [Offer], reply: &str) -> Option<&'a Offer> {
    if let Ok(number) = reply.trim().trim_end_matches(['.', '。']).parse::<usize>() {
        return offers.get(number.checked_sub(1)?);
    }
    let terms = words::telling(reply);
    let has_all = |label: &String| !terms.is_empty() && words::found_in(&terms, label).len() == terms.len();
    let mut fitting = offers.iter().filter(|offer| has_all(&offer.label.en) || has_all(&offer.label.zh));
    fitting.next().filter(|_| fitting.next().is_none())
}
