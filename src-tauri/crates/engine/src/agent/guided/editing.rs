//! Adds a line to a text file, or changes one. The model can only pick a line that is there.

use std::sync::LazyLock;

use deskhand_protocol::text;
use regex::Regex;
use serde_json::json;

use super::follow_up::Request;
use super::writing::{facts, saved};
use super::{End, Finding, Guide, Step};
use crate::mentions::{figures, pattern, words};
use crate::reach::Place;
use crate::{disk, tokens};

const LINES_SHOWN: usize = 24;
const LAST_LINES: usize = 3;

static ADDS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u:\b)(?:add|append|another|also|new line)(?-u:\b)|[加添增]"));

impl Guide<'_> {
    pub(super) async fn edit(
        &mut self,
        request: &Request,
        findings: &[Finding],
        file: &Place,
    ) -> Step<String> {
        let hand_over = || End::Free(Some("edit_file".into()));
        if !["txt", "md", "markdown", "csv", "tsv", "log"].contains(&&*file.extension()) {
            return Err(hand_over());
        }
        let path = file.real.clone();
        let bytes = disk::blocking(move || Ok(deskhand_documents::bytes_of(&path)))
            .await?
            .map_err(|_| hand_over())?;
        let whole = deskhand_documents::text::decode(&bytes);
        let lines = bearing_on(&whole, &request.text);

        let line = json!({"type": "string"});
        let terms = words::telling(&request.text);
        let mut olds: Vec<&str> =
            lines.iter().copied().filter(|line| !words::found_in(&terms, line).is_empty()).collect();
        if olds.is_empty() {
            olds.clone_from(&lines);
        }
        // Allowed several lines, the model writes the whole file again in place of one.
        let is_plain = !olds.iter().any(|old| old.contains(['"', '\\'])) && !request.text.contains('\\');
        let one_line =
            if is_plain { json!({"type": "string", "pattern": r"^[^\x22\\\x0A]*$"}) } else { line.clone() };
        let mut ways = vec![json!({"type": "object", "properties": {"add": line}, "required": ["add"]})];
        ways.extend((!lines.is_empty()).then(|| json!({"type": "object", "properties": {"old": {"enum": olds}, "new": one_line}, "required": ["old", "new"]})));
        let facts = facts(request, findings);
        let task = format!("{facts}Lines:\n{}\nEdit: {}", lines.join("\n"), request.text);
        let change = self.json(task, json!({"anyOf": ways}), 400).await?;

        let (old, new) = (
            change["old"].as_str(),
            change["add"].as_str().or(change["new"].as_str()).ok_or_else(hand_over)?,
        );
        if !figures::unsourced(new, &format!("{facts}\n{}\n{}", request.text, old.unwrap_or_default()))
            .is_empty()
        {
            return Err(hand_over());
        }
        // A line that has nothing to do with the request is only where the model meant to add.
        let old = old.filter(|old| {
            !new.contains(&format!("{old}\n"))
                && (!words::found_in(&terms, old).is_empty()
                    || !words::found_in(&words::telling(old), new).is_empty())
        });
        let relabelled = same_label(&lines, new).filter(|_| old.is_none() && !ADDS.is_match(&request.rest));
        let (old, new) = relabelled.as_ref().map_or((old, new), |(old, new)| (Some(*old), new));
        let arguments = match old {
            Some(old) => json!({"path": file.shown, "find": old, "replace": new}),
            None => {
                let added: Vec<&str> =
                    new.lines().filter(|line| !lines.contains(line) && !line.trim().is_empty()).collect();
                let added: Vec<String> =
                    added.iter().map(|line| bulleted(line, lines.last().unwrap_or(&""))).collect();
                json!({"path": file.shown, "append": added.join("\n")})
            }
        };
        let added = arguments["append"].as_str().unwrap_or_default().to_owned();
        let name = saved(self.call("edit_file", arguments, usize::MAX).await?)?;
        Ok(self.worded(match old {
            Some(old) => {
                text!("Changed “{old}” to “{new}” in {name}.", "已修改 {name}：“{old}”改为“{new}”。")
            }
            None => text!("Added “{added}” to {name}.", "已添加到 {name}：“{added}”。"),
        }))
    }
}

/// The first line, the last few, and those that share most words with the request, in their order.
fn bearing_on<'a>(whole: &'a str, request: &str) -> Vec<&'a str> {
    let terms = words::telling(request);
    let lines: Vec<&str> =
        whole.lines().filter(|line| !line.trim().is_empty() && tokens::estimate(line) <= 200).collect();
    let mut places: Vec<usize> = (0..lines.len()).collect();
    places.sort_by_cached_key(|place| {
        let is_edge = *place == 0 || place + LAST_LINES >= lines.len();
        std::cmp::Reverse((is_edge, words::found_in(&terms, lines[*place]).len()))
    });
    places.truncate(LINES_SHOWN);
    places.sort_unstable();
    places.into_iter().map(|place| lines[place]).collect()
}

/// The one line that gives another value for what the new line is about, and that line with the new value.
fn same_label<'a>(lines: &[&'a str], new: &str) -> Option<(&'a str, String)> {
    const COLONS: [char; 2] = [':', '：'];
    let (label, value) = new.trim().split_once(COLONS)?;
    let wanted = words::telling(label);
    let is_alike =
        |line: &&&str| line.split_once(COLONS).is_some_and(|(label, _)| words::telling(label) == wanted);
    let [old] = lines.iter().filter(is_alike).collect::<Vec<_>>()[..] else { return None };
    let is_a_label = !wanted.is_empty() && figures::of(label).is_empty() && !value.contains('\n');
    is_a_label.then(|| (*old, format!("{}{value}", old.split_inclusive(COLONS).next().unwrap_or_default())))
}

/// With the bullet of the line that it follows.
fn bulleted(line: &str, last: &str) -> String {
    const BULLETS: [&str; 4] = ["- [ ] ", "- ", "* ", "• "];
    let bare = BULLETS.iter().find_map(|bullet| line.strip_prefix(bullet)).unwrap_or(line);
    format!("{}{bare}", BULLETS.iter().find(|bullet| last.starts_with(**bullet)).unwrap_or(&""))
}
