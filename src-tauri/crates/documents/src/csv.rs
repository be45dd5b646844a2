//! CSV that a spreadsheet opens as it was meant.

/// Excel ends a cell at one of these, depending on the PC's region and the file's name.
const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// Puts an apostrophe before each cell that Excel would run as a formula, and a byte-order mark
/// before text that it would otherwise misread. Every other byte stays as it is.
pub fn for_excel(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    let mark = if text.is_ascii() { "" } else { "\u{feff}" };
    format!("{mark}{}", defuse(text, formula_starts(text)))
}

/// Puts an apostrophe at each of the ascending offsets.
pub(crate) fn defuse(text: &str, starts: impl IntoIterator<Item = usize>) -> String {
    let (mut safe, mut done) = (String::new(), 0);
    for start in starts {
        safe.extend([&text[done..start], "'"]);
        done = start;
    }
    safe + &text[done..]
}

/// The offsets at which a formula starts under any of the delimiters, in ascending order. A cell
/// that is quoted for one delimiter may lie open under another.
pub(crate) fn formula_starts(text: &str) -> Vec<usize> {
    let mut starts = Vec::new();
    for delimiter in DELIMITERS {
        let mut at = 0;
        while at < text.len() {
            let end = at + cell_length(&text[at..], delimiter);
            let body = text[at..end].trim_start_matches(['"', ' ']);
            if runs(body) {
                starts.push(end - body.len());
            }
            at = end + 1;
        }
    }
    starts.sort_unstable();
    starts.dedup();
    starts
}

fn cell_length(text: &str, delimiter: char) -> usize {
    let (mut quoted, mut may_open) = (false, true);
    for (at, c) in text.char_indices() {
        match c {
            '"' if may_open => quoted = !quoted,
            _ if quoted => {}
            _ if [delimiter, '\n', '\r'].contains(&c) => return at,
            _ => may_open = false,
        }
    }
    text.len()
}

fn runs(cell: &str) -> bool {
    match cell.chars().next() {
        Some('=' | '@') => true,
        // A signed amount or a telephone number calls nothing, whatever its neighbours hold.
        Some('+' | '-') => {
            let head = cell.split(DELIMITERS).next().unwrap_or(cell);
            let reach = if head.contains('"') || cell.contains('|') { cell } else { head };
            reach.contains(['(', '|', '!']) && reach.contains(char::is_alphabetic)
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn formulas_become_text_and_numbers_stay() {
        let written =
            for_excel("=1+1,-5.20,+86 138,\"=HYPERLINK(\"\"x\"\")\"\n-2+cmd|' /C calc'!A0;@SUM(A1)");
        assert_eq!(
            written,
            "'=1+1,-5.20,+86 138,\"'=HYPERLINK(\"\"x\"\")\"\n'-2+cmd|' /C calc'!A0;'@SUM(A1)"
        );
    }

    #[test]
    fn quoted_text_is_touched_only_where_some_region_would_run_it() {
        for safe in ["a,\"ask Li, @Wang\"", "\"x;=1\n=2\",b", "-5,Refund (May)"] {
            assert_eq!(for_excel(safe), safe);
        }
        assert_eq!(for_excel("a,\"x;=1\""), "a,\"x;'=1\"");
    }

    #[test]
    fn chinese_gets_one_byte_order_mark() {
        assert_eq!(for_excel("姓名\n"), "\u{feff}姓名\n");
        assert_eq!(for_excel("\u{feff}姓名\n"), "\u{feff}姓名\n");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_csv_reader_finds_no_formula_and_nothing_lost(text in "[=@a1,;\"\n ]{0,24}") {
            let written = for_excel(&text);
            prop_assert_eq!(written.replace('\'', ""), text);
            for delimiter in *b",;" {
                let mut reader = ::csv::ReaderBuilder::new();
                reader.has_headers(false).flexible(true).delimiter(delimiter);
                for row in reader.from_reader(written.as_bytes()).records() {
                    prop_assert!(row.unwrap().iter().all(|cell| !cell.starts_with(['=', '@'])));
                }
            }
        }
    }
}
