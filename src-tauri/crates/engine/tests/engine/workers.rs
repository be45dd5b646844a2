//! The document worker.

use deskhand_protocol::{CallStatus, Code};
use deskhand_testkit::{Step, say};
use serde_json::{Value, json};

use crate::desk::{Desk, code, guided, put, strings};

const SPEC: &str = "# Gates\nThe yard opened in 1990. Guards shall log each van.\n# Speed\n- 页面须在两秒内打开。\nGuards shall log each van.";
pub const LABELS: &str = "\"1 background 2 feature 3 quality\"";

pub async fn desk() -> Desk {
    let desk = guided().await;
    put(desk.work("spec.md"), SPEC);
    desk
}

pub async fn json_of(desk: &Desk, tool: &str, arguments: Value) -> Value {
    let call = desk.call(tool, arguments).await;
    serde_json::from_str(call.result.as_ref().unwrap()).unwrap_or_else(|_| panic!("{call:?}"))
}

#[tokio::test]
async fn requirements_are_quoted_by_code_once_each_and_an_invalid_reply_is_asked_for_again() {
    let desk = desk().await;
    desk.model.reply([say("")]).reply([say(LABELS)]);
    let found = json_of(&desk, "extract_requirements", json!({"path": "spec.md"})).await;
    let requirements = json!([
        {"id": "R1", "kind": "functional", "quote": "Guards shall log each van.", "position": "“Gates”, “Speed”"},
        {"id": "R2", "kind": "non_functional", "quote": "页面须在两秒内打开。", "position": "“Speed”"},
    ]);
    assert_eq!(
        found,
        json!({"file": "spec.md", "complete": true, "requirements": requirements, "failed": []})
    );

    for (format, part) in [
        ("table", "| R2 | Non-functional | 页面须在两秒内打开。 |"),
        ("markdown", "- **R1**\n  - Kind: Functional"),
    ] {
        let call =
            desk.call("extract_requirements", json!({"path": "spec.md", "output_format": format})).await;
        assert!(call.result.as_ref().unwrap().contains(part), "{call:?}");
    }
    assert_eq!(desk.model.requests("chat").len(), 2);
}

#[tokio::test]
async fn a_chunk_that_fails_is_halved_then_reported_and_is_all_that_is_asked_next_time() {
    let desk = desk().await;
    for reply in ["?", "?", "\"1 background\"", "?", "?", "?", "?", "\"1 quality\""] {
        desk.model.reply([say(reply)]);
    }
    let found = json_of(&desk, "extract_requirements", json!({"path": "spec.md"})).await;
    assert_eq!(
        (&found["complete"], strings(&found["failed"], "position")),
        (&json!(false), vec!["“Gates”".into()])
    );
    assert_eq!(strings(&found["requirements"], "quote"), ["页面须在两秒内打开。"]);

    put(
        desk.work("long.txt"),
        (0..20).map(|number| format!("Rule {number} must hold.\n")).collect::<String>(),
    );
    let all = |count: usize| {
        json!((1..=count).map(|number| format!("{number} feature")).collect::<Vec<_>>().join(" ")).to_string()
    };
    desk.model.reply([say(&all(8))]).reply([Step::Refuse(500, "out of memory".into())]);
    let found = json_of(&desk, "extract_requirements", json!({"path": "long.txt"})).await;
    assert_eq!(
        (found["requirements"].as_array().unwrap().len(), found["failed"].as_array().unwrap().len()),
        (8, 1)
    );
    desk.model.reply([say(&all(8))]).reply([say(&all(4))]);
    let found = json_of(&desk, "extract_requirements", json!({"path": "long.txt"})).await;
    assert_eq!(
        (&found["complete"], &found["requirements"][19]["position"]),
        (&json!(true), &json!("line 20"))
    );

    put(desk.work("other.txt"), "Doors must lock.");
    desk.model.reply([Step::Refuse(500, "out of memory".into())]);
    assert_eq!(
        code(&desk.call("extract_requirements", json!({"path": "other.txt"})).await.error),
        Some(Code::OutOfMemory)
    );
}

#[tokio::test]
async fn test_cases_and_items_are_traced_to_their_requirements() {
    let desk = desk().await;
    let case = |action: &str| json!({"action": action, "expected": "ok"});
    desk.model
        .reply([say(LABELS)])
        .reply([say(&json!({"normal": case("a"), "boundary": case(""), "error": case("c")}).to_string())]);
    desk.model
        .reply([say(&json!({"normal": case("a"), "boundary": case("b"), "error": case("c")}).to_string())]);
    let cases =
        json_of(&desk, "generate_test_cases", json!({"path": "spec.md", "requirement_ids": ["r2"]})).await;
    assert_eq!(strings(&cases["test_cases"], "kind"), ["normal", "boundary", "error"]);
    assert_eq!(strings(&cases["test_cases"], "requirement"), ["R2"; 3]);
    assert_eq!(
        code(
            &desk
                .call("generate_test_cases", json!({"path": "spec.md", "requirement_ids": ["R9"]}))
                .await
                .error
        ),
        Some(Code::Unfit)
    );

    desk.model.reply([say(r#"{"items": [{"build": "Log", "accepted_when": "A van is logged"}]}"#)]);
    let items = json_of(&desk, "decompose_requirements", json!({"path": "spec.md"})).await;
    assert_eq!(
        (strings(&items["items"], "id"), strings(&items["failed"], "position")),
        (vec!["R1.1".into()], vec!["R2".into()])
    );
}

#[tokio::test]
async fn a_request_starts_the_routine_and_the_list_is_saved() {
    let mut desk = desk().await;
    for (request, file) in [
        ("Extract the requirements from spec.md", "Requirements spec.xlsx"),
        ("帮我提取 spec.md 中的需求", "需求清单 spec.xlsx"),
    ] {
        desk.model.reply([say(LABELS)]);
        desk.ask(request).await;
        let saved = desk.call("read_file", json!({"path": format!("reports/{file}")})).await;
        assert!(saved.result.as_ref().unwrap().contains("Guards shall log each van."), "{saved:?}");
    }
}

#[tokio::test]
async fn facts_from_a_folder_go_into_a_sheet_with_sources_and_nothing_made_up() {
    let mut desk = guided().await;
    put(desk.work("leases/a.txt"), "The tenant is =Orla Ltd. Rent is 1,250.50 a month.");
    put(desk.work("leases/b.txt"), "The tenant is Bo Wen.");
    put(desk.work("leases/c.docx"), "PK\x03\x04");
    let choices = [
        r#"["tenant", "rent", "colour"]"#,
        r#"{"tenant": "=Orla Ltd", "rent": "250.50"}"#,
        r#"{"tenant": "=Orla Ltd", "rent": "1,250.50"}"#,
        r#"{"tenant": "Bo Wen", "rent": ""}"#,
    ];
    for choice in choices {
        desk.model.reply([say(choice)]);
    }
    let turn = desk.ask("Put the tenant and rent of every lease in this folder into a sheet").await;
    let call = desk.trace(&turn).await.tool_calls.remove(0);
    assert_eq!((call.status, crate::desk::notices(&turn)), (CallStatus::Done, vec![Code::PartsFailed]));
    let sheet = desk.call("read_file", json!({"path": call.saved.unwrap().file})).await.result.unwrap();
    for part in ["=Orla Ltd", "1250.5", "Rent is 1,250.50 a month.", "Not found", "c.docx is damaged"] {
        assert!(sheet.contains(part), "{part}: {sheet}");
    }
    desk.rpc("undo", json!({"call_id": call.id})).await;
    assert_eq!(std::fs::read_dir(desk.work("reports")).unwrap().count(), 0);
}

#[tokio::test]
async fn a_sentence_without_a_binding_word_gets_a_second_look() {
    let desk = desk().await;
    put(desk.work("plain.txt"), "Clerks type the forms. Drivers can sign on screen. Gates must lock.");
    for reply in ["1 feature 2 feature 3 feature", "story", "software"] {
        desk.model.reply([say(&json!(reply).to_string())]);
    }
    let found = json_of(&desk, "extract_requirements", json!({"path": "plain.txt"})).await;
    assert_eq!(strings(&found["requirements"], "quote"), ["Drivers can sign on screen.", "Gates must lock."]);
}

#[tokio::test]
async fn no_requirement_is_lost_to_a_likeness_a_heading_or_a_list_and_none_found_saves_nothing() {
    let mut desk = desk().await;
    put(
        desk.work("odd.md"),
        "# Doors shall lock\nThe sum must be > 0.\nThe sum must be < 0.\nIt shall not:\n- export names",
    );
    desk.model.reply([say("\"1 feature 2 feature 3 feature 4 feature\"")]);
    let table = desk
        .call("extract_requirements", json!({"path": "odd.md", "output_format": "table"}))
        .await
        .result
        .unwrap();
    for part in ["| Doors shall lock |", "be > 0.", "< 0.", "| It shall not: export names |"] {
        assert!(table.contains(part), "{table}");
    }
    put(desk.work("blank.txt"), "");
    let turn = desk.ask("Extract the requirements from blank.txt").await;
    assert_eq!(desk.answer(&turn).await, "No requirement was found in blank.txt.");
    assert!(!desk.work("reports").exists());
}
