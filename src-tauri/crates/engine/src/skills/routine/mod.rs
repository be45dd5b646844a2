//! `routine.yaml`: fixed steps, which the engine runs without asking the model what to do.

pub mod calendar;
mod recorded;
pub mod template;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::source::{mistake, parse_yaml, read};
use crate::tools::COMMAND_TOOL;
use crate::{Result, archive};

pub const FILE: &str = "routine.yaml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Routine {
    #[serde(default)]
    pub inputs: Vec<Input>,
    pub steps: Vec<Step>,
    /// Without one, the answer is what the last step gave.
    pub answer: Option<String>,
    /// The text of each template file that a step names, and of its Chinese edition.
    #[serde(skip)]
    pub templates: BTreeMap<String, (String, Option<String>)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Input {
    pub name: String,
    pub kind: Kind,
    /// What to say when the request does not give it.
    pub ask: Option<String>,
    /// A few words are text enough.
    #[serde(default)]
    pub brief: bool,
    /// Words that mark a table as the right one, in its name or its headings.
    #[serde(default)]
    pub about: Vec<String>,
    #[serde(default)]
    pub columns: Vec<Column>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Table,
    Document,
    /// Typed or pasted, or else read from documents.
    Text,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Column {
    pub name: String,
    /// What it may be headed, the likeliest first. `*` stands for anything.
    pub headings: Vec<String>,
    pub holds: Option<Holds>,
    #[serde(default)]
    pub optional: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holds {
    Dates,
    Figures,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub name: Option<String>,
    /// A condition. A step that is passed over gives `none`.
    pub when: Option<String>,
    tool: Option<String>,
    #[serde(default)]
    with: Map<String, Value>,
    template: Option<String>,
    write: Option<String>,
    from: Option<String>,
    gives: Option<Map<String, Value>>,
}

pub enum Work<'a> {
    Call { tool: &'a String, arguments: &'a Map<String, Value> },
    Fill { file: &'a String },
    Write { task: &'a str, from: &'a str, gives: Option<&'a Map<String, Value>> },
}

impl Step {
    /// Nothing unless it has exactly one thing to do.
    pub fn work(&self) -> Option<Work<'_>> {
        match (&self.tool, &self.template, &self.write) {
            (Some(tool), None, None) => Some(Work::Call { tool, arguments: &self.with }),
            (None, Some(file), None) => Some(Work::Fill { file }),
            (None, None, Some(task)) => Some(Work::Write {
                task,
                from: self.from.as_deref().unwrap_or_default(),
                gives: self.gives.as_ref(),
            }),
            _ => None,
        }
    }
}

impl Routine {
    pub fn tools(&self) -> impl Iterator<Item = &String> {
        self.steps.iter().filter_map(|step| step.tool.as_ref())
    }

    pub fn takes_text(&self) -> bool {
        self.inputs.iter().any(|input| input.kind == Kind::Text)
    }

    pub fn saves(&self) -> bool {
        self.tools().any(|tool| ["write_file", "fill_template", "draft_email"].contains(&&**tool))
    }
}

/// Finds the mistakes that show without running it: in the YAML, in a template, and in the names that they use.
pub fn load(folder: &Path) -> Result<Option<Routine>> {
    let file = folder.join(FILE);
    if !file.exists() {
        return Ok(None);
    }
    let yaml = read(&file)?;
    let mut routine: Routine = parse_yaml(&yaml, &file)?;
    let wrong = |near: &str, cause: &str| {
        let near = near.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
        mistake(&file, yaml.lines().position(|line| line.contains(near)).unwrap_or(0) + 1).because(cause)
    };
    let mut known: HashSet<String> = template::GIVEN.map(String::from).into();
    let check = |source: &str, known: &HashSet<String>| {
        template::check(source, known)
            .map_err(|(line, cause)| wrong(source.lines().nth(line - 1).unwrap_or(source), &cause))
    };
    for input in &routine.inputs {
        input.ask.iter().try_for_each(|ask| check(ask, &known))?;
        known.insert(input.name.clone());
    }
    for step in &routine.steps {
        if let Some(condition) = &step.when {
            template::check(&format!("{{{{ {condition} }}}}"), &known)
                .map_err(|(_, cause)| wrong(condition, &cause))?;
        }
        match step.work() {
            Some(Work::Call { tool, arguments }) => {
                let mut texts = arguments.values().flat_map(template::texts);
                if tool == COMMAND_TOOL && texts.any(|text| text.contains("{{") || text.contains("{%")) {
                    return Err(wrong(
                        tool,
                        "A command can hold no placeholder, since the shell would act on its text. Use a script skill.",
                    ));
                }
                arguments.values().flat_map(template::texts).try_for_each(|text| check(text, &known))?;
            }
            Some(Work::Write { task, from, .. }) => {
                [task, from].into_iter().try_for_each(|text| check(text, &known))?
            }
            Some(Work::Fill { file: name }) => {
                let path = archive::within(folder, name).ok().filter(|path| path.is_file());
                let path = path.ok_or_else(|| wrong(name, &format!("The skill has no file {name}.")))?;
                let checked = |path: &Path| {
                    let source = read(path)?;
                    template::check(&source, &known)
                        .map_err(|(line, cause)| mistake(path, line).because(cause))?;
                    Ok(source)
                };
                let chinese =
                    path.with_extension(format!("zh.{}", path.extension().unwrap_or_default().display()));
                let both = (checked(&path)?, chinese.exists().then(|| checked(&chinese)).transpose()?);
                routine.templates.insert(name.clone(), both);
            }
            None => {
                let near = step.name.as_ref().map_or("steps:".into(), |name| format!("name: {name}"));
                return Err(wrong(&near, "Each step has one of tool, template and write."));
            }
        }
        known.extend(step.name.clone());
    }
    routine.answer.iter().try_for_each(|answer| check(answer, &known))?;
    if routine.steps.is_empty() { Err(wrong("steps", "There are no steps.")) } else { Ok(Some(routine)) }
}
