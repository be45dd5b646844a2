use deskhand_protocol::{CallStatus, Code, TurnStatus};
use deskhand_testkit::{Step, call, say, until};
use serde_json::json;

use crate::desk::{Desk, code, strings};

#[tokio::test]
async fn a_turn_calls_a_tool_and_streams_its_answer_in_both_dialects() {
    for suffix in ["", "/v1"] {
        let mut desk = Desk::with(|config| config.server.as_mut().unwrap().push_str(suffix)).await;
        desk.model
            .reply([call("calculate", json!({"expression": "12 × 34"}))])
            .reply([say("等于"), say(" 408")]);
        let turn = desk.ask("12 乘 34？").await;

        let wanted = "session, started, Preparing, Reading, Writing, message , Calling, calculate Pending, \
            calculate Running, calculate Done, Reading, Writing, delta |等于, delta | 408, message 等于 408, finished Done";
        assert_eq!(desk.outline().join(", "), wanted);
        assert_eq!(desk.told(), ["12 乘 34？", "", "408"]);
        let messages = &desk.sent()["messages"];
        assert_eq!(messages[2]["tool_calls"][0]["id"], messages[3]["tool_call_id"].as_str().unwrap());

        desk.reopen().await;
        let trace = desk.trace(&turn).await;
        assert_eq!(
            trace.model_requests.iter().map(|request| request.body.clone()).collect::<Vec<_>>(),
            desk.model.requests("chat")
        );
        assert_eq!(trace.model_requests[1].usage.prompt_tokens, Some(41));
        assert_eq!(trace.tool_calls[0].sources[0].detail.en, "12 × 34 = 408");
    }
}

#[tokio::test]
async fn every_call_of_a_step_gets_a_result_in_order() {
    let mut desk = Desk::with(|config| config.server.as_mut().unwrap().push_str("/v1")).await;
    desk.rpc("switch_tool", json!({"name": "current_time", "enabled": false})).await;
    desk.model.reply([
        call("write_file", json!({"path": "a.txt", "content": "written first"})),
        call("teleport", json!({})),
        call("calculate", json!({"sum": "1+1"})),
        call("calculate", json!("{\"expression\": ")),
        call("calculate", json!({"expression": "1/0"})),
        call("current_time", json!({})),
        call("read_file", json!({"path": "a.txt", "from_line": null})),
    ]);
    let turn = desk.ask("Go").await;

    assert_eq!(turn.status, TurnStatus::Done);
    let wanted = [
        "Saved",
        "no tool called “teleport”",
        "\"expression\" is a required",
        "one JSON object",
        "by zero",
        "switched off",
        "written first",
    ];
    assert_eq!(desk.told().len(), 2 + wanted.len());
    for (result, part) in desk.told()[2..].iter().zip(wanted) {
        assert!(result.contains(part), "{result}");
    }
    assert!(!desk.sent()["tools"].to_string().contains("current_time"));
}

#[tokio::test]
async fn a_follow_up_extends_the_last_prompt_without_its_thinking() {
    let mut desk = Desk::new().await;
    desk.model
        .reply([call("calculate", json!({"expression": "2+2"}))])
        .reply([Step::Think("hmm".into()), say("4")]);
    let first = desk.ask("2+2?").await;
    let before = desk.sent();
    desk.follow_up(&first, "And twice that?").await;

    assert_eq!(desk.told(), ["2+2?", "", "4", "4", "And twice that?"]);
    assert!(desk.sent()["messages"].as_array().unwrap().starts_with(before["messages"].as_array().unwrap()));
    assert_eq!(
        (&desk.sent()["tools"], &desk.sent()["options"]["num_ctx"]),
        (&before["tools"], &before["options"]["num_ctx"])
    );
    assert!(!desk.sent().to_string().contains("hmm"));
}

#[tokio::test]
async fn a_model_that_never_finishes_meets_the_step_limit() {
    let mut desk = Desk::with(|config| config.limits.steps = 3).await;
    for number in 0..4 {
        desk.model.reply([call("calculate", json!({"expression": number.to_string()}))]);
    }
    let turn = desk.ask("Loop").await;
    assert_eq!(code(&turn.error), Some(Code::StepLimit));
    assert_eq!(
        desk.trace(&turn).await.tool_calls.iter().map(|call| call.status).collect::<Vec<_>>(),
        [CallStatus::Done; 3]
    );
}

#[tokio::test]
async fn stop_keeps_what_was_written_runs_nothing_and_hangs_up() {
    let mut desk = Desk::new().await;
    desk.model.reply([
        call("write_file", json!({"path": "a.txt", "content": ""})),
        say("Half an"),
        Step::Gate,
    ]);
    let turn = desk.send(None, "Write").await;
    desk.wait_for("delta |Half an").await;
    desk.rpc("stop", json!({"session_id": turn.session_id})).await;

    assert_eq!(desk.finished().await.status, TurnStatus::Cancelled);
    assert_eq!(desk.answer(&turn).await, "Half an");
    assert!(!desk.work("a.txt").exists());
    until("the server sees it", || desk.model.open_streams() == 0).await;
}

#[tokio::test]
async fn a_chat_goes_on_after_a_stop_before_the_first_token() {
    let mut desk = Desk::new().await;
    desk.model.reply([Step::Gate]);
    let turn = desk.send(None, "First").await;
    until("it is asked", || desk.model.open_streams() == 1).await;
    desk.rpc("stop", json!({"session_id": turn.session_id})).await;
    desk.finished().await;
    desk.follow_up(&turn, "Second").await;
    assert_eq!(strings(&desk.sent()["messages"], "role"), ["system", "user", "assistant", "user"]);
}

#[tokio::test]
async fn an_edit_replaces_later_turns_in_the_chat_but_not_in_the_trace() {
    let mut desk = Desk::new().await;
    let first = desk.ask("One").await;
    let second = desk.follow_up(&first, "Two").await;
    desk.follow_up(&first, "Three").await;
    let edit = json!({"session_id": first.session_id, "text": "Two, mended", "replaces": second.id});
    desk.rpc("send", edit.clone()).await;
    desk.finished().await;

    assert_eq!(desk.told(), ["One", "Unscripted.", "Two, mended"]);
    let chat = desk.rpc("get_chat", json!({"session_id": first.session_id})).await;
    assert_eq!(strings(&chat["messages"], "content"), ["One", "Unscripted.", "Two, mended", "Unscripted."]);
    assert_eq!(
        desk.trace(&first).await.turns.iter().map(|turn| turn.superseded).collect::<Vec<_>>(),
        [false, true, true, false]
    );
    assert_eq!(desk.try_rpc("send", edit).await.unwrap_err().code, Code::NotFound);
}

#[tokio::test]
async fn chats_run_side_by_side_but_each_has_one_turn_at_a_time() {
    let mut desk = Desk::new().await;
    desk.model.reply([say("slow"), Step::Gate]).reply([say("quick")]);
    let slow = desk.send(None, "A").await;
    desk.wait_for("delta |slow").await;
    let again = desk.try_rpc("send", json!({"session_id": slow.session_id, "text": "More"})).await;
    assert_eq!(again.unwrap_err().code, Code::ChatBusy);

    let quick = desk.ask("B").await;
    assert_eq!(desk.answer(&quick).await, "quick");
    desk.model.release();
    assert_eq!(desk.finished().await.id, slow.id);
}
