use deskhand_protocol::{CallStatus, Cause, Code, Turn};
use deskhand_testkit::call;
use serde_json::{Value, json};

use crate::desk::{Desk, code, guided, put, strings, trusting};
use crate::mcp::{desk_with, server};

async fn rerun(desk: &mut Desk, turn: &Turn, mut setup: Value) -> Turn {
    setup.as_object_mut().unwrap().entry("live").or_insert(false.into());
    desk.rpc("rerun", json!({"turn_id": turn.id, "setup": setup})).await;
    desk.finished().await
}

#[tokio::test]
async fn a_replay_gives_recorded_results_and_changes_nothing_and_a_live_rerun_does_neither() {
    let mut desk = trusting().await;
    put(desk.work("log.txt"), "one\n");
    let steps = [
        call("read_file", json!({"path": "log.txt"})),
        call("edit_file", json!({"path": "log.txt", "append": "two"})),
        call("remember", json!({"note": "a"})),
    ];
    desk.model.reply(steps.clone());
    let turn = desk.ask("Log it").await;
    let (told, text) = (desk.told(), std::fs::read(desk.work("log.txt")).unwrap());

    desk.model.reply(steps.clone());
    rerun(&mut desk, &turn, json!({})).await;
    assert_eq!(desk.told(), told);

    desk.model.reply([
        call("write_file", json!({"path": "new.txt", "content": "x"})),
        call("edit_file", json!({"path": "log.txt", "append": "three"})),
        call("remember", json!({"note": "b"})),
        call("calculate", json!({"expression": "6*7"})),
    ]);
    let other = rerun(&mut desk, &turn, json!({})).await;
    let marks: Vec<_> =
        desk.trace(&other).await.tool_calls.iter().map(|call| (call.status, code(&call.fallback))).collect();
    let pretended = (CallStatus::Done, Some(Code::NotSaved));
    assert_eq!(
        marks,
        [pretended, pretended, (CallStatus::Failed, Some(Code::NotRecorded)), (CallStatus::Done, None)]
    );
    assert_eq!(std::fs::read(desk.work("log.txt")).unwrap(), text);
    assert!(!desk.work("new.txt").exists());
    assert_eq!(strings(&desk.rpc("list_notes", json!({})).await, "text"), ["a"]);

    desk.model.reply(steps);
    rerun(&mut desk, &turn, json!({"live": true})).await;
    assert_eq!(std::fs::read_to_string(desk.work("log.txt")).unwrap().matches("two").count(), 2);
    assert_eq!(desk.rpc("get_overview", json!({"days": 1})).await["all"]["calls"], 7);
}

#[tokio::test]
async fn a_replay_calls_no_server() {
    let mut desk = desk_with(json!({"crm": server("plain")})).await;
    desk.model.reply([call("crm__fail", json!({}))]);
    let turn = desk.ask("Look it up").await;
    desk.model.reply([call("crm__fail", json!({})), call("crm__grow", json!({}))]);
    let again = rerun(&mut desk, &turn, json!({})).await;
    assert_eq!(again.diagnosis.as_ref().unwrap().cause, Cause::ToolError);
    for call in desk.trace(&again).await.tool_calls {
        assert_eq!(desk.rpc("get_evidence", json!({"call_id": call.id})).await["messages"], json!([]));
    }
    assert!(!desk.tool_names().await.contains(&"crm__grown".into()));
}

#[tokio::test]
async fn a_rerun_sees_the_chat_as_it_stood_with_what_was_changed() {
    let mut desk = trusting().await;
    desk.model.set(|setup| setup.models.push("vast".into()));
    let first = desk.ask("First").await;
    let second = desk.follow_up(&first, "Second").await;
    desk.rpc("send", json!({"session_id": first.session_id, "text": "Edited", "replaces": first.id})).await;
    desk.finished().await;

    let setup = json!({"model": "vast", "request": "Other", "instructions": "Be brief.", "tools": ["calculate", "run_command"]});
    let again = rerun(&mut desk, &second, setup).await;
    assert_eq!(desk.told(), ["First", "Unscripted.", "Be brief.\n\nOther"]);
    assert_eq!((&desk.sent()["model"], desk.sent()["tools"].as_array().unwrap().len()), (&json!("vast"), 1));
    let third = rerun(&mut desk, &again, json!({"model": "absent"})).await;
    assert_eq!(code(&third.error), Some(Code::ModelMissing));
    assert_eq!(
        desk.rpc("inspect_turn", json!({"turn_id": second.id})).await["reruns"],
        json!([again.id, third.id])
    );

    assert_eq!(strings(&desk.rpc("list_sessions", json!({})).await, "id"), [&*first.session_id]);
    assert_eq!(desk.rpc("list_sessions", json!({"search": "Other"})).await, json!([]));
    assert_eq!(desk.rpc("list_turns", json!({"only_failed": false})).await.as_array().unwrap().len(), 3);
    desk.rpc("delete_session", json!({"session_id": first.session_id})).await;
    assert_eq!(
        desk.try_rpc("inspect_turn", json!({"turn_id": again.id})).await.unwrap_err().code,
        Code::NotFound
    );
}

#[tokio::test]
async fn a_rerun_can_switch_a_tool_on_and_the_guide_off() {
    let mut desk = guided().await;
    desk.rpc("switch_tool", json!({"name": "calculate", "enabled": false})).await;
    let (turn, _) = desk.choosing(None, "Good morning", &["reply", "Hello"]).await;
    desk.model.reply([call("calculate", json!({"expression": "6*7"}))]);
    rerun(
        &mut desk,
        &turn,
        json!({"guided": false, "tools": ["calculate", "query_table", "read_file", "search_files"]}),
    )
    .await;
    assert_eq!(desk.told().last().unwrap(), "42");
}
