//! The names of files in a request. Names have spaces and Chinese has none, so where a name starts
//! is told by the files that exist, by quotation marks, or else by the word that leads up to it.

use std::sync::LazyLock;

use deskhand_documents::file_name;
use deskhand_documents::kind::is_document_name;
use regex::Regex;

use super::{pattern, words};
use crate::reach::{Place, is_table_name};

static EXTENSION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\.[a-z][a-z0-9]{1,7}"));
static CHINESE_LEAD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"[存写放名加出][到为成入进在至]|叫做?|名字是|^(?:帮我|请)?(?:把|总结|打开|看看|查|读)(?:一下)?")
});
static WRITES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?-u:\b)(?:save|write|put|create|make|export|store|call it|stick)(?-u:\b)|[存写建放]|生成|导出")
});
static READS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u:\b)(?:of|from|about|read|open|using|for|with|on) $|[从读据用] ?$"));
const LEADS: [&str; 8] = ["into", "onto", "called", "named", "new", "under", "save", "name"];
const LONGEST_NAME_WORDS: usize = 4;

#[derive(Default)]
pub struct Mentioned {
    /// For each name, the files that have it.
    pub existing: Vec<Vec<Place>>,
    pub missing: Vec<String>,
    /// The request without the names, whose words would pass for values and dates.
    pub rest: String,
    /// The request with `table` or `document` in the place of each name.
    pub outline: String,
}

pub fn of(request: &str, files: &[Place]) -> Mentioned {
    let (mut mentioned, mut done) = (Mentioned::default(), 0);
    for extension in EXTENSION.find_iter(request).filter(|found| is_document_name(found.as_str())) {
        let text = &request[done..extension.end()];
        let guess = guess(text);
        if guess.len() == extension.len() || guess.contains("://") || guess.contains('@') {
            continue;
        }
        let written = text.replace('\\', "/").to_lowercase();
        let lengths = files.iter().filter_map(|file| Some((ending(&written, file)?, file)));
        let longest = lengths.clone().map(|(length, _)| length).max();
        let length = match longest {
            Some(longest) => {
                let named = lengths.filter(|(length, _)| *length == longest);
                mentioned.existing.push(named.map(|(_, file)| file.clone()).collect());
                longest
            }
            None => {
                mentioned.missing.push(guess.into());
                guess.len()
            }
        };
        let before = &text[..text.floor_char_boundary(text.len().saturating_sub(length))];
        mentioned.rest.extend([before, " "]);
        mentioned.outline.extend([before, if is_table_name(text) { " table " } else { " document " }]);
        done = extension.end();
    }
    mentioned.rest += &request[done..];
    mentioned.outline += &request[done..];
    mentioned
}

/// Whether the words before a name plainly ask for such a file to be written.
pub fn is_to_write(request: &str, name: &str) -> bool {
    let before = request.split(name).next().unwrap_or_default();
    WRITES.is_match(before) && !READS.is_match(before)
}

/// The length of the file's path, or else of its name, if `written` ends with that.
fn ending(written: &str, file: &Place) -> Option<usize> {
    [file.whole().replace('\\', "/"), file.shown.clone(), file_name(&file.real)].iter().find_map(|name| {
        let before = written.strip_suffix(&name.to_lowercase())?;
        let goes_on = before.ends_with(|sign: char| sign.is_ascii_alphanumeric() || "/_-".contains(sign));
        (!goes_on).then_some(written.len() - before.len())
    })
}

/// The name that `text` ends with.
fn guess(text: &str) -> &str {
    let clause =
        text.rsplit(|sign| "\"“‘`「《”」》,;，。；：、?？!！\n".contains(sign)).next().unwrap_or(text);
    let is_quoted = text[..text.len() - clause.len()].ends_with(['"', '“', '‘', '`', '「', '《'])
        && (!text.contains('"') || text.matches('"').count() % 2 == 1);
    let last_word = clause.rsplit(' ').next().unwrap_or(clause);
    if is_quoted && !clause.starts_with(' ') {
        return clause;
    }
    if let Some(lead) = CHINESE_LEAD.find_iter(clause).last() {
        return clause[lead.end()..].trim();
    }
    let is_lead = |(gap, _): &(usize, &str)| {
        let word = clause[..*gap].rsplit(' ').next().unwrap_or_default().to_lowercase();
        words::is_empty(&word) || LEADS.contains(&&*word) || word.ends_with(':')
    };
    // After "as", the words of a name may be any.
    if let Some((_, name)) =
        clause.rsplit_once(" as ").filter(|(_, name)| name.split(' ').count() <= 3 && !name.starts_with("a "))
    {
        return name.trim_matches(['\'', ' ']);
    }
    let lead = clause.rmatch_indices(' ').take(LONGEST_NAME_WORDS).find(is_lead);
    lead.map_or(last_word, |(gap, _)| &clause[gap..]).trim_matches(['\'', ' '])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn place(shown: &str) -> Place {
        Place { real: format!("/work/{shown}").into(), shown: shown.into() }
    }

    #[test]
    fn a_new_name_starts_where_the_words_before_it_end() {
        for (request, name) in [
            ("put it in Vans/june fuel.md thanks", "Vans/june fuel.md"),
            ("save it as for Jo.txt", "for Jo.txt"),
            ("Translate memo.docx please", "memo.docx"),
            ("call it \"on the road.txt\".", "on the road.txt"),
            ("算好以后保存到油费.xlsx里", "油费.xlsx"),
            ("把“查轮胎”存到 车队.txt", "车队.txt"),
            ("存为 六月 油费.csv，谢谢", "六月 油费.csv"),
        ] {
            assert_eq!(of(request, &[]).missing, [name], "{request}");
        }
    }

    #[test]
    fn a_file_is_known_by_its_name_but_not_by_the_end_of_another() {
        let files = [place("Vans/fleet list.csv"), place("a.txt")];
        let mentioned = of("count Fleet List.csv into extra.txt at example.org", &files);
        assert_eq!(mentioned.existing[0][0].shown, "Vans/fleet list.csv");
        assert_eq!(mentioned.missing, ["extra.txt"]);
        assert_eq!(mentioned.rest, "count   into   at example.org");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_name_is_always_a_piece_of_the_request(request in "(in|İ|存到|油|a|\\.txt|\\.md| |\"|/){0,12}") {
            for name in of(&request, &[place("a.txt")]).missing {
                prop_assert!(request.contains(&name));
            }
        }
    }
}
