//! Runs a routine. Its calls take the usual way, with their approvals and their trace; the model is
//! asked only for prose, and a routine without any runs without a model.

mod inputs;
mod prose;
mod tables;

use deskhand_documents::query::shown;
use deskhand_protocol::{Fault, Language, Offer, ToolCall};
use jiff::ZonedDateTime;
use serde_json::{Map, Value, json};

use super::skilled::{Wish, with_offers};
use super::turn::Run;
use crate::Result;
use crate::model::Call;
use crate::skills::Guide;
use crate::skills::routine::template::{self, Values};
use crate::skills::routine::{Routine, Step, Work};
use crate::tools::{Finished, Toolbox, again};

struct Running<'a> {
    run: &'a mut Run,
    toolbox: &'a Toolbox,
    guide: &'a Guide,
    routine: &'a Routine,
    wish: &'a Wish,
    values: Values,
}

/// Why a routine ends before its last step.
enum Halt {
    /// Something is missing from the request.
    Ask(String, Vec<Offer>),
    Template(minijinja::Error),
    Failed(Fault),
}

type Going<T> = std::result::Result<T, Halt>;

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Failed(fault)
    }
}

impl From<minijinja::Error> for Halt {
    fn from(error: minijinja::Error) -> Self {
        Self::Template(error)
    }
}

pub async fn run(
    run: &mut Run,
    toolbox: &Toolbox,
    guide: &Guide,
    routine: &Routine,
    wish: &Wish,
) -> Result<()> {
    let values = Values::new(&wish.text, &wish.about, wish.language, ZonedDateTime::now().date());
    let (mut running, mut place) = (Running { run, toolbox, guide, routine, wish, values }, 0);
    let outcome = async {
        running.gather().await?;
        let mut last = String::new();
        for step in &routine.steps {
            place += 1;
            last = running.step(step).await?.unwrap_or(last);
        }
        Going::Ok(routine.answer.as_ref().map_or(Ok(last), |answer| running.values.fill(answer, false))?)
    };
    let answer = match outcome.await {
        Ok(answer) => answer,
        Err(Halt::Ask(question, offers)) => {
            let answer = with_offers(&question, &offers, wish.language);
            run.wait_for_more(&wish.text, offers);
            answer
        }
        Err(Halt::Template(error)) => {
            return Err(Fault::routine_broke(&guide.name, place.max(1)).because(error));
        }
        Err(Halt::Failed(fault)) => return Err(fault),
    };
    run.add_message(answer.trim(), "").await.map(drop)
}

impl Running<'_> {
    /// Gives the step's text, unless it was passed over.
    async fn step(&mut self, step: &Step) -> Going<Option<String>> {
        let name = step.name.as_deref().unwrap_or_default();
        let is_due = step.when.as_ref().map_or(Ok(true), |condition| self.values.holds(condition))?;
        let value = match step.work().filter(|_| is_due) {
            None => Value::Null,
            Some(Work::Call { tool, arguments }) => {
                let schema = self.toolbox.find(tool).map(|tool| &tool.input.json).unwrap_or(&Value::Null);
                let arguments = self.values.argument("", &arguments.clone().into(), schema)?;
                let finished = self.call(tool, arguments).await?;
                self.result(finished).await?
            }
            Some(Work::Fill { file }) => {
                let (usual, chinese) = &self.routine.templates[file];
                let source = chinese.as_ref().filter(|_| self.wish.language == Language::Zh).unwrap_or(usual);
                let text = self.values.fill(source, file.ends_with(".sql"))?;
                if file.ends_with(".sql") {
                    self.values.set_sql(name, text);
                    return Ok(None);
                }
                text.into()
            }
            Some(Work::Write { task, from, gives }) => {
                let (task, from) = (self.values.fill(task, false)?, self.values.fill(from, false)?);
                prose::write(self.run, &task, &from, gives, self.wish.language).await?
            }
        };
        let text = (!value.is_null()).then(|| shown(value.get("text").unwrap_or(&value)));
        self.values.set(name, value);
        Ok(text)
    }

    /// A call that fails ends the routine, since later steps would build on nothing.
    async fn call(&mut self, name: &str, arguments: Value) -> Result<Finished> {
        let message = self.run.add_message("", "").await?;
        let calls = vec![Call { name: name.into(), arguments }];
        let finished = self.run.finish_calls(self.toolbox, &message, calls, usize::MAX, None).await?.pop();
        let finished = finished.ok_or_else(Fault::internal)?;
        finished.call.error.clone().map_or(Ok(finished), Err)
    }

    async fn result(&self, Finished { call, data, .. }: Finished) -> Result<Value> {
        let ToolCall { id, result, query, saved, .. } = call;
        let text = result.unwrap_or_default();
        let data = data.or_else(|| serde_json::from_str(&text).ok()).unwrap_or_default();
        let value = text.strip_suffix(" (rounded)").unwrap_or(&text);
        let mut result = json!({"text": text, "value": value, "csv": text, "data": data, "file": saved.map(|saved| saved.file)});
        if let Some(mut table) = query.map(|query| query.table) {
            if table.total > table.rows.len() as u64 {
                table.rows = again::whole(&self.run.core, id).await?.rows;
            }
            let named = |row: &Vec<Value>| {
                table.columns.iter().cloned().zip(row.iter().cloned()).collect::<Map<_, _>>()
            };
            result["value"] = table.rows.first().and_then(|row| row.first()).cloned().into();
            result["rows"] = table.rows.iter().map(named).collect::<Vec<_>>().into();
            result["table"] = template::table(&table.columns, &table.rows).into();
            result["csv"] =
                deskhand_documents::text::decode(&crate::direct::csv(&table.columns, &table.rows)).into();
            result["columns"] = table.columns.into();
        }
        Ok(result)
    }
}
