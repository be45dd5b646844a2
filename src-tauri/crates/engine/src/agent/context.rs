//! Decides what the model reads. Whatever is left out, the user is told; the request itself is
//! never cut.
//!
//! The server reuses its work on the start of the last prompt, so that start is kept the same for as
//! long as possible: old exchanges are compacted in bulk, not one with each turn.

use std::collections::HashSet;

use deskhand_protocol::{Chat, Fault, Filling, Message, Note, Role, ToolCall};
use serde_json::Value;

use super::digest::digest;
use super::exchanges::{UNANSWERED, entries, exchanges};
use crate::model::{Call, ChatModel, Entry, Prompt, ToolSpec};
use crate::{Result, calls, tokens};

const SYSTEM: &str = "You are Deskhand, an office assistant. Answer briefly, in the user's language.";
const WITH_TOOLS: &str =
    " Use the tools for arithmetic, dates and the user's files; never guess what a tool can tell you.";
const WITH_NOTES: &str = "\nThe user asked you to remember:";
const WITH_MORE_TOOLS: &str = "\nThese tools can be called too: ";

/// A CPU reads the largest result in about 80 seconds.
const RESULT_TOKENS: std::ops::RangeInclusive<usize> = 200..=4000;

/// A small model runs on a CPU, and chooses worse the more tools it is shown.
const SMALL_MODEL_TOOL_TOKENS: usize = 2000;

/// What stands for the exchanges that are left out takes at most this, or a tenth of the prompt.
const DIGEST_TOKENS: usize = 400;
/// Between two direct replies the guide asks other things, so the server reads the chat anew each time.
const TALK_TOKENS: usize = 1600;
const TALK_REPLY_TOKENS: usize = 2048;

#[derive(Clone)]
pub struct Context {
    pub model: ChatModel,
    /// Tools, calls and results are put to the model as text.
    spells: bool,
    /// The instructions, the tools, and any entries that go before the chat.
    fixed: Prompt,
    /// One for each turn. The last is the current one.
    exchanges: Vec<Vec<Entry>>,
    left_out: usize,
    shortened: HashSet<i64>,
    /// Tokens for the prompt.
    budget: usize,
    longest_reply: usize,
}

impl Context {
    /// The chat ends with the turn to answer. Without one, there is only the fixed part.
    pub fn new(model: ChatModel, tools: Vec<ToolSpec>, notes: &[Note], chat: Option<Chat>) -> Self {
        let mut system = [
            SYSTEM,
            if tools.is_empty() { "" } else { WITH_TOOLS },
            if notes.is_empty() { "" } else { WITH_NOTES },
        ]
        .concat();
        system.extend(notes.iter().flat_map(|note| ["\n- ", &note.text]));
        let exchanges = chat.map_or_else(
            || vec![vec![Entry::User(String::new())]],
            |chat| exchanges(chat.messages, chat.calls),
        );
        Self::assemble(!model.uses_tools, model, system, &tools, exchanges)
    }

    /// For another program's chat, with its own instructions and tools. Those differ from request to
    /// request, so a small model is spared reading them as JSON.
    pub fn relayed(model: ChatModel, prompt: Prompt, longest_reply: Option<usize>) -> Self {
        let exchanges = prompt.entries.chunk_by(|_, next| !matches!(next, Entry::User(_))).map(Vec::from);
        let spells = !model.uses_tools || model.is_small();
        let mut context = Self::assemble(spells, model, prompt.system, &prompt.tools, exchanges.collect());
        context.longest_reply = longest_reply.unwrap_or(context.longest_reply);
        context
    }

    fn assemble(
        spells: bool,
        model: ChatModel,
        mut system: String,
        all: &[ToolSpec],
        exchanges: Vec<Vec<Entry>>,
    ) -> Self {
        let budget = model.context - (model.context / 4).min(2048);
        let room = if model.is_small() { SMALL_MODEL_TOOL_TOKENS.min(budget / 2) } else { budget / 2 };
        let tools = calls::shortlist(all, &topic(&exchanges), room);
        // The request may be in another language than the tools, so the rest are at least named.
        let others =
            all.iter().map(|tool| &*tool.name).filter(|name| tools.iter().all(|it| it.name != *name));
        let others = others.map(|name| format!("{name} ")).collect::<String>();
        if let Some((names, _)) = tokens::prefix(&others, room / 3).rsplit_once(' ') {
            system.extend([WITH_MORE_TOOLS, names]);
        }
        let (fixed, shortened) = (Prompt { system, tools, ..Prompt::default() }, HashSet::new());
        let mut context =
            Self { model, spells, fixed, exchanges, left_out: 0, shortened, budget, longest_reply: 4096 };
        let earlier = &context.exchanges[..context.exchanges.len() - 1];
        context.left_out = steady_start(earlier, budget.saturating_sub(context.fixed_tokens()));
        context
    }

    pub fn showing(mut self, pictures: Vec<String>) -> Self {
        self.fixed.pictures = pictures;
        self
    }

    /// The same chat with one more question, after what the model `said`, which is kept nowhere.
    pub fn follow_up(&self, said: &str, question: &str, format: Option<Value>) -> Self {
        let mut context = self.clone();
        let content = if said.trim().is_empty() { UNANSWERED } else { said }.into();
        let current = context.exchanges.len() - 1;
        context.exchanges[current]
            .extend([Entry::Assistant { content, calls: Vec::new() }, Entry::User(question.into())]);
        (context.fixed.is_brief, context.fixed.format) = (format.is_some(), format);
        context
    }

    /// Whether the model was asked to write its calls as text.
    pub fn spells_tools(&self) -> bool {
        self.spells && !self.fixed.tools.is_empty()
    }

    /// All that the user and the tools have told the model.
    pub fn given(&self) -> String {
        let told = self.exchanges[self.left_out..].iter().flatten().filter_map(|entry| match entry {
            Entry::User(content) | Entry::Result { content, .. } => Some(&**content),
            Entry::Assistant { .. } => None,
        });
        told.chain([&*self.fixed.system]).collect::<Vec<_>>().join("\n")
    }

    /// For one request that is no part of a chat. All of `prompt` is sent, or none.
    pub fn aside(model: ChatModel, mut prompt: Prompt, longest_reply: usize) -> Self {
        let exchanges = vec![Vec::from_iter(prompt.entries.pop())];
        Self { fixed: prompt, exchanges, longest_reply, ..Self::new(model, Vec::new(), &[], None) }
    }

    /// For a direct reply after the guide's opening. The calls that were made are left out.
    pub fn talk(model: ChatModel, opening: Prompt, mut messages: Vec<Message>) -> Self {
        messages.dedup_by(|next, last| {
            let is_same_answer = next.role == Role::Assistant && last.role == Role::Assistant;
            if is_same_answer && !next.content.is_empty() {
                std::mem::swap(next, last);
            }
            is_same_answer
        });
        messages.iter_mut().for_each(|message| message.briefing.clear());
        let exchanges = exchanges(messages, Vec::new());
        let left_out = steady_start(&exchanges[..exchanges.len() - 1], TALK_TOKENS);
        let longest_reply = TALK_REPLY_TOKENS;
        Self { fixed: opening, exchanges, left_out, longest_reply, ..Self::new(model, Vec::new(), &[], None) }
    }

    pub fn add_step(&mut self, message: Message, calls: Vec<ToolCall>) {
        let current = self.exchanges.len() - 1;
        self.exchanges[current].extend(entries(message, calls));
    }

    pub fn prompt(&mut self) -> Result<Prompt> {
        self.fit();
        let (digest, mut entries) = (self.digest(), self.exchanges[self.left_out..].concat());
        if let Some(Entry::User(first)) = entries.first_mut().filter(|_| !digest.is_empty()) {
            *first = format!("{digest}\n\n{first}");
        }
        let prompt = self.with(entries);
        // The count may be twice too high, so near the limit a server that refuses cleanly is asked.
        let limit = if self.model.truncates { self.budget } else { self.model.context * 2 };
        match prompt.tokens() > limit {
            false => Ok(prompt),
            true if self.fixed_tokens() > self.budget && !self.fixed.tools.is_empty() => {
                Err(Fault::too_many_tools(self.fixed.tools.len()))
            }
            true => Err(Fault::context_overflow()),
        }
    }

    /// After the server refused `prompt` as too long: makes the next shorter, if anything can go.
    pub fn squeeze(&mut self, prompt: &Prompt) -> bool {
        let before = self.tokens();
        self.budget = prompt.tokens() * 2 / 3;
        self.fit();
        self.tokens() < before
    }

    pub fn reply_tokens(&self, prompt: &Prompt) -> usize {
        let longest = self.longest_reply + if self.model.thinks { 4096 } else { 0 };
        self.model.context.saturating_sub(prompt.tokens()).max(self.model.context / 8).min(longest)
    }

    /// Tokens for the result of each of these calls. A part is kept back for later steps.
    pub fn room_for_result(&self, calls: &[Call]) -> usize {
        let asking = Entry::Assistant {
            content: String::new(),
            calls: calls.iter().map(|call| (0, call.clone())).collect(),
        };
        let used =
            self.fixed_tokens() + self.exchanges.last().map_or(0, |current| size(current)) + asking.tokens();
        let share = self.budget.saturating_sub(used) * 3 / 4 / calls.len().max(1);
        share.clamp(*RESULT_TOKENS.start(), *RESULT_TOKENS.end())
    }

    /// What the last prompt was made of.
    pub fn filling(&self) -> Filling {
        let instructions = Prompt { tools: Vec::new(), ..self.fixed.clone() }.tokens();
        let current = self.exchanges.last().map_or(&[][..], Vec::as_slice);
        let (request, fixed) = (current.first().map_or(0, Entry::tokens), self.fixed_tokens());
        Filling {
            context: self.model.context as u32,
            instructions: instructions as u32,
            tools: fixed.saturating_sub(instructions) as u32,
            history: (self.tokens() - fixed - size(current)) as u32,
            request: request as u32,
            results: (size(current) - request) as u32,
            exchanges_left_out: self.left_out as u32,
            offered: self.fixed.tools.iter().map(|tool| tool.name.clone()).collect(),
        }
    }

    /// What the last prompt lacked.
    pub fn notices(&self) -> Vec<Fault> {
        let cut = self.exchanges[self.left_out..].iter().flatten().filter_map(|entry| match entry {
            Entry::Result { call_id, name, .. } if self.shortened.contains(call_id) => {
                Some(Fault::result_cut(name))
            }
            _ => None,
        });
        (self.left_out > 0).then(|| Fault::history_left_out(self.left_out)).into_iter().chain(cut).collect()
    }

    fn with(&self, entries: Vec<Entry>) -> Prompt {
        let mut prompt = self.fixed.clone();
        prompt.entries.extend(entries);
        if self.spells { calls::spell_out(prompt) } else { prompt }
    }

    fn fixed_tokens(&self) -> usize {
        self.with(Vec::new()).tokens()
    }

    /// It gives way to the current exchange.
    fn digest(&self) -> String {
        if self.left_out == 0 {
            return String::new();
        }
        let needed = self.fixed_tokens() + self.exchanges.last().map_or(0, |current| size(current));
        let room = DIGEST_TOKENS.min(self.budget / 10).min(self.budget.saturating_sub(needed + 2));
        digest(&self.exchanges[..self.left_out], room)
    }

    fn tokens(&self) -> usize {
        let kept = self.exchanges[self.left_out..].iter().map(|exchange| size(exchange));
        self.fixed_tokens() + tokens::estimate(&self.digest()) + kept.sum::<usize>()
    }

    /// A follow-up leans on the exchange before it, so results are shortened before that one goes.
    fn fit(&mut self) {
        while let Some(excess @ 1..) = self.tokens().checked_sub(self.budget) {
            let earlier = self.exchanges.len() - 1 - self.left_out;
            if earlier <= 1 && self.shorten_oldest_result(excess) {
                continue;
            }
            if earlier == 0 {
                return;
            }
            self.left_out += 1;
        }
    }

    fn shorten_oldest_result(&mut self, excess: usize) -> bool {
        self.exchanges[self.left_out..].iter_mut().flatten().any(|entry| {
            let Entry::Result { call_id, content, .. } = entry else { return false };
            let wanted = tokens::estimate(content).saturating_sub(excess).max(*RESULT_TOKENS.start());
            let Some(shorter) = tokens::shorten(content, wanted) else { return false };
            *content = shorter;
            self.shortened.insert(*call_id);
            true
        })
    }
}

/// How many of the earlier exchanges to leave out. It replays the chat, halving it whenever it
/// would have grown past `room`, so that each turn reaches the same answer as the one before.
fn steady_start(earlier: &[Vec<Entry>], room: usize) -> usize {
    let (mut start, mut total) = (0, 0);
    for (index, exchange) in earlier.iter().enumerate() {
        total += size(exchange);
        let target = if total > room * 7 / 8 { room / 2 } else { total };
        while total > target && start < index {
            total -= size(&earlier[start]);
            start += 1;
        }
    }
    start
}

/// What the chat is about now. A follow-up leans on the request before it, and on the tools used for that.
fn topic(exchanges: &[Vec<Entry>]) -> String {
    let lately = exchanges.iter().rev().take(2).flatten().filter_map(|entry| match entry {
        Entry::User(text) | Entry::Result { name: text, .. } => Some(&**text),
        Entry::Assistant { .. } => None,
    });
    lately.collect::<Vec<_>>().join("\n")
}

fn size(exchange: &[Entry]) -> usize {
    exchange.iter().map(Entry::tokens).sum()
}
