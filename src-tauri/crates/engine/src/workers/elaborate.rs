//! The tools that work something out for each requirement: its test cases, or the items to build. Code
//! ties each to its requirement.

use deskhand_documents::query::shown;
use deskhand_protocol::{Fault, Language, Text, text};
use futures_util::FutureExt;
use serde_json::{Value, json};

use super::listing::{Listing, format_schema, quotation};
use super::mechanism::{Question, Task, Worker, object};
use super::{requirements, schema};
use crate::Result;
use crate::documents::wording::counted;
use crate::tools::built_in::{BuiltIn, Does, argument, path};
use crate::tools::{Output, Scope};

const KINDS: [&str; 3] = ["normal", "boundary", "error"];
const MOST_ITEMS: usize = 4;
const REPLY_TOKENS: usize = 700;

#[derive(Clone, Copy)]
enum Wanted {
    TestCases,
    WorkItems,
}

struct Elaborating(Wanted, Language);

pub fn test_cases() -> BuiltIn {
    let ids =
        json!({"type": "array", "items": {"type": "string"}, "description": "Like R3. All if left out"});
    BuiltIn {
        name: "generate_test_cases",
        title: text!("Write test cases", "生成测试用例"),
        description: "Write normal, boundary and error test cases for a document's requirements.",
        schema: schema(
            json!({"path": "", "requirement_ids": ids, "output_format": format_schema()}),
            &["path"],
        ),
        label: |arguments| {
            let path = path(arguments);
            text!("Writing test cases for {path}", "为 {path} 生成测试用例")
        },
        does: Does::Read(|arguments, scope| run(Wanted::TestCases, arguments, scope).boxed()),
    }
}

pub fn work_items() -> BuiltIn {
    BuiltIn {
        name: "decompose_requirements",
        title: text!("Break requirements down", "拆分需求"),
        description: "Break a document's requirements into items that can be built and accepted.",
        label: |arguments| {
            let path = path(arguments);
            text!("Breaking down the requirements in {path}", "拆分 {path} 中的需求")
        },
        does: Does::Read(|arguments, scope| run(Wanted::WorkItems, arguments, scope).boxed()),
        ..test_cases()
    }
}

async fn run(wanted: Wanted, arguments: Value, scope: &Scope) -> Result<Output> {
    let mut worker = Worker::hire(scope).await?;
    let (found, sources) = requirements::extract(scope, &mut worker, argument(&arguments, "path")).await?;
    let Listing { file, items: mut chosen, mut failed, language, mut notices, .. } = found;
    let asked = arguments["requirement_ids"].as_array().into_iter().flatten();
    let ids: Vec<String> =
        asked.map(|id| format!("R{}", shown(id).trim().trim_start_matches(['R', 'r']))).collect();
    if let Some(unknown) = ids.iter().find(|id| chosen.iter().all(|one| one["id"] != **id)) {
        worker.finish()?;
        return Err(Fault::unfit(file)
            .because(format!("There is no {unknown}. It has {} requirement(s), from R1 on.", chosen.len())));
    }
    chosen.retain(|one| ids.is_empty() || ids.contains(&shown(&one["id"])));

    let each = (0..chosen.len()).map(|place| place..place + 1).collect();
    let done = worker.work(&Elaborating(wanted, language), &chosen, each).await;
    notices.extend(worker.finish()?);
    for (range, cause) in done.failed {
        failed.extend(chosen[range].iter().map(|one| (shown(&one["id"]), cause.clone())));
    }
    let mut columns: Vec<(&str, Text)> =
        vec![("id", text!("ID", "编号")), ("requirement", text!("Requirement", "对应需求"))];
    let (key, summary) = match wanted {
        Wanted::TestCases => {
            columns.extend([
                ("kind", text!("Kind", "类型")),
                ("action", text!("Action", "操作")),
                ("expected", text!("Expected", "预期结果")),
            ]);
            ("test_cases", counted(done.items.len(), "test case", "个测试用例"))
        }
        Wanted::WorkItems => {
            columns.extend([
                ("build", text!("To build", "开发内容")),
                ("accepted_when", text!("Accepted when", "验收标准")),
            ]);
            ("items", counted(done.items.len(), "item", "个开发项"))
        }
    };
    columns.push(("position", text!("Position", "位置")));
    let listing = Listing { file, key, columns, items: done.items, failed, language, notices };
    Ok(Output { sources, ..listing.output(argument(&arguments, "output_format"), summary) })
}

impl Elaborating {
    fn fields(&self) -> [&'static str; 2] {
        match self.0 {
            Wanted::TestCases => ["action", "expected"],
            Wanted::WorkItems => ["build", "accepted_when"],
        }
    }
}

impl Task for Elaborating {
    type Unit = Value;
    type Item = Value;

    fn question(&self, units: &[Value]) -> Question {
        let pair = object(self.fields().map(|field| (field, json!({"type": "string"}))));
        let (instructions, examples, schema): (_, &[_], _) = match self.0 {
            Wanted::TestCases => (
                "Write three test cases for the requirement: normal use, use at its limit, and use that must be refused or fail. Keep each short.",
                &[(
                    "A locker code has 4 to 6 digits.",
                    r#"{"normal":{"action":"Set the code 52817","expected":"It is accepted"},"boundary":{"action":"Set a code of exactly 6 digits","expected":"It is accepted"},"error":{"action":"Set the code 123","expected":"It is refused, with a message"}}"#,
                )],
                object(KINDS.map(|kind| (kind, pair.clone()))),
            ),
            Wanted::WorkItems => (
                "Break the requirement into the fewest items that can each be built and accepted alone. Add nothing that it does not ask for. Keep each short.",
                &[(
                    "Drivers shall be able to book a van and get a reminder the day before.",
                    r#"{"items":[{"build":"Van booking form","accepted_when":"A driver books a van and sees the booking"},{"build":"Booking reminder","accepted_when":"The driver is reminded the day before"}]}"#,
                )],
                object([(
                    "items",
                    json!({"type": "array", "items": pair, "minItems": 1, "maxItems": MOST_ITEMS}),
                )]),
            ),
        };
        let closing = if self.1 == Language::Zh { "\n（用中文写）" } else { "" };
        Question {
            instructions: instructions.into(),
            examples,
            text: quotation(&units[0]) + closing,
            schema,
            reply_tokens: REPLY_TOKENS,
        }
    }

    fn read(&self, units: &[Value], reply: &Value) -> std::result::Result<Vec<Value>, String> {
        let mut given: Vec<(Option<&str>, &Value)> = match self.0 {
            Wanted::TestCases => KINDS.map(|kind| (Some(kind), &reply[kind])).into(),
            Wanted::WorkItems => {
                reply["items"].as_array().into_iter().flatten().map(|item| (None, item)).collect()
            }
        };
        given.dedup();
        let is_filled = |item: &Value| {
            self.fields()
                .iter()
                .all(|field| item[field].as_str().is_some_and(|text| text.contains(char::is_alphanumeric)))
        };
        if given.is_empty() || !given.iter().all(|(_, item)| is_filled(item)) {
            return Err("Fill in every field.".into());
        }
        let (requirement, [first, second]) = (&units[0], self.fields());
        let item = |((kind, item), number): (&(Option<&str>, &Value), usize)| {
            let id = format!("{}.{number}", shown(&requirement["id"]));
            let mut item = json!({"id": id, "requirement": requirement["id"], "kind": kind, first: item[first], second: item[second], "position": requirement["position"]});
            item.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, field| !field.is_null()));
            item
        };
        Ok(given.iter().zip(1..).map(item).collect())
    }
}
