//! Puts near misses right: a name a letter off, "5" for 5, a path whose backslashes were taken as escapes.
//!
//! A repair only respells what the model wrote. It never supplies a value, and it gives up when two
//! readings are possible.

use deskhand_protocol::Repair;
use serde_json::{Map, Number, Value};

use super::{literal, repair};
use crate::model::Call;
use crate::tools::{Tool, Toolbox};

/// The tool that a name means.
pub fn tool<'a>(name: &str, toolbox: &'a Toolbox) -> Option<&'a Tool> {
    let exact = |name: &str| toolbox.find(name);
    let near = || exact(nearest(name, toolbox.enabled().map(|tool| &*tool.name), true)?);
    // Some models put a namespace in front.
    exact(name).or_else(near).or_else(|| exact(name.rsplit_once('.')?.1)).map(|tool| &**tool)
}

/// Says in `repairs` what it changed. `given` is what the user and the tools have said.
pub fn call(call: &mut Call, toolbox: &Toolbox, given: &str, repairs: &mut Vec<Repair>) {
    let Some(tool) = tool(&call.name, toolbox) else { return };
    if call.name != tool.name {
        repairs.push(repair("respelt the tool's name", &call.name, &tool.name));
        call.name.clone_from(&tool.name);
    }
    if let Some(text) = call.arguments.as_str() {
        let mut reader = literal::Reader::new(text);
        if let Some(arguments) = reader.value().filter(|_| reader.rest.trim().is_empty()) {
            let slips: Vec<_> =
                std::iter::once("read the arguments out of text").chain(reader.slips).collect();
            repairs.push(repair(format!("{}: {}", tool.name, slips.join("; ")), text, &arguments));
            call.arguments = arguments;
        }
    }
    if call.arguments.is_null() {
        call.arguments = Map::new().into();
    }
    Mender { given, repairs }.value(&mut call.arguments, &tool.spec().parameters, &tool.name);
}

struct Mender<'a> {
    given: &'a str,
    repairs: &'a mut Vec<Repair>,
}

impl Mender<'_> {
    fn value(&mut self, value: &mut Value, schema: &Value, place: &str) {
        let restored = value.as_str().and_then(|text| self.path(text, place));
        if let Some(meant) = restored.or_else(|| retyped(value, schema)).or_else(|| choice(value, schema)) {
            self.repairs.push(repair(format!("{place}: respelt the value"), &*value, &meant));
            *value = meant;
        }
        match (value, schema["properties"].as_object()) {
            (Value::Array(items), _) => {
                items.iter_mut().for_each(|item| self.value(item, &schema["items"], place))
            }
            (Value::Object(fields), Some(properties)) => self.fields(fields, properties, place),
            _ => {}
        }
    }

    fn fields(&mut self, fields: &mut Map<String, Value>, properties: &Map<String, Value>, place: &str) {
        let mut free: Vec<&str> =
            properties.keys().filter(|name| !fields.contains_key(*name)).map(String::as_str).collect();
        for (mut key, mut value) in std::mem::take(fields) {
            if !properties.contains_key(&key) {
                let by_place = key.parse().ok().and_then(|index| properties.keys().nth(index));
                let by_place = by_place.map(String::as_str).filter(|name| free.contains(name));
                if let Some(meant) = by_place.or_else(|| argument(&key, &free)) {
                    self.repairs.push(repair(format!("{place}: respelt an argument's name"), &key, meant));
                    free.retain(|name| *name != meant);
                    key = meant.into();
                }
            }
            if let Some(schema) = properties.get(&key) {
                self.value(&mut value, schema, &format!("{place}.{key}"));
            }
            fields.insert(key, value);
        }
    }

    /// `"D:\new\test.txt"` is good JSON, for a text with a line break and a tab in it.
    fn path(&self, text: &str, place: &str) -> Option<Value> {
        let escapes = [('\n', "\\n"), ('\t', "\\t"), ('\r', "\\r"), ('\u{8}', "\\b"), ('\u{c}', "\\f")];
        let restored = escapes.iter().fold(text.to_owned(), |text, (was, escape)| text.replace(*was, escape));
        let name = place.rsplit('.').next()?.to_lowercase();
        let is_named_so = ["path", "file", "filename", "folder", "dir", "directory", "save_as"]
            .iter()
            .any(|ending| name.ends_with(ending));
        let has_drive = restored.starts_with(|drive: char| drive.is_ascii_alphabetic())
            && restored.get(1..3) == Some(":\\");
        let has_extension = restored.rsplit_once('.').is_some_and(|(_, extension)| {
            (1..=4).contains(&extension.len()) && extension.chars().all(|it| it.is_ascii_alphanumeric())
        });
        let is_path = (is_named_so && has_extension)
            || (has_drive && (is_named_so || has_extension || self.given.contains(&restored)));
        (restored != text && is_path).then(|| restored.into())
    }
}

/// The same value in a type that the schema allows, if it is not in one.
fn retyped(value: &Value, schema: &Value) -> Option<Value> {
    let kinds = kinds(schema);
    let fits = |value: &Value| {
        kinds.iter().any(|kind| match value {
            Value::Null => true,
            Value::Bool(_) => *kind == "boolean",
            Value::Number(number) => *kind == "number" || (*kind == "integer" && !number.is_f64()),
            Value::String(_) => *kind == "string",
            Value::Array(_) => *kind == "array",
            Value::Object(_) => *kind == "object",
        })
    };
    if kinds.is_empty() || fits(value) {
        return None;
    }
    let unquoted = value.as_str().and_then(literal::whole).filter(|value| !value.is_null());
    let whole = unquoted.as_ref().unwrap_or(value).as_f64().filter(|it| it.fract() == 0.0 && it.abs() < 1e15);
    let only_item = value.as_array().filter(|items| items.len() == 1).map(|items| items[0].clone());
    let quoted = value.as_number().map(Number::to_string).map(Value::from);
    let readings = [unquoted, whole.map(|whole| (whole as i64).into()), quoted, only_item];
    readings.into_iter().flatten().chain([Value::Array(vec![value.clone()])]).find(fits)
}

/// The types that a schema names.
pub fn kinds(schema: &Value) -> Vec<&str> {
    match (&schema["type"], schema["anyOf"].as_array()) {
        (Value::Array(several), _) => several.iter().filter_map(Value::as_str).collect(),
        (Value::Null, Some(choices)) => choices.iter().flat_map(kinds).collect(),
        (one, _) => one.as_str().into_iter().collect(),
    }
}

/// Values that differ by a letter may be opposites, as "increase" and "decrease", so only spelling counts.
fn choice(value: &Value, schema: &Value) -> Option<Value> {
    let choices = schema["enum"].as_array().filter(|choices| !choices.contains(value))?;
    nearest(value.as_str()?, choices.iter().filter_map(Value::as_str), false).map(Value::from)
}

/// Also takes `file_path` for `path`, and `path` for `file_path`.
fn argument<'a>(written: &str, free: &[&'a str]) -> Option<&'a str> {
    let is_end_of =
        |short: &str, long: &str| long.strip_suffix(short).is_some_and(|rest| rest.ends_with('_'));
    nearest(written, free.iter().copied(), true).or_else(|| {
        only(free.iter().copied().filter(|name| is_end_of(name, written) || is_end_of(written, name)))
    })
}

/// The one name that differs only in case, separators or a plural, or else, `by_a_letter`, in one letter.
fn nearest<'a>(written: &str, names: impl Iterator<Item = &'a str>, by_a_letter: bool) -> Option<&'a str> {
    let bare = |name: &str| {
        let is_word = name.starts_with(char::is_alphabetic);
        let letters = name.to_lowercase().replace(|it| is_word && matches!(it, '_' | '-' | '.' | ' '), "");
        letters.strip_suffix('s').filter(|stem| stem.len() > 2).map_or(letters.clone(), String::from)
    };
    let (written, names): (_, Vec<_>) = (bare(written), names.map(|name| (bare(name), name)).collect());
    // A changed first letter or digit makes another name: get_price and set_price, line1 and line2.
    let is_typo = |name: &str| {
        let telling = |name: &str| (name.chars().next(), name.replace(|it: char| !it.is_numeric(), ""));
        by_a_letter
            && written.len() > 4
            && telling(name) == telling(&written)
            && strsim::damerau_levenshtein(name, &written) <= 1
    };
    only(names.iter().filter(|(bare, _)| *bare == written))
        .or_else(|| only(names.iter().filter(|(bare, _)| is_typo(bare))))
        .map(|(_, name)| *name)
}

fn only<T>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|_| all.next().is_none())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn mended(mut arguments: Value) -> (Value, usize) {
        let schema = json!({"properties": {
            "path": {"type": "string"},
            "count": {"type": "integer"},
            "trend": {"enum": ["increase", "year_on_year", "-1"]},
            "tags": {"type": "array", "items": {"type": "string"}},
            "urgent": {"type": "boolean"},
            "content": {"type": "string"},
        }});
        let mut repairs = Vec::new();
        Mender { given: "", repairs: &mut repairs }.value(&mut arguments, &schema, "tool");
        (arguments, repairs.len())
    }

    #[test]
    fn near_misses_are_read_as_meant() {
        let written = json!({"file_path": "D:\new\test.txt", "Count": "5", "trend": "Year on year", "tag": 7, "urgnet": "True"});
        let meant = json!({"path": r"D:\new\test.txt", "count": 5, "trend": "year_on_year", "tags": ["7"], "urgent": true});
        assert_eq!(mended(written).0, meant);
        assert_eq!(mended(json!({"0": "a.txt", "1": 2.0})), (json!({"path": "a.txt", "count": 2}), 3));
    }

    #[test]
    fn what_could_mean_something_else_is_left_alone() {
        for written in [
            json!({"count": "2,480", "trend": "decrease", "urgent": "maybe", "content": "A:\none\ntwo."}),
            json!({"count": 2.5, "trend": "1", "path": "a", "file_path": "b", "mount": 1}),
        ] {
            assert_eq!(mended(written.clone()), (written, 0));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_argument_appears_or_goes_and_every_change_is_told(
            fields in prop::collection::vec(("path|Path|cuont|count|tags?|trend|0|x", literal::tests::values()), 0..5),
        ) {
            let written = Value::from_iter(fields);
            let (meant, repairs) = mended(written.clone());
            prop_assert_eq!(meant.as_object().map(Map::len), written.as_object().map(Map::len));
            prop_assert_eq!(repairs == 0, meant == written);
        }
    }
}
