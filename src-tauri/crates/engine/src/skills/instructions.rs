//! Instruction skills: `SKILL.md`, as in the Agent Skills specification.
//!
//! The model sees only names and descriptions, until it asks for one through the `use_skill` tool.

use std::path::Path;

use deskhand_protocol::{Fault, Provider, Source, Text, text};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{folder_name, mistake_at, parse_yaml, read};
use crate::Result;
use crate::tools::{Action, Output, Schema, Scope, Step, Tool, excerpt};

pub const TOOL: &str = "use_skill";

pub struct Guide {
    pub name: String,
    pub description: String,
    body: String,
}

#[derive(Deserialize)]
struct FrontMatter {
    name: Option<String>,
    description: Option<String>,
}

pub fn load(file: &Path) -> Result<Guide> {
    let text = read(file)?;
    let unmarked = || {
        Fault::bad_skill(file.display(), 1)
            .because("It must start with a name and a description between two lines of ---")
    };
    let (yaml, body) = split(&text).ok_or_else(unmarked)?;
    let front: FrontMatter = parse_yaml(yaml, file)
        .or_else(|fault| parse_yaml(&quote_description(yaml), file).map_err(|_| fault))?;
    let description = front.description.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    if description.is_empty() {
        return Err(mistake_at(file, "description", "it is missing"));
    }
    Ok(Guide { name: front.name.unwrap_or_else(|| folder_name(file)), description, body: body.trim().into() })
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

pub fn tool(guides: Vec<Guide>) -> Tool {
    let list =
        guides.iter().map(|guide| format!("{}: {}", guide.name, guide.description)).collect::<Vec<_>>();
    let names: Vec<&str> = guides.iter().map(|guide| guide.name.as_str()).collect();
    Tool {
        name: TOOL.into(),
        title: text!("Follow a skill", "使用技能"),
        description: format!("Get the steps to follow for one of these tasks. {}", list.join(" | ")),
        input: Schema::new(json!({
            "type": "object",
            "properties": {"name": {"type": "string", "enum": names}},
            "required": ["name"],
        })),
        provider: Provider::BuiltIn,
        time_limit: None,
        lane: None,
        reads_only: true,
        action: Box::new(Guides(guides)),
    }
}

struct Guides(Vec<Guide>);

impl Action for Guides {
    fn label(&self, arguments: &Value) -> Text {
        let name = excerpt(arguments["name"].as_str().unwrap_or_default());
        text!("Following the skill {name}", "按照技能 {name} 处理")
    }

    fn prepare<'a>(&'a self, arguments: Value, _: &'a Scope) -> BoxFuture<'a, Result<Step<'a>>> {
        let output = self.0.iter().find(|guide| arguments["name"] == guide.name).map(
            |Guide { name, body, .. }| Output {
                text: body.clone(),
                sources: vec![Source::working(text!("Skill: {name}", "技能：{name}"))],
                ..Output::default()
            },
        );
        Step::run(None, std::future::ready(output.ok_or_else(Fault::bad_arguments)).boxed()).ready()
    }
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
