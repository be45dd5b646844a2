//! Finds what a request mentions: files, periods, figures and the values of cells. No model is asked,
//! and nothing here decides what the user wants done.

pub mod figures;
pub mod files;
pub mod periods;
pub mod words;

use std::sync::LazyLock;

use deskhand_protocol::Language;
use regex::Regex;

/// The language to answer in. Names of files and cells may be in the other one.
pub fn language(request: &str) -> Language {
    let words = words::of(request);
    let chinese = words.iter().filter(|word| words::is_spaceless(word)).count();
    if chinese > 0 && chinese * 3 >= (words.len() - chinese) * 4 { Language::Zh } else { Language::En }
}

/// The email addresses, parted by commas.
pub fn addresses(request: &str) -> String {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[a-z0-9._+-]+@[a-z0-9-]+(?:\.[a-z0-9-]+)+"));
    ADDRESS.find_iter(request).map(|found| found.as_str()).collect::<Vec<_>>().join(", ")
}

/// Otherwise results are saved as code words them, which is exact and takes no time.
pub fn asks_for_prose(request: &str) -> bool {
    static PROSE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"draft|write (?:\w+ )?an? |a (?:short|brief|polite) |letter|e-?mail|message|起草|写一?[封份条段个]|[封短]信|邮件",
        )
    });
    PROSE.is_match(request)
}

/// Compiles a pattern that is written in this crate, ignoring the case of ASCII letters.
pub fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(&format!("(?i){source}")).expect("the crate's own patterns are valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_in_another_script_does_not_change_the_language() {
        assert_eq!(language("How much did the 仓库 spend on tape?"), Language::En);
        assert_eq!(language("帮我看看 Hull North 的油费"), Language::Zh);
    }
}
