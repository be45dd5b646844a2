//! Finds what a request mentions: files, periods, figures and the values of cells. No model is asked,
//! and nothing here decides what the user wants done.

pub mod figures;
pub mod files;
pub mod periods;
pub mod words;

use deskhand_protocol::Language;

/// The language to answer in. Names of files and cells may be in the other one.
pub fn language(request: &str) -> Language {
    let words = words::of(request);
    let chinese = words.iter().filter(|word| words::is_spaceless(word)).count();
    if chinese > 0 && chinese * 3 >= (words.len() - chinese) * 4 { Language::Zh } else { Language::En }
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
