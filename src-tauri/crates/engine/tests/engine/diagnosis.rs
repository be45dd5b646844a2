//! Planted faults, each of which must be named, and good turns, none of which may be.

use std::time::Duration;

use deskhand_engine::Approver;
use deskhand_protocol::{Cause, Layer, Turn};
use deskhand_testkit::{Step, call, say};
use serde_json::json;

use crate::desk::{Desk, put, trusting};
use crate::mcp::{desk_with, server};
use crate::skill_starts::put_skill;

const NO_CALLS: &str = r#"{"tool_calls": []}"#;

#[track_caller]
fn assert_named(turn: &Turn, layer: Layer, cause: Cause, evidence: &str) {
    let found = turn.diagnosis.as_ref().unwrap_or_else(|| panic!("{cause:?} was not found in {turn:?}"));
    assert_eq!((found.layer, found.cause), (layer, cause), "{found:?}");
    assert!(format!("{}{}", found.evidence, found.remedy.en).contains(evidence), "{found:?}");
}

#[tokio::test]
async fn understanding() {
    let mut desk = Desk::new().await;
    desk.model.reply([say("What would you like me to do?")]);
    assert_named(
        &desk.ask("Total the mileage claims for March").await,
        Layer::Understanding,
        Cause::AskedForTask,
        "like me to do",
    );

    put(desk.work("log.txt"), "The pump ran all night without any trouble.\n".repeat(3000));
    desk.model.reply([call("read_file", json!({"path": "log.txt"}))]).reply([say("请问您需要我做什么？")]);
    assert_named(
        &desk.ask("看看水泵哪天停过").await,
        Layer::Understanding,
        Cause::CrowdedOut,
        "The request was",
    );

    assert_named(
        &desk.ask(&"word ".repeat(40_000)).await,
        Layer::Understanding,
        Cause::CrowdedOut,
        "longer than",
    );
}

#[tokio::test]
async fn decision() {
    let mut desk = Desk::new().await;
    for talk in
        ["I'll check the rota for you.", "好的，我来查一下排班表。", "You could use `list_files` for that."]
    {
        desk.model.reply([say(talk)]).reply([say(NO_CALLS)]);
        assert_named(&desk.ask("Who is on call tonight").await, Layer::Decision, Cause::OnlyTalked, talk);
    }
    desk.model.reply([say("I have saved rota.txt.")]);
    assert_named(&desk.ask("Put that in rota.txt").await, Layer::Decision, Cause::OnlyTalked, "have saved");

    desk.model.reply([call("send_fax", json!({}))]);
    assert_named(&desk.ask("Fax it").await, Layer::Decision, Cause::MissingTool, "send_fax");

    desk.model.set(|setup| setup.default_reply = vec![call("calculate", json!({"expression": "6*7"}))]);
    assert_named(&desk.ask("Six sevens?").await, Layer::Decision, Cause::Looped, "6*7");
}

#[tokio::test]
async fn format() {
    let mut desk = Desk::new().await;
    desk.model.reply([Step::Hold("<tool_call>{name calculate ]]</tool_call>".into())]).reply([say("?")]);
    assert_named(&desk.ask("Six sevens?").await, Layer::Format, Cause::Malformed, "name calculate ]]");

    desk.model.reply([call("calculate", json!({"sum": 1}))]).reply([say(NO_CALLS)]);
    let turn = desk.ask("Six sevens?").await;
    assert_named(&turn, Layer::Format, Cause::BadArguments, "expression");
    let evidence = desk.rpc("get_evidence", json!({"call_id": turn.diagnosis.unwrap().call_id})).await;
    assert_eq!(evidence["misfits"][0]["field"], "expression");

    for (name, arguments, stand_in) in [
        ("read_file", json!({"path": "path/to/file.txt"}), "path/to"),
        ("write_file", json!({"path": "note.txt", "content": "[insert text here]"}), "insert text"),
        ("read_file", json!({"path": "<文件名>"}), "文件名"),
    ] {
        desk.model.reply([call(name, arguments)]);
        assert_named(&desk.ask("Do the rota").await, Layer::Format, Cause::Placeholder, stand_in);
    }
}

#[tokio::test]
async fn tool() {
    let mut crm = server("plain");
    crm["timeout"] = 1.into();
    let mut desk = desk_with(json!({"crm": crm, "erp": server("broken")})).await;
    for (name, cause, evidence) in [
        ("crm__fail", Cause::ToolError, "no such ticket"),
        ("crm__hang", Cause::ToolTimeOut, "1 seconds"),
        ("erp__echo", Cause::DeadServer, "无法连接到网络"),
        ("crm__crash", Cause::DeadServer, "lost its database"),
    ] {
        desk.model.reply([call(name, json!({}))]);
        assert_named(&desk.ask("Look it up").await, Layer::Tool, cause, evidence);
    }

    let mut desk = Desk::with(|config| config.approver = Approver::Nobody).await;
    put_skill(&desk, "parking", "tools: [book_bay]", "Book it.");
    assert_named(&desk.ask("/parking").await, Layer::Decision, Cause::MissingTool, "book_bay");
    desk.model.reply([call("remember", json!({"note": "x"}))]);
    assert_named(&desk.ask("Remember x").await, Layer::Tool, Cause::Denied, "remember");
}

#[tokio::test]
async fn runtime() {
    let mut desk = Desk::with(|config| config.limits.stall = Duration::from_millis(200)).await;
    for (steps, cause, evidence) in [
        (
            vec![Step::Refuse(500, "model requires more system memory".into())],
            Cause::OutOfMemory,
            "system memory",
        ),
        (vec![say("The"), Step::Gate], Cause::Stalled, "wrote nothing more"),
        (vec![say("The"), Step::Limit], Cause::CutOff, "length limit"),
        (vec![say("The"), Step::Cut], Cause::CutOff, "broke off"),
    ] {
        desk.model.set(|setup| setup.default_reply = steps);
        assert_named(&desk.ask("Go on").await, Layer::Runtime, cause, evidence);
    }
    desk.model.set(|setup| setup.default_reply = vec![Step::Refuse(400, "error 7731".into())]);
    assert_named(&desk.ask("Go on").await, Layer::Unknown, Cause::Unknown, "7731");
    desk.model.set(|setup| setup.models.clear());
    assert_named(&desk.ask("Go on").await, Layer::Runtime, Cause::NoModel, "no model");
}

#[tokio::test]
async fn a_good_answer_and_a_mended_mistake_are_no_failures() {
    let mut desk = trusting().await;
    desk.model.set(|setup| setup.default_reply = vec![say(NO_CALLS)]);
    for (request, answer) in [
        ("Hello there, good morning to you", "Hello! How can I help you today?"),
        ("你好，在吗", "你好！有什么可以帮您的吗？"),
        (
            "Explain what a purchase order is",
            "It is a buyer's written offer. It binds both sides. What can I do for you next?",
        ),
        ("Draft a short reply to Jo about the rota", "Hi Jo, I'll check the rota and come back to you."),
        ("From now on answer in metric units", "Understood. I will use metric units."),
        ("My name is Ann and I work in finance", "Nice to meet you, Ann! How can I help you today?"),
        ("Translate: 我来查一下", "Let me check."),
        ("Will it rain in Hull tomorrow", "I don't have access to real-time weather."),
    ] {
        desk.model.reply([say(answer)]);
        assert_eq!(desk.ask(request).await.diagnosis, None, "{request}");
    }
    put(desk.work("rota.txt"), "On call: [name]");
    desk.model.reply([call("read_file", json!({"path": "roster.txt"}))]).reply([call("open_it", json!({}))]);
    desk.model.reply([call("read_file", json!({"path": "rota.txt"}))]);
    desk.model
        .reply([call("edit_file", json!({"path": "rota.txt", "find": "[name]", "replace": "Jo"}))])
        .reply([say("Jo is down.")]);
    assert_eq!(desk.ask("Put Jo on call").await.diagnosis, None);
    assert_eq!(desk.rpc("list_turns", json!({"only_failed": true})).await, json!([]));
}
