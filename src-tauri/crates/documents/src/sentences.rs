//! A document as sentences, each exactly as it stands in the text.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::passage;
use crate::read::{Part, Position};

const LONGEST_CHARACTERS: usize = 600;
/// Of one paragraph.
const MOST_LINES: usize = 200;
/// A shorter line that ends without a stop is a title or an item, and was not wrapped.
const LEAST_WRAPPED_BYTES: usize = 30;

static HEADING: LazyLock<Regex> = LazyLock::new(|| crate::pattern(r"^#+\s+"));
static BULLET: LazyLock<Regex> = LazyLock::new(|| crate::pattern(r"^(?:[-*•·>–]\s+)+"));
static NUMBERED: LazyLock<Regex> =
    LazyLock::new(|| crate::pattern(r"^(?:[(（]?\w{1,2}[)）、]|\d[\d.]*\.\s)"));
static OPENS: LazyLock<Regex> = LazyLock::new(|| {
    crate::pattern(r"^(?-i:The|An?|All|Each|Every|It|Users?) |^(?:系统|用户|支持|#\d|[a-z]{1,5}-\d)")
});
static SHORTENED: LazyLock<Regex> = LazyLock::new(|| {
    let words = r"e\.g|i\.e|no|mrs?|ms|dr|vs|fig|approx|incl?|ltd|co|corp|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec";
    crate::pattern(&format!(r"(?:(?:^|[\s(])(?:{words})|^\S*\d|^\w)\.$"))
});

#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    /// A row of a table counts as one. One that runs over several lines or pages is joined.
    pub text: String,
    /// For an item of a list, the words that lead into the list.
    pub lead_in: Option<String>,
    /// It is a heading, or a line that heads or foots most pages.
    pub is_frame: bool,
    /// The part that it starts in, and the line there, counted from one.
    pub part: usize,
    pub line: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Blank,
    Heading,
    Running,
    Item,
    Plain,
}

struct Line<'a> {
    text: &'a str,
    kind: Kind,
    part: usize,
    number: usize,
}

impl Sentence {
    /// With its lead-in, without which an item may mean the opposite.
    pub fn whole(&self) -> String {
        self.lead_in.as_ref().map_or_else(|| self.text.clone(), |lead_in| format!("{lead_in} {}", self.text))
    }
}

/// `is_wrapped` is for plain text, where a line may end anywhere in a sentence.
pub fn of(parts: &[Part], is_wrapped: bool) -> Vec<Sentence> {
    let (running, lines): (Vec<_>, Vec<_>) =
        lines(parts).into_iter().partition(|line| line.kind == Kind::Running);
    let sentence = |line: &Line, text: &str, lead_in| Sentence {
        text: text.into(),
        lead_in,
        is_frame: matches!(line.kind, Kind::Heading | Kind::Running),
        part: line.part,
        line: line.number,
    };
    let (mut all, mut lead_in, mut rest) = (Vec::<Sentence>::new(), None, &lines[..]);
    while let Some(first) = rest.first() {
        let paragraph = rest.split_off(..paragraph_length(rest, is_wrapped)).unwrap_or_default();
        lead_in = match first.kind {
            Kind::Blank => continue,
            Kind::Item => all
                .pop_if(|last| last.text.ends_with([':', '：']) && !last.is_frame)
                .map(|last| last.whole())
                .or(lead_in),
            Kind::Heading | Kind::Running | Kind::Plain => None,
        };
        let (mut text, mut starts) = (String::new(), Vec::new());
        for line in paragraph.iter().filter(|line| line.kind != Kind::Blank) {
            let is_chinese = |sign: char| sign >= '\u{2e80}';
            text += if text.is_empty() || (text.ends_with(is_chinese) && line.text.starts_with(is_chinese)) {
                ""
            } else {
                " "
            };
            starts.push((text.len(), line));
            text += line.text;
        }
        let mut offset = 0;
        for piece in split(&text).into_iter().filter(|piece| piece.contains(char::is_alphanumeric)) {
            offset += text[offset..].find(piece).unwrap_or(0);
            let line = starts[starts.partition_point(|(start, _)| *start <= offset) - 1].1;
            all.push(sentence(line, piece, lead_in.clone()));
            offset += piece.len();
        }
    }
    all.extend(running.iter().map(|line| sentence(line, line.text, None)));
    all.sort_by_key(|one| (one.part, one.line));
    all
}

fn lines(parts: &[Part]) -> Vec<Line<'_>> {
    let pattern = |line: &str| line.trim().replace(|sign: char| sign.is_ascii_digit(), "");
    let mut at_edges: HashMap<String, usize> = HashMap::new();
    for part in parts.iter().filter(|part| matches!(part.position, Position::Page(_))) {
        let lines: Vec<&str> = part.text.lines().filter(|line| !line.trim().is_empty()).collect();
        let edges = lines.iter().enumerate().filter(|(place, _)| *place < 2 || place + 2 >= lines.len());
        edges.for_each(|(_, line)| *at_edges.entry(pattern(line)).or_default() += 1);
    }
    let is_running = |line: &str| {
        !ends(line) && at_edges.get(&pattern(line)).is_some_and(|count| *count >= 3.max(parts.len() / 2))
    };
    let mut all = Vec::new();
    for (part, Part { text, .. }) in parts.iter().enumerate() {
        for (line, number) in text.lines().map(str::trim).zip(1..) {
            let mark = HEADING.find(line).or_else(|| BULLET.find(line)).map_or(0, |mark| mark.end());
            let kind = match () {
                () if !line.contains(char::is_alphanumeric) => Kind::Blank,
                () if is_running(line) => Kind::Running,
                () if HEADING.is_match(line) => Kind::Heading,
                () if mark > 0 || NUMBERED.is_match(line) => Kind::Item,
                () => Kind::Plain,
            };
            all.push(Line { text: &line[mark..], kind, part, number });
        }
    }
    all
}

/// How many lines belong with the first. One that starts in lower case goes on with it. Any other does
/// only where lines are wrapped or a page ends, and only if a full stop then comes.
fn paragraph_length(lines: &[Line], is_wrapped: bool) -> usize {
    let (mut sure, mut last) = (1, 0);
    let is_open = |line: &Line| {
        matches!(line.kind, Kind::Item | Kind::Plain)
            && !ends(line.text)
            && !line.text.ends_with([':', '：', ';', '；', '|'])
    };
    for (place, next) in lines.iter().enumerate().skip(1).take(MOST_LINES) {
        let turns_page = next.part != lines[last].part;
        if next.kind == Kind::Blank
            && (turns_page || lines.get(place + 1).is_some_and(|after| after.part != next.part))
        {
            continue;
        }
        let is_lower = next.text.starts_with(char::is_lowercase);
        let may_wrap = (is_wrapped || turns_page)
            && lines[0].text.len() >= LEAST_WRAPPED_BYTES
            && !OPENS.is_match(next.text);
        if !is_open(&lines[last])
            || next.kind != Kind::Plain
            || next.text.starts_with('|')
            || !(is_lower || may_wrap)
        {
            break;
        }
        if (is_lower && sure == last + 1) || ends(next.text) || split(next.text).len() > 1 {
            sure = place + 1;
        }
        last = place;
    }
    sure
}

fn ends(line: &str) -> bool {
    line.trim_end().ends_with(['.', '!', '?', '。', '！', '？'])
}

fn split(line: &str) -> Vec<&str> {
    let (mut sentences, mut start) = (Vec::new(), 0);
    for (place, sign) in line.char_indices().filter(|_| !line.starts_with('|')) {
        let end = place + sign.len_utf8();
        let rest = &line[end..];
        let is_end = match sign {
            '。' | '！' | '？' => !rest.starts_with(['”', '）']),
            '.' | '!' | '?' => {
                rest.starts_with(' ')
                    && !rest.trim_start().starts_with(char::is_lowercase)
                    && !SHORTENED.is_match(line[start..end].trim())
            }
            _ => false,
        };
        if is_end {
            sentences.push(&line[start..end]);
            start = end;
        }
    }
    sentences.push(&line[start..]);
    let bounded = sentences.into_iter().flat_map(|sentence| passage::split(sentence, LONGEST_CHARACTERS));
    bounded.map(str::trim).filter(|sentence| !sentence.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn numbering_abbreviations_and_page_ends_break_no_sentence() {
        let texts = [
            "3.1. Keep it, e.g. In May. It costs 2.50. Gates must",
            "lock at night.\n- 门要锁。灯要关。",
            "# End",
        ];
        let page = |(text, number)| Part {
            position: Position::Page(number),
            text: format!("Site rules\n{text}\nPage {number}"),
        };
        let mut found = of(&texts.into_iter().zip(1..).map(page).collect::<Vec<_>>(), false);
        found.retain(|one| !one.is_frame);
        assert_eq!(
            found.iter().map(|one| (one.part, &*one.text)).collect::<Vec<_>>(),
            [
                (0, "3.1. Keep it, e.g. In May."),
                (0, "It costs 2.50."),
                (0, "Gates must lock at night."),
                (1, "门要锁。"),
                (1, "灯要关。")
            ]
        );
    }

    #[test]
    fn wrapped_lines_are_joined_and_an_item_keeps_its_lead_in() {
        let text = "Scope\nThe gate shall send each count to\nHQ within\n30\nseconds.\n门禁须在连续五次输错密码之后\n锁定。\n\
            It shall not:\n- open by itself\n- stay open\n#1 Guards can see who is on the site\nThe end came on Jan. 5.";
        let found = of(&[Part { position: Position::Whole, text: text.into() }], true);
        let wanted = [
            (1, "Scope"),
            (2, "The gate shall send each count to HQ within 30 seconds."),
            (6, "门禁须在连续五次输错密码之后锁定。"),
            (9, "It shall not: open by itself"),
            (10, "It shall not: stay open"),
            (11, "#1 Guards can see who is on the site"),
            (12, "The end came on Jan. 5."),
        ];
        assert_eq!(
            found.iter().map(|one| (one.line, one.whole())).collect::<Vec<_>>(),
            wanted.map(|(line, text)| (line, text.into()))
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_letter_is_lost_or_added(text in "(文|a|B|1|。|\\. |\n|- |\\|| ){0,60}", is_wrapped: bool) {
            let letters = |text: &str| text.replace(|sign: char| !sign.is_alphabetic(), "");
            let found = of(&[Part { position: Position::Whole, text: text.clone() }], is_wrapped);
            prop_assert_eq!(letters(&found.iter().map(|one| &*one.text).collect::<String>()), letters(&text));
        }
    }
}
