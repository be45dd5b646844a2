//! Reads values as models write them: JSON or Python, with the usual slips.
//!
//! It only reads what is there. Text whose closing quote is missing is not guessed at.

use std::collections::BTreeSet;

use serde_json::{Map, Number, Value};

const DEEPEST: usize = 32;
pub const UNCLOSED: &str = "closed a bracket that was left open";

pub struct Reader<'a> {
    pub rest: &'a str,
    /// What had to be put right.
    pub slips: BTreeSet<&'static str>,
    depth: usize,
}

/// The value that is all of `text`.
pub fn whole(text: &str) -> Option<Value> {
    let mut reader = Reader::new(text);
    reader.value().filter(|_| reader.rest.trim().is_empty() && !reader.slips.contains(UNCLOSED))
}

pub fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-' | '.')
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, slips: BTreeSet::new(), depth: 0 }
    }

    pub fn value(&mut self) -> Option<Value> {
        self.rest = self.rest.trim_start();
        match self.rest.chars().next()? {
            '{' => {
                let mut fields = Map::new();
                self.each('}', |reader| {
                    let key = reader.text().or_else(|| reader.name().map(String::from))?;
                    reader.take([':', '：'])?;
                    fields.insert(key, reader.value()?);
                    Some(())
                })?;
                Some(fields.into())
            }
            open @ ('[' | '(') => {
                let mut items = Vec::new();
                let close = if open == '[' { ']' } else { ')' };
                self.each(close, |reader| reader.value().map(|item| items.push(item)))?;
                Some(items.into())
            }
            _ => self.text().map(Value::from).or_else(|| self.word()),
        }
    }

    /// Reads the items between the opening bracket that is next, and `close`.
    pub fn each(&mut self, close: char, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.take(['{', '[', '(']).filter(|()| self.depth < DEEPEST)?;
        self.depth += 1;
        let mut is_after_item = false;
        while self.take([close]).is_none() {
            if !is_after_item {
                item(self)?;
            } else if self.take([',', '，']).is_none() {
                let next = self.rest.trim_start();
                let ends = ["</", "```", "]", "}", ")"].iter().any(|end| next.starts_with(end));
                (next.is_empty() || ends).then(|| self.slips.insert(UNCLOSED))?;
                break;
            }
            is_after_item = !is_after_item;
        }
        self.depth -= 1;
        Some(())
    }

    pub fn take<const N: usize>(&mut self, any: [char; N]) -> Option<()> {
        self.rest = self.rest.trim_start().strip_prefix(any)?;
        Some(())
    }

    pub fn name(&mut self) -> Option<&'a str> {
        let text = self.rest.trim_start();
        let (name, rest) = text.split_at(text.find(|next| !is_in_name(next)).unwrap_or(text.len()));
        self.rest = rest;
        Some(name).filter(|name| !name.is_empty())
    }

    fn word(&mut self) -> Option<Value> {
        let end = self.rest.find(|next| !is_in_name(next) && next != '+').unwrap_or(self.rest.len());
        let word;
        (word, self.rest) = self.rest.split_at(end);
        match word {
            "true" | "True" => Some(true.into()),
            "false" | "False" => Some(false.into()),
            "null" | "None" => Some(Value::Null),
            _ => word.parse::<Number>().ok().map(Value::Number),
        }
    }

    fn text(&mut self) -> Option<String> {
        let start = self.rest.trim_start();
        let quotes = [("\"\"\"", "\"\"\""), ("'''", "'''"), ("\"", "\""), ("'", "'"), ("“", "”"), ("‘", "’")];
        let (open, close) = quotes.into_iter().find(|(open, _)| start.starts_with(open))?;
        let is_curly = !open.is_ascii();
        let (mut rest, mut text) = (&start[open.len()..], String::new());
        loop {
            let after = rest.strip_prefix(close).or_else(|| rest.strip_prefix('"').filter(|_| is_curly));
            if let Some(after) = after.filter(|after| may_follow_text(after)) {
                self.slips.extend(is_curly.then_some("read curly quotes as straight ones"));
                self.rest = after;
                return Some(text);
            }
            let first = rest.chars().next()?;
            let escaped = if first == '\\' { escape(rest) } else { None };
            self.slips.extend((first == '\\' && escaped.is_none()).then_some("kept an unescaped backslash"));
            self.slips.extend(after.map(|_| "kept an unescaped quote"));
            let (character, length) = escaped.unwrap_or((first, first.len_utf8()));
            text.push(character);
            rest = &rest[length..];
        }
    }
}

/// A quote that is followed by anything else is part of the text.
fn may_follow_text(after: &str) -> bool {
    let next = after.trim_start();
    next.is_empty()
        || next.starts_with([',', '，', ':', '：', '}', ']', ')'])
        || next.starts_with("</")
        || next.starts_with("```")
}

/// The character that the escape at the start of `text` stands for, and the escape's length.
fn escape(text: &str) -> Option<(char, usize)> {
    if text.starts_with("\\'") {
        return Some(('\'', 2));
    }
    // The longest is a pair of surrogates.
    [2, 6, 12].into_iter().find_map(|length| {
        Some((serde_json::from_str(&format!("\"{}\"", text.get(..length)?)).ok()?, length))
    })
}

#[cfg(test)]
pub(super) mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    pub fn values() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![
            any::<bool>().prop_map(Value::from),
            any::<i64>().prop_map(Value::from),
            (-4000..4000).prop_map(|eighths| json!(f64::from(eighths) / 8.0)),
            "[a字😀 \n\u{1}\\\\\"'“”{}(),:<=]{0,8}".prop_map(Value::from),
        ];
        leaf.prop_recursive(3, 12, 3, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
                prop::collection::vec(("[a-c\"]{0,2}", inner), 0..3).prop_map(Value::from_iter),
            ]
        })
    }

    #[test]
    fn slips_are_read_as_meant() {
        for (written, meant) in [
            (r"{'a': True, b: None, 'c': (1, 2e3,),}", json!({"a": true, "b": null, "c": [1, 2000.0]})),
            ("{“名称”：“季度报告”，“n”: 5}", json!({"名称": "季度报告", "n": 5})),
            (r#""C:\users\data \ud83d\ude00""#, json!(r"C:\users\data 😀")),
            (r#"["say "hi" now", 'it's']"#, json!(["say \"hi\" now", "it's"])),
        ] {
            assert_eq!(whole(written), Some(meant), "{written}");
        }
    }

    #[test]
    fn what_is_missing_is_not_made_up() {
        for written in [r#"{"a": "half"#, r#"{"a": "#, r#"{"a": 1,"#, "{", "[some_name]", &"[".repeat(9999)] {
            assert_eq!(Reader::new(written).value(), None, "{written}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn proper_json_is_read_exactly(value in values()) {
            for written in [format!("{value}"), format!("{value:#}")] {
                let mut reader = Reader::new(&written);
                prop_assert_eq!(reader.value(), Some(value.clone()));
                prop_assert!(reader.slips.is_empty() && reader.rest.is_empty());
            }
        }
    }
}
