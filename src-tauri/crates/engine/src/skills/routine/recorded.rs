//! Makes a routine out of the calls of a chat. No figure that a call gave is copied into it: what was
//! saved is built again from the new results, and dates such as this week's move with the day.

use deskhand_documents::query::shown;
use deskhand_protocol::{CallStatus, Chat, Fault, Message, Role, SkillDraft, ToolCall, text};
use jiff::civil::Date;
use serde_json::{Map, Value, json};

use super::calendar;
use crate::skills::{Skills, TOOL};
use crate::{Result, mentions, tokens};

const TITLE_TOKENS: usize = 16;

/// What the steps so far have found.
struct Found {
    step: String,
    /// How a template shows it.
    shown: String,
    /// The one figure that it gave this time.
    figure: Option<String>,
    /// It needs no words from the model.
    is_exact: bool,
}

impl Skills {
    pub fn draft_routine(&self, chat: &Chat) -> Result<SkillDraft> {
        let (mut recorder, mut requests) = (Recorder::default(), Vec::new());
        for request in chat.messages.iter().filter(|message| message.role == Role::User) {
            let is_kept = |call: &&ToolCall| {
                call.turn_id == Some(request.turn_id)
                    && call.status == CallStatus::Done
                    && call.name != TOOL
                    && !crate::workers::is_for_tiers(&call.name)
                    && call.saved.as_ref().is_none_or(|saved| !saved.undone)
            };
            let calls: Vec<&ToolCall> = chat.calls.iter().filter(is_kept).collect();
            if !calls.is_empty() {
                recorder.turn(request, &calls);
                requests.push(request.content.split_whitespace().collect::<Vec<_>>().join(" "));
            }
        }
        if requests.is_empty() {
            return Err(Fault::nothing_to_repeat());
        }
        let routine = json!({"steps": recorder.steps, "answer": recorder.answer.join("\n\n")});
        let yaml = serde_saphyr::to_string(&routine).map_err(|error| Fault::internal().because(error))?;
        let advice = text!(
            "# Check each step. What stands in double braces is worked out at each run; all else stays as it is.",
            "# 请检查每一步。双层花括号里的内容在每次运行时重新计算，其余内容保持不变。"
        );
        let title =
            tokens::prefix(chat.session.title.trim_end_matches(['…', '?', '？', '.', '。']), TITLE_TOKENS);
        let yaml = format!("{}\n{yaml}", advice.get(self.settings.language()));
        Ok(self.new_routine(title, tokens::prefix(&requests.join(" "), 60), yaml))
    }
}

#[derive(Default)]
struct Recorder {
    steps: Vec<Value>,
    found: Vec<Found>,
    answer: Vec<String>,
    /// Each date as it was written, and the expression for it.
    dates: Vec<(String, String)>,
}

impl Recorder {
    fn turn(&mut self, request: &Message, calls: &[&ToolCall]) {
        let time = jiff::Timestamp::from_millisecond(request.created_at).unwrap_or_default();
        self.learn_dates(&request.content, time.to_zoned_datetime(jiff::tz::TimeZone::system()).date());
        let (before, asked) = (self.found.len(), self.moving(&request.content, false, true));
        for call in calls {
            let mut arguments = call.arguments.as_object().cloned().unwrap_or_default();
            for (name, value) in &mut arguments {
                self.loosen(name, value, &request.content);
            }
            if !self.found.is_empty() {
                self.rebuild(&call.name, &mut arguments, &asked);
            }
            let step = self.add(json!({"tool": call.name, "with": arguments}));
            match &call.saved {
                Some(_) => {
                    let receipt = text!("Saved {{{{ {step}.file }}}}.", "已保存 {{{{ {step}.file }}}}。");
                    self.answer.push(receipt.get(mentions::language(&request.content)).into());
                }
                None => self.found.push(found(step, call)),
            }
        }
        let new = &self.found[before..];
        if new.iter().all(|found| found.is_exact) {
            let place = self.answer.len() - calls.iter().filter(|call| call.saved.is_some()).count();
            self.answer.splice(place..place, new.iter().map(|found| found.shown.clone()));
        } else if calls.iter().all(|call| call.saved.is_none()) {
            let prose = self.prose(&asked, "the answer");
            self.answer.push(prose);
        }
    }

    /// The text that a call saved held the old results.
    fn rebuild(&mut self, tool: &str, arguments: &mut Map<String, Value>, asked: &str) {
        let path = arguments.get("path").map(shown).unwrap_or_default().to_lowercase();
        let table = self.found.iter().rfind(|found| found.is_exact).map(|found| found.step.clone());
        let exact = self.found.iter().filter(|found| found.is_exact).map(|found| found.shown.as_str());
        let exact = exact.collect::<Vec<_>>().join("\n\n");
        let (name, text) = match (tool, table) {
            ("write_file", Some(step)) if [".xlsx", ".csv"].iter().any(|kind| path.ends_with(kind)) => {
                ("content", format!("{{{{ {step}.csv }}}}"))
            }
            ("write_file", _)
                if self.found.iter().all(|found| found.is_exact) && !mentions::asks_for_prose(asked) =>
            {
                ("content", exact)
            }
            ("write_file", _) => ("content", format!("{}\n\n{exact}", self.prose(asked, "the text"))),
            ("draft_email", _) => {
                ("body", format!("{}\n\n{exact}", self.prose(asked, "the body of the email")))
            }
            _ => return,
        };
        arguments.insert(name.into(), text.trim().into());
    }

    fn prose(&mut self, asked: &str, what: &str) -> String {
        let facts: Vec<&str> = self.found.iter().map(|found| found.shown.as_str()).collect();
        let task = format!("Request: {asked}\nWrite only {what} that this asks for, using the text above.");
        format!("{{{{ {} }}}}", self.add(json!({"write": task, "from": facts.join("\n\n")})))
    }

    fn add(&mut self, step: Value) -> String {
        let name = format!("step{}", self.steps.len() + 1);
        let mut named = Map::from_iter([("name".into(), name.clone().into())]);
        named.extend(step.as_object().cloned().unwrap_or_default());
        self.steps.push(named.into());
        name
    }

    /// Puts placeholders where an argument holds a moving date, or a figure that an earlier step gave.
    fn loosen(&self, name: &str, value: &mut Value, request: &str) {
        let passed_on = |figure: &str| {
            let found = self.found.iter().rfind(|found| found.figure.as_deref() == Some(figure))?;
            (!mentions::figures::of(request).iter().any(|own| own == figure))
                .then(|| format!("{{{{ {}.value }}}}", found.step))
        };
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.loosen(name, item, request)),
            Value::Object(fields) => {
                fields.iter_mut().for_each(|(name, field)| self.loosen(name, field, request))
            }
            Value::Number(_) => *value = passed_on(&shown(value)).map_or(value.clone(), Into::into),
            Value::String(text) => {
                *text = self.moving(text, name == "sql", name == "path");
                if !["path", "sql", "where"].contains(&name) {
                    *text = mentions::figures::replace(text, passed_on);
                }
            }
            Value::Null | Value::Bool(_) => {}
        }
    }

    /// The day of the chat itself moves only `with_today`, since in a filter it may be any fixed day.
    fn moving(&self, text: &str, is_sql: bool, with_today: bool) -> String {
        let opens = |place: usize| ["{{", "{%", "{#"].iter().any(|mark| text[place..].starts_with(mark));
        let text: String =
            text.char_indices().map(|(place, sign)| if opens(place) { '\0' } else { sign }).collect();
        let filter = if is_sql { "|safe" } else { "" };
        let dates = self.dates.iter().filter(|(_, expression)| with_today || expression != "today");
        let text = dates.fold(text, |text, (date, expression)| {
            mentions::periods::replace(&text, date, &format!("{{{{ {expression}{filter} }}}}"))
        });
        text.replace('\0', &format!("{{{{ '{{'{filter} }}}}"))
    }

    fn learn_dates(&mut self, request: &str, today: Date) {
        self.dates.retain(|(_, expression)| expression != "today");
        let named = calendar::named_in(request, today);
        for (name, period) in
            calendar::relative(today).into_iter().filter(|(_, period)| named.contains(period))
        {
            let described = calendar::described(period);
            let parts =
                ["first", "last", "after"].into_iter().chain(name.ends_with("month").then_some("month"));
            self.dates.extend(parts.map(|part| (shown(&described[part]), format!("{name}.{part}"))));
        }
        self.dates.push((today.to_string(), "today".into()));
    }
}

fn found(step: String, call: &ToolCall) -> Found {
    let figure = match &call.query {
        Some(query) => query
            .table
            .rows
            .first()
            .filter(|row| query.table.total == 1 && row.len() == 1)
            .map(|row| shown(&row[0])),
        None => call.result.clone().filter(|result| result.parse::<f64>().is_ok()),
    };
    let part = if call.query.is_some() { "table" } else { "text" };
    let is_exact = call.query.is_some() || ["calculate", "summarise_file"].contains(&&*call.name);
    Found { shown: format!("{{{{ {step}.{part} }}}}"), step, figure, is_exact }
}
