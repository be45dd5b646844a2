//! `SKILL.md`, as in the Agent Skills specification: what a skill is called, what starts it, and its steps.

use std::path::{Path, PathBuf};

use deskhand_documents::file_name;
use deskhand_protocol::Text;
use serde::Deserialize;
use serde_json::{Value, json};

use super::folder::Folder;
use super::manifest::Manifest;
use super::routine::{self, Routine};
use super::source::{mistake, mistake_at, parse_yaml, read};
use crate::Result;

pub const FILE: &str = "SKILL.md";

/// A skill that can be started.
pub struct Guide {
    pub name: String,
    pub title: Text,
    pub description: Text,
    pub triggers: Vec<String>,
    /// Not set: it may use any.
    pub tools: Option<Vec<String>>,
    /// The model may choose it unasked.
    pub is_for_model: bool,
    pub body: String,
    pub routine: Option<Routine>,
    /// The file that names it.
    pub file: PathBuf,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct FrontMatter {
    name: Option<String>,
    description: Option<String>,
    triggers: Option<List>,
    tools: Option<List>,
    disable_model_invocation: bool,
    metadata: Value,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum List {
    Items(Vec<String>),
    Line(String),
}

pub fn load(file: &Path) -> Result<Guide> {
    let (text, folder) = (read(file)?, file.parent().unwrap_or(file));
    let unmarked =
        || mistake(file, 1).because("It must start with a name and a description between two lines of ---");
    let (yaml, body) = split(&text).ok_or_else(unmarked)?;
    let front: FrontMatter = parse_yaml(yaml, file)
        .or_else(|fault| parse_yaml(&quote_description(yaml), file).map_err(|_| fault))?;
    let description = front.description.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    if description.is_empty() {
        return Err(mistake_at(file, "description", "it is missing"));
    }
    // Other clients load a skill whose name breaks the rules, but a slash command can hold no space.
    let written = front.name.filter(|name| !name.trim().is_empty()).unwrap_or_else(|| file_name(folder));
    let name = written.split_whitespace().collect::<Vec<_>>().join("-");
    let in_both = |key: &str, usual: &str| {
        let en = front.metadata[key].as_str().unwrap_or(usual);
        Text { en: en.into(), zh: front.metadata[format!("{key}-zh")].as_str().unwrap_or(en).into() }
    };
    let routine = routine::load(folder)?;
    let mut tools = front.tools.map(|list| list.items(&[',', ' ']));
    for tool in routine.iter().flat_map(Routine::tools) {
        let tools = tools.get_or_insert_default();
        tools.extend((!tools.contains(tool)).then(|| tool.clone()));
    }
    Ok(Guide {
        title: in_both("title", &written),
        description: in_both("description", &description),
        triggers: front.triggers.map(|list| list.items(&[',', '，', '、'])).unwrap_or_default(),
        is_for_model: !front.disable_model_invocation,
        body: body.trim().into(),
        file: file.into(),
        name,
        tools,
        routine,
    })
}

impl Guide {
    /// For a folder that has only scripts, which the model knows as tools already.
    pub(super) fn of_scripts(folder: &Folder, scripts: &[Manifest]) -> Option<Self> {
        let first = scripts.first()?;
        let name = if scripts.len() == 1 || folder.id.is_empty() { &first.name } else { &folder.id };
        let tools: Vec<String> = scripts.iter().map(|script| script.name.clone()).collect();
        Some(Self {
            name: name.clone(),
            title: Text::verbatim(name),
            description: Text::verbatim(&first.description),
            triggers: Vec::new(),
            is_for_model: false,
            body: format!("Call {}, and answer from its result.", tools.join(" or ")),
            tools: Some(tools),
            routine: None,
            file: first.file.clone(),
        })
    }

    pub fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }
}

impl List {
    fn items(self, parting: &[char]) -> Vec<String> {
        let items = match self {
            Self::Items(items) => items,
            Self::Line(line) => line.split(parting).map(Into::into).collect(),
        };
        items.iter().map(|item| item.trim().to_owned()).filter(|item| !item.is_empty()).collect()
    }
}

/// The front matter, with its opening line so that line numbers hold, and the body.
fn split(text: &str) -> Option<(&str, &str)> {
    let mut lines = text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end - line.len(), *end, line.trim_end()))
    });
    lines.find(|(_, _, line)| !line.is_empty()).filter(|(_, _, line)| *line == "---")?;
    lines.find(|(_, _, line)| *line == "---").map(|(start, end, _)| (&text[..start], &text[end..]))
}

/// Authors write `description: Use when: …`, which is not YAML but which other clients accept.
fn quote_description(yaml: &str) -> String {
    let quote = |line: &str| match line.strip_prefix("description:").map(str::trim) {
        Some(value) if value.starts_with(char::is_alphanumeric) => format!("description: {}\n", json!(value)),
        _ => format!("{line}\n"),
    };
    yaml.lines().map(quote).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_body_starts_after_the_second_rule(yaml in "(a: 甲 ---\r?\n){0,3}", body in "(---|\n|文| ){0,8}", end in "\r?\n") {
            let (front, text) = (format!("---{end}{yaml}"), format!("---{end}{yaml}---{end}{body}"));
            prop_assert_eq!(split(&text), Some((&*front, &*body)));
            prop_assert_eq!(split(&front), None);
        }
    }
}
