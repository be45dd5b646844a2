//! The `use_skill` tool. The model knows only names and descriptions, until it asks for a skill's
//! steps and then for its other files. Of each it gets as much as it has room for.

use std::sync::Arc;

use deskhand_documents::file_name;
use deskhand_protocol::{Fault, Provider, Source, Text, text};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use jiff::ZonedDateTime;
use serde_json::{Value, json};

use super::Guide;
use super::routine::calendar;
use crate::model::ToolSpec;
use crate::tools::{Action, COMMAND_TOOL, Output, Schema, Scope, Step, Tool, Toolbox, excerpt};
use crate::{Result, archive, disk, tokens};

pub const TOOL: &str = "use_skill";

/// For all the descriptions together, as long as each keeps the second figure.
const LIST_TOKENS: (usize, usize) = (800, 30);
/// For each of the lists that follow the text: the headings still to come, and the other files.
const NOTE_TOKENS: usize = 150;

/// Leaves the tool among `specs` only if there are skills to choose from, and lists just those.
pub fn offer(specs: &mut Vec<ToolSpec>, guides: &[Arc<Guide>]) {
    specs.retain(|spec| spec.name != TOOL || !guides.is_empty());
    specs.iter_mut().filter(|spec| spec.name == TOOL).for_each(|spec| spec.description = description(guides));
}

fn description(guides: &[Arc<Guide>]) -> String {
    let offered = guides.iter().filter(|guide| guide.is_for_model);
    let each = LIST_TOKENS.0.checked_div(offered.clone().count()).unwrap_or_default().max(LIST_TOKENS.1);
    let list =
        offered.map(|guide| format!("{}: {}", guide.name, tokens::prefix(&guide.description.en, each)));
    format!("Get the steps for one of these tasks. {}", list.collect::<Vec<_>>().join(" | "))
}

pub fn tool(guides: Vec<Arc<Guide>>) -> Option<Arc<Tool>> {
    let tool = Tool {
        name: TOOL.into(),
        title: text!("Follow a skill", "使用技能"),
        description: description(&guides),
        input: Schema::new(json!({
            "type": "object",
            "properties": {"name": {"type": "string"}, "file": {"type": "string"}, "from_line": {"type": "integer"}},
            "required": ["name"],
        })),
        provider: Provider::BuiltIn,
        time_limit: None,
        lane: None,
        reads_only: true,
        action: Box::new(Guides(guides.clone())),
    };
    (!guides.is_empty()).then(|| Arc::new(tool))
}

struct Guides(Vec<Arc<Guide>>);

impl Guides {
    fn find(&self, arguments: &Value) -> Option<&Arc<Guide>> {
        self.0.iter().find(|guide| arguments["name"] == guide.name)
    }
}

impl Action for Guides {
    fn label(&self, arguments: &Value) -> Text {
        let asked_for = || Text::verbatim(excerpt(arguments["name"].as_str().unwrap_or_default()));
        let Text { en, zh } = self.find(arguments).map_or_else(asked_for, |guide| guide.title.clone());
        match arguments["file"].as_str().map(excerpt).filter(|file| !file.is_empty()) {
            Some(file) => text!("Reading {file} of the skill {en}", "读取技能 {zh} 的 {file}"),
            None => text!("Following the skill {en}", "按照技能 {zh} 处理"),
        }
    }

    fn prepare<'a>(&'a self, arguments: Value, scope: &'a Scope) -> BoxFuture<'a, Result<Step<'a>>> {
        let read = async move {
            let names = || self.0.iter().map(|guide| &*guide.name).collect::<Vec<_>>().join(", ");
            let unknown = || Fault::bad_arguments().because(format!("The skills are: {}", names()));
            let (guide, room) = (self.find(&arguments).ok_or_else(unknown)?.clone(), scope.room);
            let runs_commands = !scope.core.settings.disabled_tools().contains(COMMAND_TOOL);
            disk::blocking(move || read(&guide, &arguments, room, runs_commands)).await
        };
        Step::run(None, read.boxed()).ready()
    }
}

fn read(guide: &Guide, arguments: &Value, room: usize, runs_commands: bool) -> Result<Output> {
    let (files, own) = (guide.other_files(), file_name(&guide.file));
    let wanted = arguments["file"].as_str().map(|file| file.trim_start_matches("./").replace('\\', "/"));
    let wanted = wanted.filter(|file| !file.is_empty() && *file != own);
    let whole = match &wanted {
        None => guide.body.clone(),
        Some(file) if files.contains(file) => {
            let bytes = deskhand_documents::bytes_of(&guide.folder().join(file));
            let bytes = bytes.map_err(|error| crate::documents::wording::fault(file, error))?;
            Some(deskhand_documents::text::decode(&bytes))
                .filter(|text| !text.contains('\0'))
                .ok_or_else(|| Fault::unsupported_kind(file))?
        }
        Some(file) => {
            return Err(Fault::file_missing(file).because(format!("The skill has: {}", files.join(", "))));
        }
    };
    let first = (arguments["from_line"].as_u64().unwrap_or(1) as usize).max(1);
    let start: usize = whole.split_inclusive('\n').take(first - 1).map(str::len).sum();
    let notes = NOTE_TOKENS.min(room / 8);
    let part = tokens::whole_lines(&whole[start..], room.saturating_sub(2 * notes + 90));
    let (last, total) = (first - 1 + part.lines().count(), whole.lines().count());

    let Text { en, zh } = &guide.title;
    let mut output = Output {
        text: part.into(),
        sources: vec![Source::working(text!("Skill: {en}", "技能：{zh}"))],
        ..Output::default()
    };
    if last < total {
        let later = whole.lines().zip(1..).skip(last).filter(|(line, _)| line.starts_with('#'));
        let later: String =
            later.map(|(line, number)| format!(" {} ({number});", line.trim_matches(['#', ' ']))).collect();
        output.text += &format!("[For more, use from_line {}.{}]", last + 1, tokens::prefix(&later, notes));
        let extent = text!("lines {first}–{last} of {total}", "第 {first}–{last} 行（共 {total} 行）");
        output.notices.push(Fault::partly_read(
            &format!("{}/{}", guide.name, wanted.as_ref().unwrap_or(&own)),
            &extent,
        ));
    }
    if wanted.is_none() && first == 1 {
        if !files.is_empty() {
            output.text +=
                &format!("\n[Its files, to read with {TOOL}: {}]", tokens::prefix(&files.join(", "), notes));
            output
                .text
                .extend(runs_commands.then(|| format!("\n[They are in {}]", guide.folder().display())));
        }
        // A skill that narrows the tools mostly leaves the clock out.
        let today = ZonedDateTime::now().date();
        let week = calendar::week_of(today);
        output
            .text
            .insert_str(0, &format!("[Today is {today}. This week is {} to {}.]\n", week.first, week.last));
    }
    Ok(output)
}

impl Guide {
    /// The tools that it names, and the one to read on with if it `has_more` text or other files.
    pub fn specs(&self, toolbox: &Toolbox, has_more: bool) -> Vec<ToolSpec> {
        let named =
            |names: &Vec<String>| names.iter().filter_map(|name| Some(toolbox.find(name)?.spec())).collect();
        let mut specs = self.tools.as_ref().map_or_else(|| toolbox.specs(), named);
        specs.retain(|spec| spec.name != TOOL);
        let reading = toolbox.find(TOOL).filter(|_| has_more || !self.other_files().is_empty());
        let description = format!("Read more of the skill {}.", self.name);
        specs.extend(reading.map(|tool| ToolSpec::new(TOOL, &description, &tool.input.json)));
        specs
    }

    /// Those that the model may read. A script's own files may hold its keys, and are of no use to it.
    pub fn other_files(&self) -> Vec<String> {
        let mut files = archive::files(self.folder(), 8);
        let is_script = |file: &String| {
            let file = self.folder().join(file);
            ["yaml", "yml"]
                .iter()
                .map(|kind| file.with_extension(kind))
                .any(|yaml| yaml.exists() && super::manifest::is_manifest(&yaml))
        };
        let has_instructions = file_name(&self.file).eq_ignore_ascii_case(super::instructions::FILE);
        files.retain(|file| has_instructions && self.folder().join(file) != self.file && !is_script(file));
        files
    }
}
