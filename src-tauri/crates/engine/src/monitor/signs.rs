//! Wordings that show that a turn went wrong although nothing failed. Each is narrow, because a good
//! answer that is called a failure does more harm than a bad one that is missed.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::mentions::{asks_for_prose, pattern, words};
use crate::{calls, tokens};

/// A longer answer has done something besides.
const SHORT_TOKENS: usize = 90;

static ASKS: LazyLock<Regex> = LazyLock::new(|| {
    let english = "what (?:would you like|do you want|do you need) (?:me to|help)|what(?: is|['’]s) (?:the|your) (?:task|question|request)|(?:how|what) can i (?:help|assist|do for)|(?:not|n['’]t) (?:see|given?|provided?|asked) (?:me )?(?:an? |any )?(?:specific )?(?:task|question|request)";
    let chinese = "(?:需要|想让|希望|想要)我(?:帮[你您]|为[你您])?做些?什么|有什么(?:我)?(?:可以|能|需要)帮|(?:任务|问题|需求)是什么";
    pattern(&format!("{english}|{chinese}"))
});
/// To these, asking for the task is the right answer.
static SMALL_TALK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^\W*(?:hi|hello|hey|good \w+|thanks?|ok(?:ay)?)(?-u:\b)|(?:are|can) you(?: do| help(?: me)?| there)?\W*$|(?:need|want) (?:\w+ )?help|my name is|^i(?:['’]| a)m |我[是叫]|你好|您好|谢谢|在吗|你是谁|你能做|[早晚]上好|帮个忙",
    )
});
static PROMISES: LazyLock<Regex> = LazyLock::new(|| {
    let english = r"(?:i will|i['’]ll|let me|i['’]m going to|i need to) (?:now |first |just )?(?:read|open|check|look|search|find|fetch|query|calculate|compute|create|save|run)(?-u:\b)";
    let chinese =
        "(?:我将|我会|我来|让我|我需要先)(?:先|为[你您]|帮[你您])*(?:读取|打开|查|搜索|计算|创建|保存|调用)";
    pattern(&format!("(?:{english}|{chinese})[^\n]{{0,120}}$"))
});
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    let thing =
        "name|path|file|text|content|value|query|date|id|email|address|expression|名称?|路径|内容|日期";
    pattern(&format!(
        r"^(?:<|\{{\{{?|\[)[\p{{L}}_ -]{{0,30}}(?:{thing})(?:[_ ]here)?(?:>|\}}\}}?|\])(?:\.\w+)?$|(?:^|/)path/to/|^your[_-][a-z_-]+(?:\.\w+)?$"
    ))
});

pub fn asks_for_the_task(request: &str, answer: &str) -> bool {
    // After a result, "how can I help" is only a courtesy.
    let has_result = answer.contains(|sign: char| sign.is_ascii_digit());
    let is_a_task =
        words::telling(request).len() >= 3 && !(is_short(request) && SMALL_TALK.is_match(request));
    let opening: String = answer.split_inclusive(['.', '!', '?', '。', '！', '？']).take(2).collect();
    is_a_task && is_short(answer) && !has_result && ASKS.is_match(&opening) && !ASKS.is_match(request)
}

/// For an answer that came with no call. A text that the user asked for may say anything.
pub fn only_talks(request: &str, answer: &str, offered: &[String]) -> bool {
    let is_the_wish = asks_for_prose(request) || request.contains([':', '：', '\n']);
    let names_a_tool = offered
        .iter()
        .any(|tool| calls::names(answer, tool) && !request.contains("tool") && !request.contains("工具"));
    let is_about_a_file = !crate::mentions::files::of(request, &[]).missing.is_empty();
    !is_the_wish
        && is_short(answer)
        && (PROMISES.is_match(answer.trim()) || names_a_tool || (is_about_a_file && calls::pleads(answer)))
}

/// An argument that stands for a value, and that the user did not write. A text to find may well be one.
pub fn placeholder<'a>(arguments: &'a Value, request: &str) -> Option<&'a str> {
    let mut texts = arguments
        .as_object()?
        .iter()
        .filter(|(name, _)| *name != "find")
        .filter_map(|(_, value)| value.as_str());
    texts.find(|text| PLACEHOLDER.is_match(text.trim()) && !request.contains(text.trim()))
}

fn is_short(text: &str) -> bool {
    tokens::estimate(text) <= SHORT_TOKENS
}
