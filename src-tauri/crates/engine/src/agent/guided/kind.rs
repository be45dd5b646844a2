//! The few words in which the model says what kind of work a request is.

use std::sync::LazyLock;

use regex::Regex;

use super::asking::any_of;
use super::follow_up::Request;
use crate::mentions::{figures, pattern, words};
use crate::model::odds::{self, Token};

/// Below this, the model was set on answering, and only the grammar made it choose.
const LEAST_WISH: f64 = 0.02;
const LEAST_WISH_FOR_FILES: f64 = 0.2;
/// How the model starts when it wants something from a file, whether or not the grammar allows it.
const FILE_VERBS: [&str; 8] = ["ask", "find", "search", "sum", "list", "math", "SQL", "SELECT"];
/// The model's word for a total starts as "summarise" does, so without a cue it must be this sure.
const SURE_OF_SUMMARY: f64 = 0.6;

static SUMMARY: LazyLock<Regex> =
    LazyLock::new(|| pattern("summar|sum up|gist|overview|points|recap|总结|概[括述要]|摘要|要点|归纳"));
/// Any question could be called a search, so it is offered only to a request that speaks of one.
static SEARCH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:where|find|look for).{0,30}(?:file|doc)|mention|search|找.{0,12}文[件档]|提到|搜")
});
static WHICH_FILES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^\W*(?:in )?(?:which|what)(?: of)?(?: my| the| our)? (?:file|doc)|哪[个些份]文[件档]")
});
/// What a request to search has beside the words to search for.
static SEARCHING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?-u:\b)(?:find|look|search|doc(?:ument)?s?|mention(?:s|ed)?|contains?|talks?|says?)(?-u:\b)|哪[个些份里]|文[件档][里中]?|提到[了过]?|包含|搜索?|查?找|一下|帮我|我有|[请吗]",
    )
});
/// The text to work on follows in the request itself.
static REWORDS: LazyLock<Regex> = LazyLock::new(|| {
    let english = "(?:re(?:word|phrase|write)|translate|proofread)(?: (?:this|these|it|the following|in|to|more)[^:\n]{0,40})?";
    let chinese = "(?:改写|润色|翻译|校对)(?:[一成为得这以下][^:：\n]{0,12})?";
    pattern(&format!(r"^[^:：\n]{{0,40}}(?:{english}|{chinese})[:：\n]\s*\S"))
});
/// Then the files are to be listed, and not searched.
static FOLDER: LazyLock<Regex> = LazyLock::new(|| pattern("folder|directory|文件夹|目录"));

#[derive(Debug, PartialEq)]
pub struct Kind {
    pub source: Source,
    pub ending: Option<Ending>,
}

#[derive(Debug, PartialEq)]
pub enum Source {
    Nothing,
    /// It is in the request, whatever files share words with it.
    OwnText,
    Arithmetic,
    /// How many files are to be summarised, and how many asked.
    Files {
        summaries: usize,
        questions: usize,
    },
    /// Which files have some words.
    Search,
    Tool(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Email,
    Save,
    Edit,
}

/// A request whose form tells its kind needs no model.
pub fn plain(request: &Request) -> Option<Kind> {
    let source = match () {
        () if !request.named.is_empty() => None,
        () if REWORDS.is_match(&request.text) => Some(Source::OwnText),
        () if !request.missing.is_empty() || FOLDER.is_match(&request.rest) => None,
        () => (WHICH_FILES.is_match(&request.rest) && sought(&request.rest).chars().count() > 1)
            .then_some(Source::Search),
    };
    Some(Kind { source: source?, ending: None })
}

pub fn asks_for_email(request: &str) -> bool {
    static EMAIL: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?:draft|write|compose) (?:\w+ ){0,2}e-?mail|(?:起草|写).{0,8}邮件"));
    EMAIL.is_match(request)
}

/// The words that a request to search is after.
pub fn sought(request: &str) -> String {
    let rest = SEARCHING.replace_all(request, " ");
    let all = rest.split_whitespace().map(|word| word.trim_matches(|sign: char| !sign.is_alphanumeric()));
    all.filter(|word| !word.is_empty() && !words::is_empty(&word.to_lowercase()))
        .collect::<Vec<_>>()
        .join(" ")
}

/// With a target, the request has named a file to create, which settles how it ends.
pub fn grammar(request: &Request, has_files: bool, tools: &[&str], has_target: bool) -> String {
    let is_open = request.named.is_empty();
    let mut sources = Vec::new();
    // Unless a summary is spoken of, a plan that starts with one is a copy of the example.
    sources.extend(has_files.then(|| match SUMMARY.is_match(&request.rest) {
        true => "(ask|summarise)( and (ask|summarise))?",
        false => "summarise|ask( and ask)?",
    }));
    sources.extend((is_open && has_figures(&request.rest)).then_some("math"));
    let endings = if has_files && !has_target { "email|save|edit" } else { "email|save" };
    // These take no file, so they are not what a request about one needs.
    let tools = tools.iter().filter(|name| is_open || !["current_time", "list_files"].contains(name));
    let tools: Vec<&&str> = tools.filter(|_| !has_target).collect();

    let mut ways = Vec::new();
    ways.extend((!sources.is_empty()).then(|| match has_target {
        true => format!("({})", sources.join("|")),
        false => format!("({})(, then ({endings}))?", sources.join("|")),
    }));
    ways.extend((!has_target || is_open).then(|| endings.into()));
    ways.extend(is_open.then(|| "reply".into()));
    ways.extend((is_open && !has_target && SEARCH.is_match(&request.rest)).then(|| "find".into()));
    ways.extend((!tools.is_empty()).then(|| format!("use {}", any_of(tools))));
    ways.join("|")
}

pub fn read(reply: &str, odds: &[Token], request: &Request) -> Option<Kind> {
    let verb = reply.find([' ', ',']).unwrap_or(reply.len());
    let wish = odds::of_part(odds, 1..1 + verb);
    let wants_files: f64 = FILE_VERBS.iter().map(|verb| odds::of_start(odds, &format!("\"{verb}"))).sum();
    let is_forced = wish < LEAST_WISH || (reply == "ask" && wants_files < LEAST_WISH_FOR_FILES);
    if is_forced && request.named.is_empty() {
        return Some(Kind { source: Source::Nothing, ending: None });
    }
    let mut kind = parse(reply)?;
    if let Source::Files { summaries, questions } = &mut kind.source
        && *summaries > 0
        && wish < SURE_OF_SUMMARY
        && !SUMMARY.is_match(&request.rest)
    {
        (*summaries, *questions) = (0, 1);
    }
    Some(kind)
}

fn parse(reply: &str) -> Option<Kind> {
    let ending = |word: &str| match word {
        "email" => Some(Ending::Email),
        "save" => Some(Ending::Save),
        "edit" => Some(Ending::Edit),
        _ => None,
    };
    let alone = |source| Some(Kind { source, ending: None });
    match reply.split_once(' ') {
        None if reply == "find" => return alone(Source::Search),
        Some(("use", name)) => return alone(Source::Tool(name.into())),
        None if reply == "reply" || ending(reply).is_some() => {
            return Some(Kind { source: Source::Nothing, ending: ending(reply) });
        }
        _ => {}
    }
    let (start, ending) = match reply.split_once(", then ") {
        Some((start, end)) => (start, Some(ending(end)?)),
        None => (reply, None),
    };
    let count = |verb: &str| start.split(" and ").filter(|step| *step == verb).count();
    let source = match (count("summarise"), count("ask")) {
        _ if start == "math" => Source::Arithmetic,
        (0, 0) => return None,
        (summaries, questions) => Source::Files { summaries, questions },
    };
    Some(Kind { source, ending })
}

fn has_figures(text: &str) -> bool {
    !figures::of(text).is_empty() || text.contains(['十', '百', '千', '万'])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_plan_has_its_sources_and_its_ending() {
        let source = Source::Files { summaries: 1, questions: 1 };
        assert_eq!(
            parse("summarise and ask, then email"),
            Some(Kind { source, ending: Some(Ending::Email) })
        );
        assert_eq!(parse("Let me see."), None);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_name_is_sought_however_the_search_is_put(name in "[JKZ][a-z]{5,8}-[0-9]|[顺通达]{2,4}") {
            for request in [format!("Which of our documents contain {name}?"), format!("帮我找一下哪些文件里提到了{name}")] {
                prop_assert_eq!(&sought(&request), &name);
            }
        }
    }
}
