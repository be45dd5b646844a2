//! Picks the values of fields out of a text. One counts only if the text has it, sign for sign.

use deskhand_documents::sentences::Sentence;
use serde_json::{Value, json};

use super::mechanism::{Question, Task, object};
use crate::mentions::{figures, words};

/// A value as the document has it, and the sentence that it is in.
pub struct Found {
    pub field: usize,
    pub value: String,
    pub sentence: Sentence,
}

/// The fields that are still wanted, each with its place among all.
pub struct Picking<'a>(pub Vec<(usize, &'a String)>);

impl Task for Picking<'_> {
    type Unit = Sentence;
    type Item = Found;

    fn question(&self, units: &[Sentence]) -> Question {
        let (lines, names): (Vec<String>, Vec<&str>) = (
            units.iter().map(Sentence::whole).collect(),
            self.0.iter().map(|(_, name)| name.as_str()).collect(),
        );
        Question {
            instructions: "Copy each field's value from the text, exactly as it is written there. Leave it empty if the text does not give it.".into(),
            examples: &[(
                "Van hire\nThe van is lent to Orla Finch from 3 May.\n\nFields: borrower, deposit",
                r#"{"borrower":"Orla Finch","deposit":""}"#,
            )],
            text: format!("{}\n\nFields: {}", lines.join("\n"), names.join(", ")),
            schema: object(names.iter().map(|name| (*name, json!({"type": "string"})))),
            reply_tokens: 20 + 80 * names.len(),
        }
    }

    fn read(&self, units: &[Sentence], reply: &Value) -> std::result::Result<Vec<Found>, String> {
        let mut found = Vec::new();
        for (field, name) in &self.0 {
            let value = reply[name].as_str().ok_or("Give every field, as text.")?.trim();
            if value.contains(char::is_alphanumeric)
                && !words::is_among("none null unknown na 无 未知", &value.to_lowercase().replace('/', ""))
            {
                // Where the value stands several times, it is meant beside the field's name.
                let has_value = quoting(value);
                let holding = units.iter().filter(|one| has_value(&one.whole()));
                let sentence =
                    holding.min_by_key(|one| !one.whole().to_lowercase().contains(&name.to_lowercase()));
                let sentence = sentence.ok_or_else(|| {
                    format!(
                        "The text does not have “{value}”. Copy {name} as it is written, or leave it empty."
                    )
                })?;
                found.push(Found { field: *field, value: value.into(), sentence: sentence.clone() });
            }
        }
        Ok(found)
    }
}

pub fn is_quoted(value: &str, text: &str) -> bool {
    quoting(value)(text)
}

/// Tells whether a text has the value. Case, spacing and thousands commas do not count. Part of a word or of
/// a figure is no quotation.
fn quoting(value: &str) -> impl Fn(&str) -> bool {
    let value = figures::without_commas(value.trim());
    let signs: Vec<String> = value
        .chars()
        .filter(|sign| !sign.is_whitespace())
        .map(|sign| regex::escape(&sign.to_string()))
        .collect();
    let edge = |sign: Option<char>, of_figure: &'static str, of_word: &'static str| match sign {
        Some('0'..='9') => of_figure,
        Some(sign) if sign.is_ascii_alphabetic() => of_word,
        _ => "",
    };
    let before = edge(value.chars().next(), r"(?:^|[^0-9.\-−]|[^0-9]\.|[a-z0-9]-)", "(?:^|[^a-z])");
    let after = edge(value.chars().next_back(), r"(?:$|[^0-9.%‰万亿]|\.0*(?:$|[^0-9]))", "(?:$|[^a-z])");
    let quotation = regex::Regex::new(&format!("(?i){before}{}{after}", signs.join(r"\s*")));
    move |text| quotation.as_ref().is_ok_and(|quotation| quotation.is_match(&figures::without_commas(text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sign_a_unit_or_a_digit_more_is_another_value() {
        let text = "Acme Inc. Holdings owes -500 EUR, $300 and 1,250.00, at 5‰。共12万元，甲方为华光 公司。";
        for value in ["acme inc. holdings", "-500 EUR", "$300", "300", "1250", "5‰", "12万元", "华光公司"]
        {
            assert!(is_quoted(value, text), "{value}");
        }
        for value in ["500", "-300", "€300", "250", "5%", "5", "12", "Hold"] {
            assert!(!is_quoted(value, text), "{value}");
        }
    }
}
