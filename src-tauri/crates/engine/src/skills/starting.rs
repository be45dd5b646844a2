//! Which skill a request starts, told from its words alone.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::Guide;
use crate::mentions::{pattern, words};

/// Chinese has these where English has the words that `words::is_empty` knows.
const LINKS: &str = "的 和 与 跟 及 、";

/// Words of so many jobs that they point to none.
const COMMON: &str = "write make create draft prepare send use user need want help new request note report form format file document company 帮我 一份 一个 生成 填写 起草 申请 报告 文件 文档 公司";

/// Before or after a routine's trigger, these speak of a result that is there already, or wish for none.
static CONSULTS: LazyLock<Regex> = LazyLock::new(|| {
    let english = "look|open|read|check|find|where|what|which|who|when|why|how|about|from|in|according|summari[sz]e|send|e?mail|translate|edit|update|delete|not|don|without";
    let chinese =
        "查 看|看 看|看 一 下|打 开|读|找|根 据|关 于|总 结|翻 译|修 改|删 除|不 要|不 用|别|怎 么|如 何";
    pattern(&format!("(?:^| )(?:{english}|{chinese})(?: |$)"))
});
static MAKES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "(?:^| )(?:make|write|create|generate|prepare|produce|run|draft|into|生 成|写|做|出|整 理|制 作)(?: |$)",
    )
});
static GOES_ON: LazyLock<Regex> =
    LazyLock::new(|| pattern("^(?:files?|says?|mentions?|里|中|文 件|说|在 哪|是 什 么)(?: |$)"));

/// The name after a leading slash, and the rest of the message.
pub fn slash(message: &str) -> Option<(&str, &str)> {
    let rest = message.trim_start().strip_prefix(['/', '／'])?;
    let (name, rest) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    Some((name, rest.trim()))
}

/// The skills that are named or triggered. In `request`, a file's name stands as `table` or `document`.
pub fn started<'a>(guides: impl Iterator<Item = &'a Arc<Guide>> + Clone, request: &str) -> Vec<Arc<Guide>> {
    let said = words::of(request);
    let named: Vec<_> = guides.clone().filter(|guide| is_named(guide, request, &said)).cloned().collect();
    if !named.is_empty() {
        return named;
    }
    let said = words::of(&unquoted(guides.clone(), request));
    let longest = |guide: &'a Arc<Guide>| {
        let spans = guide.triggers.iter().filter_map(|trigger| span(&said, trigger));
        Some((guide, spans.max_by_key(|span| span.len())?))
    };
    let found: Vec<_> = guides.filter_map(longest).collect();
    // A trigger that is only part of another's is not what was meant.
    let is_part = |span: &Range<usize>| {
        found.iter().any(|(_, other)| other != span && other.start <= span.start && span.end <= other.end)
    };
    let meant = found.iter().filter(|(guide, span)| !is_part(span) && !only_consults(guide, &said, span));
    meant.map(|(guide, _)| (*guide).clone()).collect()
}

/// The skills that a small model is offered. A routine runs with no further thought, so it takes more.
pub fn likely<'a>(guides: impl Iterator<Item = &'a Arc<Guide>> + Clone, request: &str) -> Vec<Arc<Guide>> {
    let request = &unquoted(guides.clone(), request);
    let (said, terms) = (words::of(request), words::telling(request));
    let is_likely = |guide: &&Arc<Guide>| {
        if guide.routine.is_none() {
            let about = [&guide.name, &guide.title.zh, &guide.description.en, &guide.description.zh]
                .map(String::as_str);
            let shared = words::found_in(&terms, &about.join(" "));
            return shared.len() >= 2 && shared.iter().any(|word| !words::has(COMMON, word));
        }
        guide.triggers.iter().any(|trigger| {
            let place = |word: &String| said.iter().position(|one| words::are_alike(one, word));
            let places: Option<Vec<usize>> = kept(trigger).iter().map(place).collect();
            let span = places.and_then(|places| Some(*places.iter().min()?..places.iter().max()? + 1));
            !trigger.contains('{') && span.is_some_and(|span| !only_consults(guide, &said, &span))
        })
    };
    guides.filter(|guide| guide.is_for_model).filter(is_likely).take(4).cloned().collect()
}

/// The request without its quotations, which are text to work on. One that is just a trigger, or is the
/// whole request, stays.
fn unquoted<'a>(guides: impl Iterator<Item = &'a Arc<Guide>> + Clone, request: &str) -> String {
    static QUOTATION: LazyLock<Regex> = LazyLock::new(|| pattern(r#""[^"]*"|“[^”]*”|「[^」]*」"#));
    let kept = |found: &regex::Captures| {
        let quoted = words::of(&found[0]);
        let is_all = |trigger: &String| span(&quoted, trigger).is_some_and(|span| span.len() == quoted.len());
        let stays =
            found[0] == *request.trim() || guides.clone().any(|guide| guide.triggers.iter().any(is_all));
        if stays { found[0].to_owned() } else { " quotation ".into() }
    };
    QUOTATION.replace_all(request, kept).into()
}

/// A name such as `pdf` is an ordinary word too, so it counts only alone or beside the word "skill".
fn is_named(guide: &Guide, request: &str, said: &[String]) -> bool {
    let lower = request.to_lowercase();
    let is_spelt_out = guide.name.contains(['-', '_'])
        && lower
            .split(|sign: char| !sign.is_ascii_alphanumeric() && !"-_".contains(sign))
            .any(|word| word == guide.name);
    let speaks_of_one =
        |word: &str| ["skill", "routine", "技能", "例行任务"].iter().any(|one| word.contains(one));
    is_spelt_out
        || [&guide.name, &guide.title.en, &guide.title.zh]
            .into_iter()
            .filter_map(|name| span(said, name))
            .any(|span| {
                let near = &said[span.start.saturating_sub(4)..said.len().min(span.end + 4)];
                span.len() == said.len() || speaks_of_one(&near.concat())
            })
}

fn only_consults(guide: &Guide, said: &[String], span: &Range<usize>) -> bool {
    if !guide.routine.as_ref().is_some_and(|routine| routine.saves()) {
        return false;
    }
    let before = said[span.start.saturating_sub(7)..span.start].join(" ");
    let last = |cue: &Regex| cue.find_iter(&before).last().map(|found| found.start());
    let is_refused = ["not", "don t", "不 要", "不 用", "别", "how", "怎 么", "如 何"]
        .iter()
        .any(|cue| format!(" {before} ").contains(&format!(" {cue} ")));
    is_refused
        || last(&CONSULTS) > last(&MAKES)
        || (last(&MAKES).is_none() && GOES_ON.is_match(&said[span.end..].join(" ")))
}

/// Where the words of `phrase` stand in order, with only small words between them.
fn span(said: &[String], phrase: &str) -> Option<Range<usize>> {
    let wanted = kept(phrase);
    let places: Vec<usize> =
        (0..said.len()).filter(|place| wanted.contains(&said[*place]) || !is_small(&said[*place])).collect();
    let fits =
        |run: &&[usize]| run.iter().zip(&wanted).all(|(place, word)| words::are_alike(&said[*place], word));
    let run = places.windows(wanted.len().max(1)).filter(|_| !wanted.is_empty()).find(fits)?;
    Some(run[0]..run[run.len() - 1] + 1)
}

/// A short phrase keeps its small words, or "how to" and "weather in" would match far too much.
fn kept(phrase: &str) -> Vec<String> {
    let all = words::of(phrase);
    let telling: Vec<String> = all.iter().filter(|word| !is_small(word)).cloned().collect();
    if telling.len() < 2 { all } else { telling }
}

fn is_small(word: &str) -> bool {
    words::is_empty(word) || words::is_among(LINKS, word)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_trigger_is_found_wherever_it_is_typed(before in "[a-f 请帮,]{0,12}", trigger in "[g-m]{4,8}( of [n-r]{4,8})?|[车队油费]{2,4}", after in "[a-f 吧!]{0,8}") {
            let said = words::of(&format!("{before} {} {after}", trigger.to_uppercase()));
            prop_assert_eq!(span(&said, &trigger).map(|span| said[span].to_vec()), Some(words::of(&trigger)));
            prop_assert_eq!(span(&words::of(&format!("{before} {after}")), &trigger), None);
        }
    }
}
