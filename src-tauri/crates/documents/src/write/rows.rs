//! Reads a table in whichever notation a model chose.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

/// The rows of CSV, TSV, a Markdown table or a JSON array, in a code fence or not. The keys of JSON
/// objects become the first row.
pub fn rows(text: &str) -> Vec<Vec<String>> {
    let text = unfenced(text.trim_start_matches('\u{feff}')).trim_matches(['\n', '\r']);
    let mut rows = json(text).or_else(|| markdown(text)).unwrap_or_else(|| delimited(text));
    rows.retain(|row| row.len() > 1 || row.iter().any(|cell| !cell.is_empty()));
    rows
}

fn unfenced(text: &str) -> &str {
    // After an odd number of quotes, a fence is part of a quoted cell.
    let opens = |before: &str| {
        (before.trim().is_empty() || before.ends_with('\n')) && before.matches('"').count().is_multiple_of(2)
    };
    let Some((_, fenced)) = text.split_once("```").filter(|(before, _)| opens(before)) else { return text };
    let Some((_, body)) = fenced.split_once('\n') else { return text };
    body.rsplit_once("```").map_or(body, |(inside, _)| inside)
}

fn json(text: &str) -> Option<Vec<Vec<String>>> {
    let items = match serde_json::from_str(text).ok()? {
        Value::Array(items) => items,
        object @ Value::Object(_) => vec![object],
        _ => return None,
    };
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    if !items.iter().any(|item| item.is_array() || item.is_object()) {
        return Some(vec![items.iter().map(cell).collect()]);
    }
    let mut keys = Vec::new();
    for key in items.iter().filter_map(Value::as_object).flat_map(|object| object.keys()) {
        if !keys.contains(key) {
            keys.push(key.clone());
        }
    }
    let body = items.iter().map(|item| match item {
        Value::Object(object) => {
            keys.iter().map(|key| object.get(key).map(cell).unwrap_or_default()).collect()
        }
        Value::Array(values) => values.iter().map(cell).collect(),
        other => vec![cell(other)],
    });
    Some(std::iter::once(keys.clone()).chain(body).collect())
}

fn markdown(text: &str) -> Option<Vec<Vec<String>>> {
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let is_rule =
        |line: &str| line.contains('|') && line.contains('-') && line.chars().all(|c| "|-: ".contains(c));
    if !lines.iter().any(|line| is_rule(line)) && !lines.iter().all(|line| line.starts_with('|')) {
        return None;
    }
    // Only the second line can be the rule: further down, dashes are cells that say "none".
    let table = lines.into_iter().filter(|line| line.contains('|')).enumerate();
    Some(
        table
            .filter(|&(index, line)| index != 1 || !is_rule(line))
            .map(|(_, line)| markdown_cells(line))
            .collect(),
    )
}

fn markdown_cells(line: &str) -> Vec<String> {
    static ESCAPED: LazyLock<Regex> = LazyLock::new(|| crate::pattern(r"\\([\\*_`\[<~$])"));
    let line = line.replace('\0', "").replace("\\|", "\0");
    let line = line.strip_prefix('|').unwrap_or(&line);
    let cells = line.strip_suffix('|').unwrap_or(line).split('|').map(str::trim);
    cells
        .map(|cell| cell.strip_prefix("**").and_then(|rest| rest.strip_suffix("**")).unwrap_or(cell))
        .map(|cell| ESCAPED.replace_all(&cell.replace("<br>", "\n"), "$1").replace('\0', "|"))
        .collect()
}

fn delimited(text: &str) -> Vec<Vec<String>> {
    let unquoted: String = text.split('"').step_by(2).collect();
    let first = unquoted.lines().find(|line| line.contains(['\t', ',', ';', '，'])).unwrap_or("");
    let everywhere = |mark: char| unquoted.lines().all(|line| line.trim().is_empty() || line.contains(mark));
    if !unquoted.contains([',', '\t', '"']) && first.contains('，') && everywhere('，') {
        return text
            .lines()
            .map(|line| line.split('，').map(|cell| cell.trim().to_owned()).collect())
            .collect();
    }
    let delimiter = if first.contains('\t') {
        b'\t'
    } else if first.matches(';').count() > first.matches(',').count() && everywhere(';') {
        b';'
    } else {
        b','
    };
    let text = without_padding(text, char::from(delimiter));
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(delimiter).trim(csv::Trim::All);
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    records.map(|record| record.iter().map(str::to_owned).collect()).collect()
}

/// Drops the spaces in `a, "1,200"`, after which a CSV reader would not honour the quotes.
fn without_padding(text: &str, delimiter: char) -> String {
    let (mut quoted, mut at_start) = (false, true);
    let keep = |&c: &char| {
        if at_start && c == ' ' {
            return false;
        }
        quoted ^= c == '"';
        at_start = !quoted && (c == delimiter || c == '\n');
        true
    };
    text.chars().filter(keep).collect()
}
