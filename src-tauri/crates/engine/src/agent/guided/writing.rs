//! New files and email drafts. The model writes the prose; code sees that what was found is in it, and
//! that no figure is in it which was not found.

use std::sync::LazyLock;

use deskhand_protocol::{ToolCall, text};
use regex::Regex;
use serde_json::json;

use super::follow_up::Request;
use super::{End, Finding, Guide, Step};
use crate::mentions::{addresses, asks_for_prose, figures, pattern};
use crate::tokens;
use crate::tools::again;

const TEXT_TOKENS: usize = 900;
const EARLIER_TOKENS: usize = 600;

static HEADER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\**(?:(?<subject>subject|主题)|to|收件人)\**[:：]"));

impl Guide<'_> {
    pub(super) async fn save(
        &mut self,
        request: &Request,
        findings: &[Finding],
        path: Option<String>,
    ) -> Step<String> {
        let path = match path {
            Some(path) => path,
            None => {
                let task = format!("Request: {}\nWhat should the file be called?", request.text);
                self.matching(task, r"[-_ A-Za-z0-9一-龥]{1,40}\.(docx|xlsx|txt|md|csv)").await?
            }
        };
        let is_sheet = [".xlsx", ".csv", ".tsv"].iter().any(|kind| path.to_lowercase().ends_with(kind));
        let content = match self.run.last_table.filter(|_| is_sheet && findings.len() == 1) {
            Some(call_id) => again::csv(&self.run.core, call_id).await?,
            None if !findings.is_empty() && !asks_for_prose(&request.rest) => findings
                .iter()
                .map(|finding| format!("{}\n", finding.whole.as_ref().unwrap_or(&finding.text)))
                .collect::<Vec<_>>()
                .join("\n"),
            None => {
                let task = task(request, findings, if is_sheet { "CSV rows" } else { "text" });
                faithful(&self.prose(task, TEXT_TOKENS).await?, request, findings) + "\n"
            }
        };
        let call = self.call("write_file", json!({"path": path, "content": content}), usize::MAX).await?;
        let file = saved(call)?;
        Ok(self.worded(text!("Saved {file}.", "已保存 {file}。")))
    }

    pub(super) async fn email(&mut self, request: &Request, findings: &[Finding]) -> Step<String> {
        let task = task(request, findings, "short email") + "\nStart with a line like Subject: ...";
        let text = self.prose(task, TEXT_TOKENS).await?;
        let is_header = |line: &&str| HEADER.is_match(line);
        let subject = text
            .lines()
            .filter(is_header)
            .find_map(|line| HEADER.captures(line)?.name("subject").map(|_| HEADER.replace(line, "")));
        let body = text.lines().filter(|line| !is_header(line)).collect::<Vec<_>>().join("\n");
        // Only the user gives addresses: one that was made up would send the mail to a stranger.
        let to = addresses(&request.text);
        let subject = subject.map_or_else(
            || self.worded(text!("Draft", "草稿")),
            |subject| subject.trim_matches(['*', ' ']).into(),
        );
        let draft = json!({"to": to, "subject": subject, "body": faithful(&body, request, findings)});
        let file = saved(self.call("draft_email", draft, usize::MAX).await?)?;
        Ok(self
            .worded(text!("Saved the draft as {file}. Nothing was sent.", "草稿已保存为 {file}，尚未发送。")))
    }
}

pub fn saved(call: ToolCall) -> Step<String> {
    call.saved.map(|saved| saved.file).ok_or(End::Free(None))
}

/// What was found for this request or, failing that, what was said before it.
pub fn facts(request: &Request, findings: &[Finding]) -> String {
    let found: Vec<&str> = match findings {
        [] => request
            .earlier
            .iter()
            .map(|answer| tokens::prefix(answer, EARLIER_TOKENS / request.earlier.len()))
            .collect(),
        _ => findings.iter().map(|finding| finding.text.as_str()).collect(),
    };
    if found.is_empty() {
        String::new()
    } else {
        format!("Facts:\n{}\n", figures::without_commas(&found.join("\n")))
    }
}

fn task(request: &Request, findings: &[Finding], what: &str) -> String {
    let facts = facts(request, findings);
    let using = if facts.is_empty() { "" } else { ", using the facts above, which are all found already" };
    format!(
        "{facts}\nRequest: {}\nWrite only the {what} that this asks for, in its language{using}.",
        request.text
    )
    .trim_start()
    .into()
}

fn faithful(text: &str, request: &Request, findings: &[Finding]) -> String {
    let facts = facts(request, findings);
    let sources = format!("{facts}\n{}", request.text);
    // With no facts to pass on, the user has asked for something made up, such as a sample.
    let mut kept = if facts.is_empty() { text.trim().into() } else { figures::faithful(text, &sources) };
    for finding in findings {
        let plain = figures::without_commas(&kept).to_lowercase();
        if !finding.essentials.iter().all(|one| plain.contains(&figures::without_commas(one).to_lowercase()))
        {
            kept = format!("{kept}\n\n{}", finding.text).trim().into();
        }
    }
    kept
}
