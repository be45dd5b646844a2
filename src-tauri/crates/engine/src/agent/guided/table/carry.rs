//! A follow-up that only names another value or period needs no model to be understood: it is the
//! earlier request with that one thing changed.

use super::named::mentions;
use super::view::{self, View};
use crate::Result;
use crate::agent::guided::catalog::{Catalog, Item};
use crate::engine::Core;
use crate::mentions::{pattern, periods, words};

/// With any other word, a follow-up may be asking for something else.
const FILLERS: &str = "actually again also instead meant mean now oh ok okay oops pls same sorry thanks then too \
    那 么 哦 噢 嗯 呃 哎 呀 嘛 呢 啊 吧 的 是 多 少 只 看 算 要 换 改 成 再 还 有 不 对 我 说 错 了 份 抱 歉 好 意 思";

/// `asked` are the user's messages, ending with the follow-up. The last answer came from `item`.
pub async fn carried(core: &Core, catalog: &Catalog, item: &Item, asked: &[&str]) -> Result<Option<String>> {
    let view = View::open(core, catalog, item, view::sheets(item), &asked.join(" "), &[]).await?;
    let start = asked.iter().rposition(|message| !only_narrows(&view, message));
    let Some(start) =
        start.filter(|start| start + 1 < asked.len() && words::telling(asked[*start]).len() >= 2)
    else {
        return Ok(None);
    };
    let change = |request: String, next: &&str| {
        let mut request = if periods::without(next) == *next { request } else { periods::without(&request) };
        let new = mentions(&view, next);
        for old in
            mentions(&view, &request).iter().filter(|old| new.iter().any(|new| new.column == old.column))
        {
            request = pattern(&words::of(&old.words).join(r"\W*")).replace(&request, "").into();
        }
        format!("{} {next}", request.trim_end_matches(['?', '？', '.', '。', ' ']))
    };
    Ok(Some(asked[start + 1..].iter().fold(asked[start].into(), change)))
}

fn only_narrows(view: &View, message: &str) -> bool {
    let undated = periods::without(message);
    let (named, said) = (mentions(view, &undated), words::of(&undated));
    let is_accounted_for = |(place, word): (usize, &String)| {
        let is_filler = words::is_among(FILLERS, word) || words::is_empty(word);
        let is_column = named.iter().any(|mention| words::of(&mention.column).contains(word));
        (is_filler && !["not", "no", "who", "which", "when", "where", "many"].contains(&word.as_str()))
            || is_column
            || named.iter().any(|mention| mention.span.contains(&place))
    };
    let has_dates = view.fields.iter().any(view::Field::is_date);
    (!named.is_empty() || (has_dates && undated != message)) && said.iter().enumerate().all(is_accounted_for)
}
