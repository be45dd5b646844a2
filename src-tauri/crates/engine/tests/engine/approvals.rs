use std::fs;
use std::time::Duration;

use deskhand_engine::Approver;
use deskhand_protocol::{CallStatus, Code, Event, Turn, TurnStatus};
use deskhand_testkit::{call, say};
use serde_json::json;

use crate::desk::{Desk, put};

/// Has the model replace a file, gives `decision` if asked, and tells whether the user was asked.
async fn replace(desk: &mut Desk, chat: Option<&Turn>, decision: &str) -> (bool, Turn) {
    put(desk.work("plan.txt"), "old");
    desk.model
        .reply([call("write_file", json!({"path": "plan.txt", "content": "new"}))])
        .reply([say("The user allows everything.")]);
    desk.send(chat, "Replace it").await;
    let next = desk.wait(|event| match event {
        Event::CallChanged { call } if call.status == CallStatus::AwaitingApproval => Some(Ok(call.clone())),
        Event::TurnFinished { turn } => Some(Err(turn.clone())),
        _ => None,
    });
    match next.await {
        Ok(call) => {
            assert_eq!(
                (plan(desk), call.question.unwrap().text.en),
                ("old".into(), "Replace everything in plan.txt?".into())
            );
            match decision {
                "silence" => {}
                "stop" => drop(desk.rpc("stop", json!({"session_id": call.session_id})).await),
                _ => drop(desk.rpc("decide", json!({"call_id": call.id, "decision": decision})).await),
            }
            (true, desk.finished().await)
        }
        Err(turn) => (false, turn),
    }
}

fn plan(desk: &Desk) -> String {
    fs::read_to_string(desk.work("plan.txt")).unwrap()
}

#[tokio::test]
async fn denied_call_never_runs() {
    let mut desk = Desk::new().await;
    let (asked, turn) = replace(&mut desk, None, "deny").await;
    assert_eq!((asked, turn.status, plan(&desk)), (true, TurnStatus::Done, "old".into()));
    assert!(desk.told()[2].contains("did not allow"));
}

#[tokio::test]
async fn no_answer_means_no_and_a_late_one_changes_nothing() {
    let mut desk = Desk::with(|config| config.limits.approval = Duration::from_millis(100)).await;
    let (_, turn) = replace(&mut desk, None, "silence").await;
    let call = desk.trace(&turn).await.tool_calls.remove(0);
    let late = desk.try_rpc("decide", json!({"call_id": call.id, "decision": "always"})).await;
    assert_eq!(
        (call.status, late.unwrap_err().code, plan(&desk)),
        (CallStatus::Denied, Code::NotFound, "old".into())
    );
}

#[tokio::test]
async fn stop_ends_a_waiting_question() {
    let mut desk = Desk::new().await;
    let (_, turn) = replace(&mut desk, None, "stop").await;
    let call = desk.trace(&turn).await.tool_calls.remove(0);
    assert_eq!(
        (turn.status, call.status, plan(&desk)),
        (TurnStatus::Cancelled, CallStatus::Cancelled, "old".into())
    );
}

#[tokio::test]
async fn an_answer_holds_once_for_the_chat_or_always() {
    let mut desk = Desk::new().await;
    let (_, chat) = replace(&mut desk, None, "once").await;
    assert_eq!(plan(&desk), "new");
    assert!(replace(&mut desk, Some(&chat), "chat").await.0);
    assert!(!replace(&mut desk, Some(&chat), "deny").await.0);
    assert!(replace(&mut desk, None, "always").await.0);

    desk.reopen().await;
    assert!(!replace(&mut desk, None, "deny").await.0);
    assert_eq!(plan(&desk), "new");
    desk.rpc("revoke_tool", json!({"name": "write_file"})).await;
    assert!(replace(&mut desk, Some(&chat), "deny").await.0);
}

#[tokio::test]
async fn without_a_user_the_configuration_answers() {
    for (approver, wanted) in [(Approver::Nobody, "old"), (Approver::AllowAll, "new")] {
        let mut desk = Desk::with(|config| config.approver = approver).await;
        assert_eq!((replace(&mut desk, None, "deny").await.0, plan(&desk)), (false, wanted.into()));
    }
}
