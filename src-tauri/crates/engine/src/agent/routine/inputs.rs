//! Finds what a routine works on: the files that the request names or attaches, or the text that it
//! brings. It never guesses between files; it asks.

use std::collections::HashSet;

use deskhand_protocol::{Fault, Offer, Text, text};
use serde_json::{Value, json};

use super::{Going, Halt, Running};
use crate::agent::skilled::Wish;
use crate::mentions::{files, words};
use crate::reach::Place;
use crate::skills::routine::{Input, Kind};
use crate::tokens;

const OFFERS: usize = 5;
/// A shorter request only says what to do, unless the input is marked as brief.
const LEAST_TEXT_TOKENS: usize = 30;

pub struct Files {
    pub known: Vec<Place>,
    /// In the order of the request, and then the attachments.
    pub named: Vec<Place>,
    /// The files, each with a sheet's name or none, that earlier inputs have taken.
    pub taken: HashSet<(String, String)>,
}

impl Running<'_> {
    pub(super) async fn gather(&mut self) -> Going<()> {
        let (wish, core) = (self.wish, self.run.core.clone());
        let known = if self.routine.inputs.is_empty() { Vec::new() } else { self.run.known_files().await? };
        // After a colon there may be just a file's name.
        let is_only_a_name = !files::of(&wish.own, &known).rest.contains(char::is_alphanumeric);
        let said = if is_only_a_name { &wish.text } else { &wish.about };
        let mentioned = files::of(said, &known);
        let (targets, lost): (Vec<_>, Vec<_>) =
            mentioned.missing.iter().partition(|name| files::is_to_write(said, name));
        self.values.set("save_as", json!(targets.first()));
        if let Some(name) = lost.first().filter(|_| !self.routine.inputs.is_empty()) {
            return Err(Fault::file_missing(name).into());
        }
        let mut named = Vec::new();
        for namesakes in mentioned.existing {
            if namesakes.len() > 1 {
                let offer = |file: &Place| {
                    let request =
                        wish.text.replacen(&deskhand_documents::file_name(&file.real), &file.shown, 1);
                    Offer {
                        label: Text::verbatim(&file.shown),
                        request: format!("/{} {request}", self.guide.name),
                    }
                };
                let question = text!("Which file do you mean?", "你指的是哪个文件？");
                return Err(Halt::Ask(
                    question.get(wish.language).into(),
                    namesakes.iter().map(offer).collect(),
                ));
            }
            named.extend(namesakes);
        }
        let reach = core.reach(Some(&self.run.turn.session_id)).await?;
        for attachment in &wish.attachments {
            let file = reach.resolve(attachment)?;
            named.extend(named.iter().all(|other| other.real != file.real).then_some(file));
        }

        let mut files = Files { known, named, taken: HashSet::new() };
        for input in &self.routine.inputs {
            match input.kind {
                Kind::Table => self.table(input, &mut files).await?,
                Kind::Document => {
                    let file =
                        files.free().next().cloned().ok_or_else(|| self.ask(input, files.documents()))?;
                    files.taken.insert((file.shown.clone(), String::new()));
                    self.values.set(&input.name, described(&file));
                }
                Kind::Text => self.text(input, &files).await?,
            }
        }
        Ok(())
    }

    async fn text(&mut self, input: &Input, files: &Files) -> Going<()> {
        let Wish { text, own, .. } = self.wish;
        let mut texts = Vec::new();
        for file in files.free() {
            texts.extend(self.call("read_file", json!({"path": file.shown})).await?.call.result);
        }
        let brings_text = files::of(own, &files.known).rest.contains(char::is_alphanumeric);
        let is_enough = tokens::estimate(text) >= if input.brief { 2 } else { LEAST_TEXT_TOKENS };
        match () {
            () if texts.is_empty() && input.brief && is_enough => texts.push(text.clone()),
            // Before the break there may be the text's own first line.
            () if brings_text && self.wish.is_picked && texts.is_empty() => texts.push(text.clone()),
            () if brings_text => texts.push(own.clone()),
            () if texts.is_empty() && is_enough => texts.push(text.clone()),
            () if texts.is_empty() => {
                return Err(self.ask(input, if input.brief { Vec::new() } else { files.documents() }));
            }
            () => {}
        }
        let mut value = files.free().next().map_or(json!({"path": null, "name": null}), described);
        value["text"] = texts.join("\n\n").into();
        self.values.set(&input.name, value);
        Ok(())
    }

    /// Of the files to offer, those that share most words with the request come first, then the latest.
    pub(super) fn ask(&self, input: &Input, mut files: Vec<&Place>) -> Halt {
        let usual = match input.kind {
            Kind::Table => text!(
                "Which table should I use? Name it or attach it.",
                "要用哪个表格？请告诉我文件名，或添加该文件。"
            ),
            Kind::Document => text!(
                "Which file should I use? Name it or attach it.",
                "要用哪个文件？请告诉我文件名，或添加该文件。"
            ),
            Kind::Text => text!(
                "What should I work from? Paste the text, or attach a file.",
                "要根据什么内容来写？请粘贴文字，或添加文件。"
            ),
        };
        let own = input.ask.as_ref().map(|ask| self.values.fill(ask, false));
        let terms = words::telling(&self.wish.about);
        files.sort_by_cached_key(|file| {
            std::cmp::Reverse((words::found_in(&terms, &file.shown).len(), modified(file)))
        });
        let offer = |file: &Place| Offer {
            label: Text::verbatim(&file.shown),
            request: self.wish.with_file(self.guide, &file.shown),
        };
        match own.unwrap_or_else(|| Ok(usual.get(self.wish.language).into())) {
            Ok(question) => Halt::Ask(question, files.into_iter().take(OFFERS).map(offer).collect()),
            Err(error) => error.into(),
        }
    }
}

impl Files {
    pub fn is_taken(&self, file: &Place) -> bool {
        self.taken.iter().any(|(shown, _)| *shown == file.shown)
    }

    fn free(&self) -> impl Iterator<Item = &Place> {
        self.named.iter().filter(|file| !self.is_taken(file))
    }

    fn documents(&self) -> Vec<&Place> {
        self.known.iter().filter(|file| !file.is_table() && !self.is_taken(file)).collect()
    }
}

pub fn described(file: &Place) -> Value {
    json!({"path": file.shown, "name": file.real.file_stem().unwrap_or_default().to_string_lossy()})
}

pub fn modified(file: &Place) -> Option<std::time::SystemTime> {
    file.real.metadata().and_then(|metadata| metadata.modified()).ok()
}
