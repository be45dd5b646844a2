//! The characters of a PDF: what stands for what, and where a space belongs.

use unicode_normalization::UnicodeNormalization;

/// Simplified radicals that fonts share with whole characters. Unicode gives them no equivalents.
const RADICALS: &str = "⺟母⺠民⻁虎⻄西⻅见⻆角⻉贝⻋车⻑長⻒镸⻓长⻔门⻘青⻙韦⻚页⻛风⻜飞⻝食⻢马⻣骨⻤鬼⻥鱼⻦鸟⻧卤⻨麦⻩黄⻪黾⻫斉⻬齐⻭歯⻮齿⻯竜⻰龙⻲亀⻳龟";

/// Replaces ligatures and look-alike code points with what a person would type. Full-width
/// punctuation, superscripts and circled numbers mean something, and stay.
pub fn normalise(text: &str) -> String {
    let mut normal = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\u{2E80}'..='\u{2EFF}' => {
                normal.push(RADICALS.chars().skip_while(|r| *r != c).nth(1).unwrap_or(c))
            }
            // The radical for a door stands for the simplified character in nearly every font.
            '\u{2F3E}' => normal.push('户'),
            '\u{2F00}'..='\u{2FDF}' | '\u{F900}'..='\u{FB06}' | '\u{2F800}'..='\u{2FA1F}' => {
                normal.extend(c.nfkc())
            }
            // Word's bullets, from symbol fonts.
            '\u{F06C}' | '\u{F06E}' | '\u{F075}' | '\u{F0A7}' | '\u{F0B7}' | '\u{F0D8}' | '•' => {
                normal.push('-')
            }
            _ => normal.push(c),
        }
    }
    normal
}

/// What a font without a table of its characters decodes to.
pub fn is_undecoded(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{FFFD}' | '\u{E000}'..='\u{EFFF}' | '\u{F100}'..='\u{F8FF}' | '\u{F0000}'..)
}

/// Chinese and Japanese, which put no spaces between words.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{2E80}'..='\u{9FFF}' | '\u{FF00}'..='\u{FF9F}' | '\u{20000}'..='\u{3FFFF}')
}

/// Appends text that a small gap or the end of a line set apart.
pub fn append(text: &mut String, more: &str) {
    if !text.ends_with(is_unspaced) && !more.starts_with(is_unspaced) {
        text.push(' ');
    }
    text.push_str(more);
}

/// Closes up Chinese that was spread out for looks, as in `合 同 书`. Spaces between words stay.
pub fn close_up(text: &str) -> String {
    let mut closed = String::with_capacity(text.len());
    let mut after_single = false;
    for word in text.split_whitespace() {
        let mut letters = word.trim_end_matches(['：', ':']).chars();
        let is_single = letters.next().is_some_and(is_unspaced) && letters.next().is_none();
        if !(closed.is_empty() || after_single && is_single) {
            closed.push(' ');
        }
        closed.push_str(word);
        after_single = is_single;
    }
    closed
}

/// Cuts the rows of dots in a table of contents, and the rules of a form, down to three marks.
pub fn shorten_leaders(text: &str) -> String {
    let is_mark = |c: char| matches!(c, '.' | '…' | '·' | '_');
    let mut short = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, run)) = rest.find(is_mark).map(|start| rest.split_at(start)) {
        rest = run.trim_start_matches(|c| is_mark(c) || c == ' ');
        let run = &run[..run.len() - rest.len()];
        short.push_str(before);
        if run.matches(is_mark).count() > 4 {
            short.extend(run.matches(is_mark).take(3).chain([" "]));
        } else {
            short.push_str(run);
        }
    }
    short + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn look_alikes_become_the_characters_that_people_type() {
        assert_eq!(normalise("⼈⺠币 ⻓ \u{F90A} oﬃce （①）m²"), "人民币 长 金 office （①）m²");
    }

    #[test]
    fn leaders_are_shortened_and_other_dots_stay() {
        assert_eq!(shorten_leaders("2.1 Terms . . . . . . . 14"), "2.1 Terms ... 14");
        assert_eq!(shorten_leaders("Wait... a_b. 好……"), "Wait... a_b. 好……");
    }

    #[test]
    fn only_spread_out_characters_are_closed_up() {
        assert_eq!(close_up("合 同 书 张三 李四 甲 方： a b"), "合同书 张三 李四 甲方： a b");
    }
}
