//! Checks: turns that are kept to be rerun after a change, each with what its rerun must do.

use std::sync::Arc;

use deskhand_protocol::{
    CallStatus, Check, CheckResult, Event, Fault, JobStage, RerunSetup, Text, TurnStatus, text,
};

use super::records;
use crate::engine::Core;
use crate::mentions::{figures, periods};
use crate::model::Progress;
use crate::store::{Detail, Records};
use crate::tools::excerpt;
use crate::{Result, agent, now};

const FIGURES_DRAFTED: usize = 5;

/// A new check asks for the tools that the turn used, and for the figures that they put in its answer.
pub async fn draft(core: &Core, turn_id: i64) -> Result<Check> {
    if let Some(kept) = core.store.checks().await?.into_iter().find(|check| check.turn_id == turn_id) {
        return Ok(kept);
    }
    let records = records(core, turn_id, Detail::Whole).await?;
    let done: Vec<_> = records.tool_calls.iter().filter(|call| call.status == CallStatus::Done).collect();
    let results = done.iter().filter_map(|call| call.result.as_deref()).collect::<Vec<_>>().join("\n");
    let (given, asked) = (figures::of(&results), figures::of(records.request()));
    let said = figures::of(&periods::without(records.answer()));
    let mut words =
        distinct(said.into_iter().filter(|figure| given.contains(figure) && !asked.contains(figure)));
    words.truncate(FIGURES_DRAFTED);
    let tools = distinct(done.iter().map(|call| call.name.clone()));
    Ok(Check { turn_id, name: excerpt(records.request()), tools, words, last: None })
}

pub async fn save(core: &Core, check: Check) -> Result<()> {
    let turn = core.store.turn(check.turn_id).await?;
    if core.store.tools_of(turn.id).await?.1 {
        return Err(Fault::cannot_rerun());
    }
    let words =
        distinct(check.words.iter().map(|word| word.trim().to_owned()).filter(|word| !word.is_empty()));
    core.store.save_check(&Check { words, ..check }).await.map(|()| core.events.emit(Event::ChecksChanged))
}

pub async fn delete(core: &Core, turn_id: i64) -> Result<()> {
    core.store.delete_check(turn_id).await.map(|()| core.events.emit(Event::ChecksChanged))
}

/// Dropping the future stops the rerun that is under way.
pub async fn run(
    core: &Arc<Core>,
    only: Option<Vec<i64>>,
    setup: RerunSetup,
    progress: Progress,
) -> Result<Vec<Check>> {
    let mut checks = core.store.checks().await?;
    checks.retain(|check| only.as_ref().is_none_or(|only| only.contains(&check.turn_id)));
    for (done, check) in checks.iter().enumerate() {
        progress.report(JobStage::Testing, done as u64, checks.len() as u64);
        // A check that was made from a rerun keeps what that had changed.
        let session_id = core.store.turn(check.turn_id).await?.session_id;
        let own = core.store.original(&session_id).await?.map(|(_, own)| own).unwrap_or_default();
        let setup = RerunSetup { model: setup.model.clone(), live: setup.live, ..own };

        let mut events = core.events.subscribe();
        let rerun = agent::rerun(core, check.turn_id, setup).await?;
        let _stops = core.running.stop_on_drop(&rerun);
        while !matches!(events.recv().await.ok_or_else(Fault::cancelled)?, Event::TurnFinished { turn } if turn.id == rerun.id)
        {
        }

        let problems = problems(check, &records(core, rerun.id, Detail::Whole).await?);
        core.store
            .save_check_result(check.turn_id, &CheckResult { turn_id: rerun.id, at: now(), problems })
            .await?;
        core.events.emit(Event::ChecksChanged);
    }
    core.store.checks().await
}

fn problems(check: &Check, rerun: &Records) -> Vec<Text> {
    let mut problems = Vec::from_iter(rerun.turn.diagnosis.as_ref().map(|found| found.sentence.clone()));
    if rerun.turn.status == TurnStatus::Cancelled {
        problems.push(*Fault::cancelled().message);
    }
    let done: Vec<_> = rerun.tool_calls.iter().filter(|call| call.status == CallStatus::Done).collect();
    let unused = check.tools.iter().filter(|tool| done.iter().all(|call| call.name != **tool));
    problems.extend(unused.map(|tool| text!("{tool} was not used successfully.", "没有成功使用 {tool}。")));

    let saved = done
        .iter()
        .filter(|call| call.saved.is_some())
        .map(|call| call.arguments.to_string().replace("\\n", "\n"));
    let written = saved.fold(rerun.answer().to_owned(), |all, more| all + "\n" + &more).to_lowercase();
    let missing = check.words.iter().filter(|word| !has(&written, &word.to_lowercase()));
    problems.extend(missing.map(|word| text!("“{word}” is not in the answer.", "回答中没有“{word}”。")));
    problems
}

/// A figure counts by its value, so that 1,250.00 is 1250 and 420 is not 42.
fn has(text: &str, word: &str) -> bool {
    match word.replace(',', "").parse::<f64>() {
        Ok(wanted) if wanted >= 0.0 && wanted.is_finite() => {
            figures::of(text).iter().any(|figure| figure.parse() == Ok(wanted))
        }
        _ => text.contains(word),
    }
}

fn distinct(all: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    all.filter(|one| seen.insert(one.clone())).collect()
}
