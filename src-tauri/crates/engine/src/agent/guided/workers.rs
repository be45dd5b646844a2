//! Requests whose form shows that they are for a worker: facts from many documents, or a picture that is
//! on the clipboard or the screen.

use std::sync::LazyLock;

use deskhand_protocol::{Message, text};
use regex::Regex;
use serde_json::json;

use super::asking::result;
use super::catalog::Catalog;
use super::follow_up::Request;
use super::{Guide, Step};
use crate::mentions::{files, pattern, words};
use crate::reach::Place;

static COLLECTS: LazyLock<Regex> = LazyLock::new(|| {
    let english = r"(?:of|from|in|for) (?:every|each|all)(?-u:\b).*(?:in|into|to|as) (?:an?|one) (?:\w+ )?(?:(?:spread)?sheet|table|workbook|excel)";
    pattern(&format!(
        "{english}|(?:每[一份个张]|所有|全部|各[份个]).*(?:汇总|整理|提取|做|放|填|列|写)[成到进入].{{0,8}}(?:表|excel)"
    ))
});
static FOLDER: LazyLock<Regex> = LazyLock::new(|| pattern("folder|directory|文件夹|目录"));
static PICTURES: LazyLock<[(Regex, &str); 3]> = LazyLock::new(|| {
    [
        (r"(?:on|in|from) (?:the|my) clipboard|剪[贴切]板[里中上的]", "analyze_clipboard"),
        ("(?:last|latest|recent) screenshot|(?:最近|最新|刚才|刚刚|上一张)的?(?:那张)?截[图屏]", "analyze_latest_screenshot"),
        (r"^\W*(?:please )?(?:take a screenshot|capture (?:the|my) screen)|^(?:请|帮我)*截(?:个?[屏图]|取屏幕|一下屏)\W*$", "capture_screen"),
    ]
    .map(|(cue, tool)| (pattern(cue), tool))
});

impl Guide<'_> {
    /// Gives the answer, if a worker has done what was asked.
    pub(super) async fn hand_over(
        &mut self,
        catalog: &Catalog,
        request: &Request,
        message: &Message,
    ) -> Step<Option<String>> {
        let said = crate::tokens::prefix(&request.latest, 80);
        if let Some((_, tool)) = PICTURES.iter().find(|(cue, _)| cue.is_match(said)) {
            let read = result(self.call(tool, json!({}), self.model.context / 3).await?);
            let answer = if *tool == "capture_screen" { None } else { self.read_off(request, &read).await? };
            return Ok(Some(answer.map_or(read, |finding| finding.text)));
        }
        if !COLLECTS.is_match(said) || request.named.iter().any(Place::is_table) {
            return Ok(None);
        }
        let paths = match (&request.named[..], folders(catalog, said)) {
            ([_, ..], _) => request.named.iter().map(|file| file.shown.clone()).collect(),
            (_, named) if named.len() == 1 => named,
            // Otherwise it is about the rows of some table.
            _ if !FOLDER.is_match(said) => return Ok(None),
            (_, named)
                if named.is_empty()
                    && catalog.files.iter().all(|file| file.is_table() || !file.shown.contains('/')) =>
            {
                vec![".".into()]
            }
            _ => {
                return Err(self.say(text!(
                    "Which folder do you mean? Ask again with its name, or attach the documents.",
                    "你指的是哪个文件夹？请写上它的名称再说一次，或添加这些文档。"
                )));
            }
        };
        let task =
            format!("Request: {}\nList the columns that it asks for, in its own words.", message.content);
        let list = json!({"type": "array", "items": {"type": "string"}, "minItems": 1, "maxItems": 12});
        let reply = self.json(task, list, 150).await?;
        let is_asked = |field: &&str| {
            words::of(field).iter().all(|word| words::of(said).contains(word)) && !field.trim().is_empty()
        };
        let fields: Vec<&str> = reply
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|field| field.as_str())
            .filter(is_asked)
            .collect();
        if fields.is_empty() {
            return Ok(None);
        }
        let target = request.missing.iter().find(|name| files::is_to_write(&request.text, name));
        let arguments = json!({"paths": paths, "fields": fields, "save_as": target});
        Ok(Some(result(self.call("extract_fields", arguments, usize::MAX).await?)))
    }
}

/// The folders with documents in them whose names the request has.
fn folders(catalog: &Catalog, request: &str) -> Vec<String> {
    let holding = catalog
        .files
        .iter()
        .filter(|file| !file.is_table())
        .filter_map(|file| Some(file.shown.rsplit_once('/')?.0));
    let is_named = |folder: &&str| {
        let terms = words::telling(folder.rsplit('/').next().unwrap_or_default());
        !terms.is_empty() && words::found_in(&terms, request).len() == terms.len()
    };
    std::collections::BTreeSet::from_iter(holding.filter(is_named)).into_iter().map(String::from).collect()
}
