//! What starts a skill, and what the model is then given.

use deskhand_protocol::{Code, Turn};
use deskhand_testkit::{call, say};
use serde_json::json;

use crate::desk::{Desk, code, guided, notices, put, trusting};

pub fn put_skill(desk: &Desk, name: &str, more_yaml: &str, body: &str) {
    put(
        desk.data(&format!("skills/{name}/SKILL.md")),
        format!("---\nname: {name}\ndescription: Book a parking bay for a visitor\n{more_yaml}\n---\n{body}"),
    );
}

pub fn skill_of(turn: &Turn) -> Option<&str> {
    turn.skill.as_ref()?.name.as_deref()
}

fn offered(desk: &Desk) -> Vec<String> {
    desk.sent()["tools"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|tool| tool["function"]["name"].as_str().unwrap().into())
        .collect()
}

#[tokio::test]
async fn a_skill_starts_by_its_slash_its_name_or_a_trigger_and_by_nothing_else() {
    let mut desk = trusting().await;
    put_skill(
        &desk,
        "parking",
        "triggers: [visitor bay, 访客车位]\ntools: [query_sqlite, read_file, write_file]",
        "Ask Reception.",
    );
    for request in [
        "/parking for Jo",
        "Use the parking skill",
        "Two Visitor Bays please",
        "帮我订访客的车位",
        "Jo, 9:00\nvisitor bay for her",
    ] {
        assert_eq!(skill_of(&desk.ask(request).await), Some("parking"), "{request}");
        assert!(desk.told()[0].contains(".]\nAsk Reception.") && desk.told()[0].ends_with(request));
        assert_eq!(offered(&desk), ["query_sqlite", "read_file", "write_file"]);
    }
    for request in [
        "Is parking free?",
        "Read visitor bay.docx",
        "/usr/bin is full",
        "Look at this report file",
        "Look at the ticket report",
        "工单报告里说了什么",
        "Don't make the ticket report yet",
        "Write to Jo about the meeting minutes",
    ] {
        assert_eq!(skill_of(&desk.ask(request).await), None, "{request}");
        assert!(!desk.sent().to_string().contains("Reception"));
    }
}

#[tokio::test]
async fn when_several_fit_the_user_picks_and_the_request_is_kept() {
    let mut desk = trusting().await;
    put_skill(&desk, "north", "triggers: [visitor bay]", "North gate.");
    put_skill(&desk, "south", "triggers: [visitor bay]", "South gate.");
    put_skill(&desk, "broad", "triggers: [bay]", "Any.");
    for reply in ["2", "south"] {
        let turn = desk.ask("A visitor bay for Jo").await;
        assert_eq!(
            desk.answer(&turn).await,
            "Several skills fit. Which one do you mean?\n\n1. north\n2. south"
        );
        assert_eq!(skill_of(&desk.follow_up(&turn, reply).await), Some("south"));
        assert!(desk.told().concat().contains("for Jo") && desk.told().concat().contains("South gate."));
    }
}

#[tokio::test]
async fn a_missing_tool_or_a_skill_that_is_off_stops_the_turn_before_the_model() {
    let mut desk = trusting().await;
    put_skill(&desk, "parking", "tools: read_file gate__open run_command", "");
    let fault = desk.ask("/parking").await.error.unwrap();
    assert!(
        fault.code == Code::SkillLacksTools && fault.message.en.contains("gate__open, run_command."),
        "{fault}"
    );
    assert_eq!(desk.status().await.skills[0].errors, [fault]);
    desk.rpc("switch_skill", json!({"id": "parking", "enabled": false})).await;
    assert_eq!(code(&desk.ask("/parking").await.error), Some(Code::SkillOff));
    assert!(desk.model.requests("chat").is_empty());
}

#[tokio::test]
async fn the_model_may_choose_a_skill_and_gets_a_long_one_in_parts_and_its_files_on_demand() {
    let mut desk = trusting().await;
    let body: String = (0..900)
        .map(|part| format!("## Part {part}\nSome rule about where a visitor may leave a car.\n"))
        .collect();
    put_skill(&desk, "parking", "license: MIT\nallowed-tools: Bash(git:*)\nmetadata: {version: 1.0}", &body);
    put(desk.data("skills/parking/references/bays.md"), "Bay 7 is wide.");
    put(desk.data("mcp.json"), "{}");
    desk.model.reply([call("use_skill", json!({"name": "parking"}))]);
    let read = |file: &str| call("use_skill", json!({"name": "parking", "file": file}));
    desk.model.reply([read("references/bays.md"), read("../../mcp.json")]);
    let turn = desk.ask("Jo comes by car").await;
    assert_eq!((skill_of(&turn), &turn.error, notices(&turn)[0]), (Some("parking"), &None, Code::PartlyRead));

    let first = desk.model.requests("chat")[0].to_string();
    assert!(first.contains("parking bay for a visitor") && !first.contains("Part 0"));
    let calls = desk.trace(&turn).await.tool_calls;
    let steps = calls[0].result.as_ref().unwrap();
    assert!(
        steps.contains("use from_line")
            && steps.contains("references/bays.md")
            && calls[0].result_for_model.is_none()
    );
    assert_eq!(
        (calls[1].result.as_deref(), code(&calls[2].error)),
        (Some("Bay 7 is wide."), Some(Code::FileMissing))
    );
}

#[tokio::test]
async fn a_small_model_is_offered_only_likely_skills_and_a_skills_question_gets_its_answer() {
    let mut desk = guided().await;
    put_skill(&desk, "parking", "tools: []", "Ask which day.");
    desk.choosing(None, "Good morning", &["reply", "Hello"]).await;
    assert!(!json!(desk.model.requests("chat")).to_string().contains("parking"));

    let (question, _) = desk.choosing(None, "Is visitor parking free", &["A", "reply", "Yes"]).await;
    assert_eq!(skill_of(&question), None);

    desk.model.reply([say("\"B\"")]);
    desk.model.reply([say("Which day?")]);
    let turn = desk.ask("Get my visitor a bay").await;
    assert_eq!((skill_of(&turn), offered(&desk).len()), (Some("parking"), 0));
    assert_eq!(skill_of(&desk.follow_up(&turn, "Friday").await), Some("parking"));
}

#[tokio::test]
async fn a_small_model_is_asked_for_each_numbered_call_in_turn() {
    let mut desk = guided().await;
    put_skill(
        &desk,
        "parking",
        "tools: [calculate, write_file]",
        "1. Use calculate for the fee.\n2. Save it with write_file.",
    );
    for (name, arguments) in [
        ("calculate", json!({"expression": "3 * 7"})),
        ("write_file", json!({"path": "fee.md", "content": "21"})),
    ] {
        desk.model.reply([say(&json!({"tool_calls": [{"name": name, "arguments": arguments}]}).to_string())]);
    }
    let turn = desk.ask("/parking three days").await;
    let forced: Vec<_> = desk
        .model
        .requests("chat")
        .iter()
        .map(|sent| {
            sent["format"].pointer("/properties/tool_calls/items/anyOf/0/properties/name/const").cloned()
        })
        .collect();
    assert_eq!(forced, [Some(json!("calculate")), Some(json!("write_file")), None]);
    assert!(turn.error.is_none() && desk.work("fee.md").exists());
}

#[tokio::test]
async fn a_question_that_no_file_bears_on_goes_to_the_tool_that_does() {
    let mut desk = guided().await;
    put(
        desk.data("skills/bays/bays.yaml"),
        "name: free_bays\ndescription: Which parking bays are free\ncommand: [node]\n",
    );
    desk.model.reply([say("\"reply\"")]);
    desk.ask("Any bays left today?").await;
    assert_eq!(offered(&desk), ["free_bays"]);
    desk.model.reply([say("\"reply\"")]);
    desk.ask("Run free_bays, would you, whenever convenient this afternoon").await;
    assert_eq!(offered(&desk), ["free_bays"]);
    desk.choosing(None, "What does accrual mean?", &["reply", "A cost that is owed."]).await;
    assert_eq!(offered(&desk).len(), 0);
}

#[tokio::test]
async fn a_trigger_within_quoted_text_starts_nothing() {
    let mut desk = trusting().await;
    put_skill(&desk, "parking", "triggers: [visitor bay]", "Book it.");
    assert_eq!(skill_of(&desk.ask("Make a sign that says “Keep the visitor bay clear”").await), None);
    for request in ["Do the \"visitor bay\" for Jo", "“I need a visitor bay”"] {
        assert_eq!(skill_of(&desk.ask(request).await), Some("parking"));
    }
}
