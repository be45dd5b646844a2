//! What every guided prompt starts with: a few examples, and the user's files. It is the same from
//! turn to turn, so the server reads it once and then has it in its cache.
//!
//! Only the short choices have examples. With many more, a small model mixes the tasks up; with the
//! examples as text and not as turns, it ignores their form. The choice of a file has none, since the
//! model would then pick whichever file is most like the example's.

use super::catalog::Catalog;
use crate::Result;
use crate::engine::Core;
use crate::model::{ChatModel, Entry, Prompt};
use crate::tools::Toolbox;

const SYSTEM: &str = "You are Deskhand, an office assistant. Answer briefly, in the user's language.";

const EXAMPLES: &[(&str, &str)] = &[
    (
        "Lines:\n* Gate: code 1180\n* Keys: top drawer\nEdit: gate code is now 7702",
        r#"{"old":"* Gate: code 1180","new":"* Gate: code 7702"}"#,
    ),
    ("Edit: note that bins go out on mondays", r#"{"add":"* Bins go out on Mondays"}"#),
    ("Arithmetic: 3 boxes of 12 at 4.20 each, less 5%", r#""3 * 12 * 4.20 * (1 - 0.05)""#),
    (
        "Table t (fleet): van, driver, depot, serviced DATE, fuel NUMBER, insured\nSQL: how many vans have we got",
        r#""SELECT COUNT(*) FROM t""#,
    ),
    (
        "Named: depot = 'Hull North'\nSQL: fuel spend for uninsured vans at hull",
        r#""SELECT SUM(fuel) FROM t WHERE depot = 'Hull North' AND insured = 'no'""#,
    ),
    ("SQL: 哪个司机油费最高", r#""SELECT driver, SUM(fuel) FROM t GROUP BY driver ORDER BY 2 DESC LIMIT 1""#),
    ("Named: van = 'KX12'\nSQL: who drives kx12", r#""SELECT driver FROM t WHERE van = 'KX12'""#),
    ("SQL: what did diesel cost us", r#""SELECT SUM(fuel) FROM t""#),
    ("SQL: what is the speed limit in the yard", r#""NONE""#),
    (
        "Sort each request:\n\
        ask: any question about the user's workplace, its people, rules or figures\n\
        edit: add to a file or change it\n\
        summarise: a file\n\
        find: say which files have some words\n\
        math: sums on numbers that are all in the request\n\
        email, save: write something new\n\
        reply: small talk, general knowledge, rewording\n\n\
        Request: what did we spend on average in june\nSort:",
        r#""ask""#,
    ),
    ("Request: what is 8% on top of 950\nSort:", r#""math""#),
    ("Request: if my dog is quiet can I bring it in\nSort:", r#""ask""#),
    ("Request: my boss keeps saying VAT, what does it mean\nSort:", r#""reply""#),
    ("Request: put the spare key's new place in the notes\nSort:", r#""edit""#),
    ("Request: make this sound kinder: move your van\nSort:", r#""reply""#),
    ("Request: 一辆车每天40元，5辆车3天多少钱\nSort:", r#""math""#),
    (
        "Request: summarise the rules, get our oldest van, and mail both to Jo\nSort:",
        r#""summarise and ask, then email""#,
    ),
    ("Request: 哪个司机油费最高\nSort:", r#""ask""#),
];

pub async fn opening(core: &Core, toolbox: &Toolbox, model: &ChatModel) -> Result<(Prompt, Catalog)> {
    let catalog = Catalog::standing(core, toolbox, model.context).await?;
    let example = |(task, reply): &(&str, &str)| {
        [Entry::User((*task).into()), Entry::Assistant { content: (*reply).into(), calls: Vec::new() }]
    };
    let mut own = catalog.listing();
    let notes = core.store.notes().await?;
    own.extend(notes.iter().flat_map(|note| ["\nThe user asked you to remember: ", &note.text]));
    let entries = EXAMPLES.iter().flat_map(example).chain([Entry::User(own)]).collect();
    Ok((Prompt { system: SYSTEM.into(), entries, is_brief: true, ..Prompt::default() }, catalog))
}

/// The opening, then the entries. Neighbours of one role are joined, since many templates insist that
/// the user and the assistant take turns.
pub fn put(opening: &Prompt, entries: Vec<Entry>) -> Prompt {
    let mut prompt = opening.clone();
    for entry in entries {
        match (prompt.entries.last_mut(), entry) {
            (Some(Entry::User(last)), Entry::User(next))
            | (Some(Entry::Assistant { content: last, .. }), Entry::Assistant { content: next, .. }) => {
                last.extend(["\n\n", &next])
            }
            (_, entry) => prompt.entries.push(entry),
        }
    }
    prompt
}

/// As [`put`], for a task that is answered in words. Straight after the examples, the model would sort it.
pub fn put_in_words(opening: &Prompt, entries: Vec<Entry>) -> Prompt {
    let content = "Understood. No more sorting: I will now answer in ordinary sentences.".into();
    put(opening, [Entry::Assistant { content, calls: Vec::new() }].into_iter().chain(entries).collect())
}
