//! CSV that a spreadsheet opens as it was meant.

use std::borrow::Cow;

/// Characters that Excel may take as the end of a cell, depending on the PC's region.
const SEPARATORS: [char; 5] = [',', ';', '\t', '\n', '\r'];

/// Puts an apostrophe before each cell that Excel would run as a formula, and a byte-order mark
/// before text that it would otherwise misread. Every other byte stays as it is.
pub fn for_excel(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    let mark = if text.is_ascii() { "" } else { "\u{feff}" };
    std::iter::once(Cow::from(mark)).chain(text.split_inclusive(SEPARATORS).map(defuse)).collect()
}

fn defuse(cell: &str) -> Cow<'_, str> {
    let body = cell.trim_start_matches(['"', ' ']);
    let runs = match body.chars().next() {
        Some('=' | '@') => true,
        // A signed amount or a telephone number calls nothing.
        Some('+' | '-') => body.contains(['(', '|', '!']) && body.contains(char::is_alphabetic),
        _ => false,
    };
    if runs { format!("{}'{body}", &cell[..cell.len() - body.len()]).into() } else { cell.into() }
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
