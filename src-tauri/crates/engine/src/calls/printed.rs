//! Finds calls that were printed as text: as JSON, as XML, or as in Python.

use std::ops::Range;

use serde_json::{Map, Value};

use super::literal::{Reader, is_in_name};
use crate::model::Call;

/// Text with more false starts than this is code or data, and each start may be read to the end.
const FALSE_STARTS: usize = 200;
const NAME_KEYS: [&str; 5] = ["name", "tool", "function", "tool_name", "action"];
const ARGUMENT_KEYS: [&str; 5] = ["arguments", "parameters", "args", "input", "action_input"];
/// What models put around a call, in front of it and behind it.
const OPENERS: [&str; 13] = [
    "<tool_call>",
    "<tool_calls>",
    "<function_call>",
    "<function_calls>",
    "<code>",
    "<|python_tag|>",
    "[TOOL_CALLS]",
    "```json",
    "```python",
    "```xml",
    "```tool_code",
    "```",
    "[",
];
const CLOSERS: [&str; 9] =
    [CLOSING_TAG, "</tool_calls>", "</function_call>", "</function_calls>", "</code>", "```", "]", "}", ","];
pub const OPENING_TAG: &str = OPENERS[0];
pub const CLOSING_TAG: &str = "</tool_call>";

pub struct Printed {
    /// Arguments that were given without a name are under their place: "0", "1".
    pub call: Call,
    /// With its tags, fences and brackets.
    pub span: Range<usize>,
    /// It has lines of its own, or tags, and so is no mere mention in a sentence.
    pub stands_alone: bool,
    pub slips: Vec<&'static str>,
}

/// `is_tool` tells whether a name may mean a tool.
pub fn find(text: &str, is_tool: impl Fn(&str) -> bool) -> Vec<Printed> {
    let (mut found, mut start, mut false_starts) = (Vec::<Printed>::new(), 0, 0);
    while let Some(first) = text[start..].chars().next().filter(|_| false_starts < FALSE_STARTS) {
        let mut reader = Reader::new(&text[start..]);
        let (calls, passed) = match first {
            '{' => (reader.value().map(|value| of_json(&value)), 1),
            '<' => (xml(&mut reader, &is_tool).map(|call| vec![call]), 1),
            _ if is_in_name(first) => {
                let name = reader.name().unwrap_or_default();
                let is_call = reader.rest.starts_with('(') && is_tool(name);
                (is_call.then(|| python(name, &mut reader)).flatten().map(|call| vec![call]), name.len())
            }
            _ => (None, first.len_utf8()),
        };
        let calls: Vec<Call> = calls.into_iter().flatten().filter(|call| is_tool(&call.name)).collect();
        if calls.is_empty() {
            false_starts += usize::from(first == '{' || text[start + passed..].starts_with('('));
            start += passed;
            continue;
        }
        let floor = found.last().map_or(0, |last| last.span.end);
        let span = widen(text, floor, start..text.len() - reader.rest.len());
        let before = text[floor..span.start].trim_end_matches([' ', '\t']);
        let follows_a_call = before.trim().is_empty() && found.last().is_none_or(|last| last.stands_alone);
        let ends_its_line = text[span.end..].lines().next().is_none_or(|rest| rest.trim().is_empty())
            || text[span.clone()].ends_with(',');
        let stands_alone = ((follows_a_call || before.ends_with('\n')) && ends_its_line)
            || text[span.clone()].starts_with('<')
            || text[span.clone()].starts_with("```");
        let slips: Vec<_> = reader.slips.into_iter().collect();
        start = span.end;
        let printed = |call| Printed { call, span: span.clone(), stands_alone, slips: slips.clone() };
        found.extend(calls.into_iter().map(printed));
    }
    found
}

/// The text around the calls.
pub fn without(text: &str, calls: &[Printed]) -> String {
    let (mut prose, mut start) = (String::new(), 0);
    for Printed { span, .. } in calls {
        prose += &text[start.min(span.start)..span.start];
        start = span.end;
    }
    (prose + &text[start..]).trim().to_owned()
}

/// The start of a reply so far that can be no part of a call, whatever follows.
pub fn before_any_call(text: &str) -> &str {
    let before = text.split(['{', '[', '<', '(', '`']).next().unwrap_or_default();
    before.trim_end_matches(|last: char| last.is_ascii() && is_in_name(last)).trim_end()
}

fn widen(text: &str, floor: usize, mut span: Range<usize>) -> Range<usize> {
    while let Some(before) =
        OPENERS.iter().find_map(|opener| text[floor..span.start].trim_end().strip_suffix(opener))
    {
        span.start = floor + before.len();
    }
    // A fence that names a language opens the next block.
    let closes = |after: &&str| !after.starts_with(|next: char| next.is_ascii_alphabetic());
    while let Some(after) = CLOSERS.iter().find_map(|closer| {
        text[span.end..].trim_start().strip_prefix(closer).filter(|after| *closer != "```" || closes(after))
    }) {
        span.end = text.len() - after.len();
    }
    span
}

fn of_json(value: &Value) -> Vec<Call> {
    if let Some(calls) = value["tool_calls"].as_array() {
        return calls.iter().flat_map(of_json).collect();
    }
    if let Some(inner) = ["function", "tool_call"].iter().map(|key| &value[key]).find(|it| it.is_object()) {
        return of_json(inner);
    }
    let mut fields = value.as_object().cloned().unwrap_or_default();
    let Some(key) = NAME_KEYS.into_iter().find(|key| value[key].is_string()) else { return Vec::new() };
    fields.shift_remove(key);
    let arguments = ARGUMENT_KEYS.iter().find_map(|key| value.get(key));
    // A tool's definition looks much like its call.
    if value.get("input_schema").is_some() || value["parameters"]["properties"].is_object() {
        return Vec::new();
    }
    let name = value[key].as_str().unwrap_or_default().into();
    vec![Call { name, arguments: arguments.cloned().unwrap_or(fields.into()) }]
}

fn python(name: &str, reader: &mut Reader) -> Option<Call> {
    let mut arguments = Map::new();
    reader.each(')', |reader| {
        let start = reader.rest;
        let key = reader.name().filter(|_| reader.take(['=', ':']).is_some()).map(String::from);
        if key.is_none() {
            reader.rest = start;
        }
        arguments.insert(key.unwrap_or_else(|| arguments.len().to_string()), reader.value()?);
        Some(())
    })?;
    Some(Call { name: name.into(), arguments: arguments.into() })
}

/// `<function=NAME>`, `<invoke name="NAME">` or `<NAME>`, holding JSON or such an element for each argument.
fn xml(reader: &mut Reader, is_tool: impl Fn(&str) -> bool) -> Option<Call> {
    let (name, mut inside) = element(&mut reader.rest, is_tool)?;
    if let Some(arguments) = super::literal::whole(inside).filter(Value::is_object) {
        return Some(Call { name: name.into(), arguments });
    }
    let mut arguments = Map::new();
    while !inside.trim().is_empty() {
        let (key, value) = element(&mut inside, |_| true)?;
        arguments.insert(key.into(), value.trim_matches(['\r', '\n']).into());
    }
    Some(Call { name: name.into(), arguments: arguments.into() })
}

/// Takes an element off the start of `text`, and gives what it names and what it holds.
fn element<'a>(text: &mut &'a str, is_wanted: impl Fn(&str) -> bool) -> Option<(&'a str, &'a str)> {
    let (head, rest) = text.trim_start().strip_prefix('<')?.split_once('>')?;
    let tag = head.split([' ', '=']).next()?;
    let name = head.rsplit('=').next()?.trim_matches(['"', '\'', ' ']);
    let (inside, after) = is_wanted(name).then(|| rest.split_once(&format!("</{tag}>")))??;
    *text = after;
    Some((name, inside))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::super::literal::tests::values;
    use super::*;

    fn read(text: &str) -> (Vec<Value>, String) {
        let found = find(text, |name| name == "send");
        (found.iter().map(|printed| printed.call.arguments.clone()).collect(), without(text, &found))
    }

    #[test]
    fn every_form_gives_the_call_and_leaves_the_prose() {
        for form in [
            r#"{"name": "send", "arguments": {"to": "李"}}"#,
            "```json\n[{\"tool\": \"send\", \"to\": \"李\"}]\n```",
            r#"<tool_call>{"name": "send", "parameters": {"to": "李"}</tool_call>"#,
            r#"{"tool_calls": [{"type": "function", "function": {"name": "send", "arguments": {"to": "李"}}}]}"#,
            "<tool_call>\n<function=send>\n<parameter=to>\n李\n</parameter>\n</function>\n</tool_call>",
            r#"<function_calls><invoke name="send"><parameter name="to">李</parameter></invoke></function_calls>"#,
            "<send><to>李</to></send>",
            r#"<function=send>{"to": "李"}</function>"#,
            "[send(to='李')]",
        ] {
            assert_eq!(
                read(&format!("好的。\n{form}")),
                (vec![json!({"to": "李"})], "好的。".into()),
                "{form}"
            );
        }
    }

    #[test]
    fn data_and_definitions_are_no_calls() {
        let definition = r#"{"name": "send", "parameters": {"properties": {}}}"#;
        for text in [r#"{"name": "Li", "age": 3}"#, definition, "resend(to=1)", "send(to)", "a <b>c</b>"] {
            assert_eq!(read(text), (vec![], text.into()));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_arguments_survive_printing(one in values(), other in values()) {
            let wanted = vec![json!({"a": one}), json!({"a": other})];
            let [first, second] = [0, 1].map(|place| json!({"name": "send", "arguments": wanted[place]}));
            for text in [format!("[send(a={one}), send(a={other})]"), format!("```json\n{first:#}\n```\n```json\n{second}\n```")] {
                prop_assert_eq!(read(&text), (wanted.clone(), String::new()));
            }
        }

        #[test]
        fn calls_found_in_any_text_are_in_order(text in "(send|\\(|\\)|<|>|</|=|\\{|\\}|\\[|\"|“|\\\\|,|:|name|1|字| |```){0,24}") {
            let found = find(&text, |name| name == "send");
            prop_assert!(found.is_sorted_by_key(|printed| printed.span.start));
            prop_assert!(found.iter().all(|printed| text[printed.span.clone()].contains("send")));
            prop_assert!(without(&text, &found).len() <= text.len());
        }
    }
}
