//! Signs of what the user and the model meant.
//!
//! No sign ever chooses a tool. One can keep printed text from running, or have the model asked
//! whether it meant to act. Those that rest on a tool's name, a file's name or punctuation hold in
//! every language; the phrases add to them for English and Chinese.

use deskhand_documents::kind::is_document_name;

use super::Attempt;
use super::shortlist::terms;
use crate::agent::Context;

const EXAMPLES: [&str; 8] =
    ["example", "look like", "show me a call", "示例", "例子", "举例", "例如", "长什么样"];
const OF_A_CALL: [&str; 6] = ["tool call", "tool-call", "function call", "a call of", "example call", "调用"];
const NOT_TO_RUN: [&str; 8] = [
    "don't run it",
    "do not run it",
    "without running it",
    "don't actually run",
    "do not actually run",
    "不要执行",
    "不要运行",
    "别执行",
];
const PROMISES: [&str; 14] = [
    "i will ",
    "i'll ",
    "let me ",
    "i'm going to ",
    "i need to ",
    "one moment",
    "please wait",
    "我将",
    "我会",
    "我来",
    "让我",
    "我需要先",
    "请稍",
    "稍等",
];
/// These hold a promise's words, and promise nothing.
const COURTESIES: [&str; 6] = ["let me know", "i'll be ", "i'll do my best", "让我知道", "我会尽", "我将尽"];
const REFUSALS: [&str; 8] =
    ["i can't ", "i cannot ", "i'm unable", "i am unable", "i'm not able", "无法", "我不能", "没办法"];
/// What models learnt to say when they had no tools.
const PLEAS: [&str; 8] = [
    "have access",
    "can't access",
    "cannot access",
    "have the ability",
    "real-time",
    "实时",
    "无法访问",
    "没有权限",
];

/// Whether the user asked in so many words to see a call, and not to have it made.
pub fn wants_example(request: &str) -> bool {
    has(request, &NOT_TO_RUN) || (has(request, &OF_A_CALL) && speaks_of_example(request))
}

/// Whether a call that is printed in this prose is there to be looked at.
pub fn is_shown(prose: &str, request: &str, tool: &str) -> bool {
    let is_about_form = request.contains(tool) || has(request, &["json", "xml"]);
    speaks_of_example(prose) || (is_about_form && speaks_of_example(request))
}

/// Addresses are often at example.com.
fn speaks_of_example(text: &str) -> bool {
    has(&text.replace("@example", "").replace("example.com", ""), &EXAMPLES)
}

impl Attempt<'_> {
    /// Whether a reply without a call may be one that talks of acting, or refuses what a tool can do.
    pub(super) fn only_talks(&self, context: &Context, reply: &str, has_declined: bool) -> bool {
        if reply.trim().is_empty() || wants_example(self.request) {
            return false;
        }
        let mut unused =
            self.toolbox.enabled().filter(|tool| self.made.iter().all(|call| call.name != tool.name));
        let names_a_tool =
            unused.any(|tool| names(reply, &tool.name) && !is_shown(reply, self.request, &tool.name));
        let plain = COURTESIES.iter().fold(plain(reply), |text, courtesy| text.replace(courtesy, ""));
        let promises = has(&plain, &PROMISES) || reply.trim_end().ends_with([':', '：', '…']);
        let pleads = self.made.is_empty() && pleads(reply);
        let refuses = pleads || (self.made.is_empty() && has(reply, &REFUSALS));
        // "I have no real-time weather data", beside `get_weather`, is habit and no judgement of the tools.
        let subject = terms(&format!("{reply} {}", self.request));
        let overlooks_a_tool =
            pleads && self.toolbox.enabled().any(|tool| !terms(&tool.name).is_disjoint(&subject));
        let mut words = self.request.split(|it: char| !it.is_ascii_alphanumeric() && it != '.');
        let skips_a_file = self.made.is_empty()
            && context.model.is_small()
            && words.any(|word| is_document_name(&format!("a{}", word.trim_end_matches('.'))));
        let has_tools = self.toolbox.enabled().next().is_some();
        has_tools
            && (skips_a_file || overlooks_a_tool || (!has_declined && (names_a_tool || promises || refuses)))
    }
}

/// Whether a reply says that the model has no way to get at something.
pub fn pleads(reply: &str) -> bool {
    has(reply, &PLEAS)
}

/// A name that is also a plain word counts only where it is marked as a name.
pub fn names(text: &str, tool: &str) -> bool {
    let marked = [format!("`{tool}"), format!("{tool}("), format!("\"{tool}\""), format!("{tool} tool")];
    let is_among_other_script = || text.contains(|it| it >= '\u{2e80}');
    marked.iter().any(|form| text.contains(form))
        || (text.contains(tool) && (tool.contains(['_', '-', '.']) || is_among_other_script()))
}

fn has(text: &str, any: &[&str]) -> bool {
    let text = plain(text);
    any.iter().any(|phrase| text.contains(phrase))
}

fn plain(text: &str) -> String {
    text.to_lowercase().replace('’', "'")
}
