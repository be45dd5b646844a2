//! The steps of a request that has several, in words for the user.

use deskhand_protocol::{Text, text};

use super::catalog::{Catalog, Item};
use super::follow_up::Request;
use super::route::{Route, Then, Want};

pub fn shown(route: &Route, catalog: &Catalog, request: &Request) -> Option<Text> {
    let name = |item: &&Item| catalog.in_force(item, &request.text).file.shown.clone();
    let summaries = route.summaries.iter().map(name).map(|file| text!("Summarise {file}", "总结 {file}"));
    let questions = route.items.iter().map(name).map(|file| text!("Look it up in {file}", "查询 {file}"));
    let sum = matches!(route.want, Want::Arithmetic).then(|| text!("Work it out", "计算"));
    let ending = match &route.then {
        Then::Answer => None,
        Then::Save(Some(file)) => Some(text!("Save {file}", "保存 {file}")),
        Then::Save(None) => Some(text!("Save a file", "保存文件")),
        Then::Email => Some(text!("Draft the email", "起草邮件")),
        Then::Edit(place) => {
            let file = &place.shown;
            Some(text!("Change {file}", "修改 {file}"))
        }
    };
    let steps: Vec<Text> = summaries.chain(questions).chain(sum).chain(ending).collect();
    let add = |plan: Text, (step, number): (&Text, usize)| Text {
        en: format!("{}\n{number}. {}", plan.en, step.en),
        zh: format!("{}\n{number}. {}", plan.zh, step.zh),
    };
    (steps.len() > 1).then(|| steps.iter().zip(1..).fold(text!("Plan:", "步骤："), add))
}
