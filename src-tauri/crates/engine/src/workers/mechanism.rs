//! Extraction to a schema, a chunk at a time. A reply that is empty or does not hold up is asked for
//! again with what was wrong, then in halves, and what still fails is reported.
//!
//! Replies that held up are kept in the cache. So a job that was stopped goes on where it was, and the
//! same document gives the same numbering to every tool.

use std::ops::Range;

use deskhand_protocol::{Code, Fault, Tier};
use serde_json::{Value, json};

use super::review;
use crate::agent::Context;
use crate::model::{ChatModel, Entry, Prompt};
use crate::tools::{Scope, fingerprint};
use crate::{Result, disk};

/// One use of the mechanism.
pub trait Task: Sync {
    type Unit: Sync;
    type Item: Send;

    fn question(&self, units: &[Self::Unit]) -> Question;

    /// The items of a reply, or what is wrong with it.
    fn read(&self, units: &[Self::Unit], reply: &Value) -> std::result::Result<Vec<Self::Item>, String>;
}

pub struct Question {
    /// With the examples, they are the same for every chunk, so the server reads them once.
    pub instructions: String,
    pub examples: &'static [(&'static str, &'static str)],
    pub text: String,
    pub schema: Value,
    pub reply_tokens: usize,
}

pub struct Done<Item> {
    /// In the order of the units.
    pub items: Vec<Item>,
    /// Units, each run with why it failed.
    pub failed: Vec<(Range<usize>, String)>,
}

pub struct Worker<'a> {
    scope: &'a Scope,
    pub model: ChatModel,
    reviewer: Option<ChatModel>,
    /// Once the server has failed, it is not asked again.
    broken: Option<Fault>,
    has_succeeded: bool,
    notices: Vec<Fault>,
}

impl<'a> Worker<'a> {
    /// The document model, at the tier in force.
    pub async fn hire(scope: &'a Scope) -> Result<Self> {
        let core = &scope.core;
        let mut worker = Self::alone(scope, core.document_model(scope.turn.as_ref()).await?);
        if core.settings.get().tier() == Tier::L2 {
            let reviewer = core.servers.stronger_model().await;
            worker.reviewer = reviewer.map_err(|fault| worker.notices.push(fault)).ok();
        }
        Ok(worker)
    }

    pub fn alone(scope: &'a Scope, model: ChatModel) -> Self {
        scope.core.warmth.stop();
        Self { scope, model, reviewer: None, broken: None, has_succeeded: false, notices: Vec::new() }
    }

    /// Gives what the user should know, or fails if the server did before anything was done.
    pub fn finish(self) -> Result<Vec<Fault>> {
        self.broken.filter(|_| !self.has_succeeded).map_or(Ok(self.notices), Err)
    }

    /// Works through the chunks, and reports its progress.
    pub async fn work<T: Task>(
        &mut self,
        task: &T,
        units: &[T::Unit],
        chunks: Vec<Range<usize>>,
    ) -> Done<T::Item> {
        let (mut all, total) = (Done { items: Vec::new(), failed: Vec::new() }, chunks.len());
        for (count, chunk) in chunks.into_iter().enumerate() {
            self.scope.progress(count, total);
            let Done { items, failed } = self.chunk(task, units, chunk).await;
            all.items.extend(items);
            for (range, cause) in failed {
                match all.failed.last_mut().filter(|last| last.0.end == range.start && last.1 == cause) {
                    Some(last) => last.0.end = range.end,
                    None => all.failed.push((range, cause)),
                }
            }
        }
        all
    }

    pub async fn chunk<T: Task>(
        &mut self,
        task: &T,
        units: &[T::Unit],
        chunk: Range<usize>,
    ) -> Done<T::Item> {
        let (mut done, mut left) = (Done { items: Vec::new(), failed: Vec::new() }, vec![chunk]);
        while let Some(range) = left.pop() {
            match self.attempt(task, &units[range.clone()]).await {
                Ok(items) => done.items.extend(items),
                Err(_) if range.len() > 1 && self.broken.is_none() => {
                    let middle = range.start + range.len() / 2;
                    left.extend([middle..range.end, range.start..middle]);
                }
                Err(cause) => done.failed.push((range, cause)),
            }
        }
        done
    }

    async fn attempt<T: Task>(
        &mut self,
        task: &T,
        units: &[T::Unit],
    ) -> std::result::Result<Vec<T::Item>, String> {
        let question = task.question(units);
        let models = [Some(&self.model), self.reviewer.as_ref()]
            .map(|model| model.map(|one| (&one.name, one.parameters)));
        let key = json!([models, question.instructions, question.examples, question.text, question.schema]);
        let file = self.scope.core.config.replies_folder().join(&fingerprint([key.to_string()])[..32]);
        let kept = disk::read_text(&file).ok().flatten().and_then(|text| serde_json::from_str(&text).ok());
        if let Some(items) = kept.and_then(|reply| task.read(units, &reply).ok()) {
            self.has_succeeded = true;
            return Ok(items);
        }

        let mut reply = self.ask(&question, None).await?;
        if let Err(wrong) = task.read(units, &reply) {
            reply = self.ask(&question, Some((&reply, &wrong))).await?;
        }
        task.read(units, &reply)?;
        self.has_succeeded = true;
        if let Some(repairs) = self.review(&question, &reply).await {
            match self.ask(&question, Some((&reply, &repairs))).await {
                Ok(repaired) if task.read(units, &repaired).is_ok() => reply = repaired,
                _ => self.notices.push(Fault::not_repaired().because(repairs)),
            }
        }
        if self.notices.is_empty() {
            file.parent().map(disk::create_folder);
            disk::write(&file, reply.to_string().as_bytes(), disk::Mode::Replace).ok();
        }
        task.read(units, &reply)
    }

    /// A reply that is no JSON is null. `again` has the last reply, and what is to change in it.
    async fn ask(
        &mut self,
        question: &Question,
        again: Option<(&Value, &str)>,
    ) -> std::result::Result<Value, String> {
        if let Some(fault) = &self.broken {
            return Err(fault.message.en.clone());
        }
        let said = |content: String| Entry::Assistant { content, calls: Vec::new() };
        let examples = question
            .examples
            .iter()
            .flat_map(|(text, reply)| [Entry::User((*text).into()), said((*reply).into())]);
        let more = again.map(|(reply, wrong)| {
            [said(reply.to_string()), Entry::User(format!("{wrong}\nAnswer again, in full."))]
        });
        let prompt = Prompt {
            system: question.instructions.clone(),
            entries: examples
                .chain([Entry::User(question.text.clone())])
                .chain(more.into_iter().flatten())
                .collect(),
            format: Some(question.schema.clone()),
            is_brief: true,
            ..Prompt::default()
        };
        let mut context = Context::aside(self.model.clone(), prompt, question.reply_tokens);
        match self.scope.asking().reply(&mut context).await {
            (written, Ok(())) => Ok(serde_json::from_str(&written.content).unwrap_or_default()),
            (_, Err(fault)) => {
                let cause = fault.message.en.clone();
                self.broken = Some(fault).filter(|fault| fault.code != Code::ContextOverflow);
                Err(cause)
            }
        }
    }

    /// The repairs that the stronger model requires, if any. Work goes on without one that has failed.
    async fn review(&mut self, question: &Question, reply: &Value) -> Option<String> {
        let task = format!("{}\n\n{}", question.instructions, question.text);
        match review::ask(self.scope, self.reviewer.as_ref()?, &task, &reply.to_string()).await {
            Ok(verdict) => verdict.demands(),
            Err(fault) => {
                self.reviewer = None;
                self.notices.push(fault);
                None
            }
        }
    }
}

/// Runs of units, each with at most `most` of them and, unless it is only one, at most `room` tokens.
pub fn chunks(sizes: impl Iterator<Item = usize>, most: usize, room: usize) -> Vec<Range<usize>> {
    let (mut chunks, mut used) = (Vec::<Range<usize>>::new(), 0);
    for (place, size) in sizes.enumerate() {
        match chunks.last_mut().filter(|last| last.len() < most && used + size <= room) {
            Some(last) => (last.end, used) = (place + 1, used + size),
            None => {
                chunks.push(place..place + 1);
                used = size;
            }
        }
    }
    chunks
}

/// A schema of an object that has exactly these properties.
pub fn object(properties: impl IntoIterator<Item = (impl Into<String>, Value)>) -> Value {
    let properties: serde_json::Map<_, _> =
        properties.into_iter().map(|(name, schema)| (name.into(), schema)).collect();
    let required: Vec<&String> = properties.keys().collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_unit_is_in_one_chunk_that_fits(sizes in prop::collection::vec(0..30usize, 0..40), most in 1..9usize) {
            let chunks = chunks(sizes.iter().copied(), most, 25);
            prop_assert!(chunks.iter().cloned().flatten().eq(0..sizes.len()));
            for chunk in chunks {
                prop_assert!(chunk.len() <= most && (chunk.len() == 1 || sizes[chunk].iter().sum::<usize>() <= 25));
            }
        }
    }
}
