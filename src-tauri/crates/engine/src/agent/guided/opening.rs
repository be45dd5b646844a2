//! What every guided prompt starts with: the instructions, an example of each task, and the user's
//! files. It is the same from turn to turn, so the server reads it once and then has it in its cache.

use super::catalog::Catalog;
use crate::Result;
use crate::engine::Core;
use crate::model::{ChatModel, Entry, Prompt};
use crate::tools::Toolbox;

const SYSTEM: &str = "You are Deskhand, an office assistant. Answer briefly, in the user's language.";

/// Each task is recognised by the word before its last colon.
const EXAMPLES: &[(&str, &str)] = &[
    ("Reply: morning!", "Good morning! What can I do for you?"),
    ("Reply: 复式记账是什么意思", "复式记账是把每笔业务同时记入借方和贷方，两边金额相等。"),
    (
        "Before: fuel for the Hull vans\nAnswer: Total: 812\nRestate: and the average?",
        r#""average fuel for the Hull vans""#,
    ),
    (
        "Before: which van is oldest\nAnswer: Van: KX12; Depot: Hull\nRestate: who drives it",
        r#""who drives KX12""#,
    ),
    ("Restate: when does the gate shut", r#""same""#),
    ("Calculate: 3 boxes of 12 at 4.20 each, less 5%", r#""3 * 12 * 4.20 * (1 - 5%)""#),
    (
        "Text:\nThe gate shuts at 19:00. Visitors sign in with the porter.\nQuestion: 大门几点关",
        r#""大门 19:00 关闭。""#,
    ),
    ("Question: is there a bike shed", r#""NONE""#),
    ("Question: who do guests report to", r#""Visitors sign in with the porter.""#),
    (
        "Lines:\n* Gate: code 1180\n* Keys: top drawer\nEdit: gate code is now 7702",
        r#"{"old":"* Gate: code 1180","new":"* Gate: code 7702"}"#,
    ),
    ("Edit: note that the bins go out on mondays", r#"{"add":"* Bins go out on Mondays"}"#),
    (
        "Facts:\nJo Park: 412.50\nRequest: find the top fuel user, thank them for their receipts in jo.txt\nWrite the text that goes in jo.txt, and nothing else.",
        "Dear Jo Park,\n\nThank you for your fuel receipts, which come to 412.50.",
    ),
    (
        "Table t (fleet): van, driver, depot, serviced DATE, fuel NUMBER, insured\nSQL: how many vans have we got",
        r#""SELECT COUNT(*) FROM t""#,
    ),
    (
        "Named: depot = 'Hull North', period = 'march'\nSQL: fuel spend for uninsured vans at hull in march",
        r#""SELECT SUM(fuel) FROM t WHERE depot = 'Hull North' AND period = 'march' AND insured = 'no'""#,
    ),
    ("SQL: 哪个司机油费最高", r#""SELECT driver, SUM(fuel) FROM t GROUP BY driver ORDER BY 2 DESC LIMIT 1""#),
    ("Named: van = 'KX12'\nSQL: who drives kx12", r#""SELECT driver FROM t WHERE van = 'KX12'""#),
    (
        "Named: period = 'Q2'\nSQL: what did we spend on diesel altogether in q2",
        r#""SELECT SUM(fuel) FROM t WHERE period = 'Q2'""#,
    ),
    ("SQL: what is the speed limit in the yard", r#""NONE""#),
    ("The values of insured are 'Covered', 'Lapsed'.\nWhich means 'no'?", r#""Lapsed""#),
    (
        "Sort each request:\n\
        ask FILE: any question about the user's workplace, its rules or its figures\n\
        edit FILE: add to it or change it\n\
        summarise FILE\n\
        find WORDS: say which files have them\n\
        math: sums on numbers that are all in the request\n\
        email, save: write something new\n\
        reply: small talk, general knowledge, rewording\n\
        Files:\nfleet: table of Van, Driver, Depot, Serviced, Fuel\nhouse_rules: Opening hours, Visitors\nsite_notes: Gate, Keys\n\n\
        Sort: total fuel for the vans serviced in june",
        r#""ask fleet""#,
    ),
    ("Sort: what is 8% on top of 950", r#""math""#),
    ("Sort: if my dog is quiet can I bring it in", r#""ask house_rules""#),
    ("Sort: what does VAT mean", r#""reply""#),
    ("Sort: put the spare key's new place in the notes", r#""edit site_notes""#),
    ("Sort: 一辆车每天40元，5辆车3天多少钱", r#""math""#),
    (
        "Sort: summarise the rules, get our oldest van, and mail both to Jo",
        r#""summarise house_rules and ask fleet, then email""#,
    ),
    ("Sort: 哪个司机油费最高", r#""ask fleet""#),
];

pub async fn opening(core: &Core, toolbox: &Toolbox, model: &ChatModel) -> Result<(Prompt, Catalog)> {
    let catalog = Catalog::standing(core, toolbox, model.context).await?;
    let example = |(task, reply): &(&str, &str)| {
        [Entry::User((*task).into()), Entry::Assistant { content: (*reply).into(), calls: Vec::new() }]
    };
    let notes = core.store.notes().await?;
    let mut own = format!("{}", catalog.listing());
    own.extend(notes.iter().flat_map(|note| ["\nRemember: ", &note.text]));
    let entries = EXAMPLES.iter().flat_map(example).chain([Entry::User(own)]).collect();
    Ok((Prompt { system: SYSTEM.into(), entries, is_brief: true, ..Prompt::default() }, catalog))
}

/// The opening, then the entries. The first joins the opening's last, since many templates insist
/// that the user and the assistant take turns.
pub fn put(opening: &Prompt, entries: Vec<Entry>) -> Prompt {
    let mut prompt = opening.clone();
    for entry in entries {
        match (prompt.entries.last_mut(), entry) {
            (Some(Entry::User(last)), Entry::User(next)) => last.extend(["\n\n", &next]),
            (_, entry) => prompt.entries.push(entry),
        }
    }
    prompt
}
